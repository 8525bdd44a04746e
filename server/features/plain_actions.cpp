// Code actions for a client that takes only commands. Such a command sends its edit back through workspace/applyEdit.
#include "server/features/commands.h"
#include "server/features/features.h"

namespace earley::inline features {

namespace {

struct LabelledEdit {
  std::string label;
  lsp::Json edit;
};
EARLEY_JSON(LabelledEdit, label, edit)

void apply_edit_command(const Context& context, const LabelledEdit& argument) {
  context.effects->apply_edit(argument.label, argument.edit);
}

lsp::JsonText as_commands_if_need_be(const Context& context, lsp::JsonText actions) {
  if (context.client.takes_code_actions()) return actions;
  lsp::Json commands = lsp::Json::array();
  for (const lsp::Json& action : lsp::Json::parse(actions.text)) {
    if (action.contains("edit") && context.client.has({"workspace", "applyEdit"})) {
      const std::string title = action["title"];
      commands.push_back(lsp::command_with(LabelledEdit{title, action["edit"]}, kApplyEditCommand, title));
    } else if (!action.contains("edit") && action.contains("command")) {
      commands.push_back(action["command"]);
    }
  }
  return lsp::json_text(commands);
}

}  // namespace

void add_plain_actions(Handlers& handlers) {
  handlers.adapt("textDocument/codeAction", as_commands_if_need_be);
  handlers.command(kApplyEditCommand, apply_edit_command);
}

}  // namespace earley::inline features
