#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>

#include "protocol/messages.h"
#include "protocol/rpc.h"
#include "server/session/transport.h"
#include "server/workspace/settings.h"

namespace earley::inline session {

/// The way to the editor. It sends no request that the editor has not announced. Only `send` and `notify` may be called
/// off the loop's thread, and what one thread sends keeps its order.
class Client {
 public:
  /// The result, or nothing for an error.
  using OnAnswer = std::function<void(const std::optional<lsp::Json>&)>;
  /// LSP's WatchKind.
  enum class Watch : uint8_t { CreationAndDeletion = 5, Everything = 7 };

  Client(Host& host, Transport& transport) : host_(host), transport_(transport) {}

  void send(std::string body);
  void notify(std::string_view method, const lsp::Json& params);

  /// Does nothing unless the capability at that path is true. Nothing waits for the answer, so a client that gives none
  /// holds nothing up.
  void request(std::initializer_list<const char*> capability, std::string_view method,
               const lsp::Json& params = nullptr, OnAnswer on_answer = nullptr);
  void take_answer(const lsp::Message& response);

  /// Asks for workspace/didChangeWatchedFiles, once for each glob. With no `folder` it is for the workspace's folders.
  void watch_files(const std::string& glob, Watch events, const std::string& folder = "");
  void show_message(lsp::MessageType type, std::string_view message);
  /// A client with earley/showText gets the text. Any other is asked to open a read-only file.
  void show_text(std::string_view name, std::string_view text, uint32_t line);

  ClientCapabilities capabilities;

 private:
  Host& host_;
  Transport& transport_;
  int64_t requests_sent_ = 0;
  std::map<lsp::Json, OnAnswer> awaited_;
  std::set<std::string> watches_;
};

}  // namespace earley::inline session
