#include "server/workspace/handlers.h"

namespace earley::inline workspace {
namespace {

struct ExecuteCommandParams {
  std::string command;
  std::optional<std::vector<lsp::Json>> arguments;
};
EARLEY_JSON(ExecuteCommandParams, command, arguments)

}  // namespace

void Handlers::adapt(const std::string& method, lsp::JsonText (*fit)(const Context&, lsp::JsonText reply)) {
  requests_[method] = [fit, handler = requests_.at(method)](const Context& context, const lsp::Json& params) {
    return fit(context, handler(context, params));
  };
}

lsp::Json Handlers::capabilities(const ClientCapabilities& client) const {
  lsp::Json fitted = capabilities_;
  if (!client.has({"textDocument", "rename", "prepareSupport"})) fitted["renameProvider"] = true;
  if (!client.takes_code_actions()) fitted["codeActionProvider"] = true;
  return fitted;
}

lsp::JsonText Handlers::handle(const Context& context, const std::string& method, const lsp::Json& params) const {
  if (method == "workspace/executeCommand") {
    const auto call = params.get<ExecuteCommandParams>();
    const auto command = commands_.find(call.command);
    if (command == commands_.end()) throw lsp::Error(lsp::ErrorCode::InvalidParams, "unknown command " + call.command);
    return command->second(context, call.arguments && !call.arguments->empty() ? call.arguments->front() : lsp::Json());
  }
  const auto request = requests_.find(method);
  if (request == requests_.end()) throw lsp::Error(lsp::ErrorCode::MethodNotFound, "unknown method " + method);
  return request->second(context, params);
}

}  // namespace earley::inline workspace
