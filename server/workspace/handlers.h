#pragma once

#include <functional>
#include <map>

#include "server/workspace/context.h"

namespace earley::inline workspace {

/// The table of requests and commands. A handler runs on a worker, next to others, and takes typed parameters. What it
/// returns is the reply, with an empty std::optional as null. To fail, it throws lsp::Error.
class Handlers {
 public:
  using Handler = std::function<lsp::JsonText(const Context&, const lsp::Json& params)>;

  template <typename Result, typename Params>
  void request(const std::string& method, Result (*handler)(const Context&, const Params&)) {
    requests_[method] = untyped(handler);
  }

  /// Passes each reply to a request through `fit`.
  void adapt(const std::string& method, lsp::JsonText (*fit)(const Context&, lsp::JsonText reply));

  /// For workspace/executeCommand. The handler gets the first argument.
  template <typename Result, typename Argument>
  void command(std::string_view name, Result (*handler)(const Context&, const Argument&)) {
    commands_[std::string(name)] = untyped(handler);
    capabilities_["executeCommandProvider"]["commands"].push_back(name);
  }

  /// Adds to the ServerCapabilities: announce("hoverProvider", true).
  void announce(const std::string& capability, lsp::Json value) { capabilities_[capability] = std::move(value); }

  /// Without the options that LSP allows only for a client that has asked for them.
  lsp::Json capabilities(const ClientCapabilities& client) const;
  lsp::JsonText handle(const Context& context, const std::string& method, const lsp::Json& params) const;

 private:
  template <typename Result, typename Params>
  static Handler untyped(Result (*handler)(const Context&, const Params&)) {
    return [handler](const Context& context, const lsp::Json& json) {
      Params params{};
      lsp::read_value(json, params);
      if constexpr (std::is_void_v<Result>) {
        handler(context, params);
        return lsp::JsonText();
      } else {
        return lsp::json_text(handler(context, params));
      }
    };
  }

  std::map<std::string, Handler> requests_;
  std::map<std::string, Handler> commands_;
  lsp::Json capabilities_ = lsp::Json::object();
};

}  // namespace earley::inline workspace
