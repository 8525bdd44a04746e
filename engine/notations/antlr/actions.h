// ANTLR 3 has no lexer commands, so its grammars skip, hide and retype tokens in actions. We know the usual statements
// for that, in the usual target languages.
#pragma once

#include "engine/syntax/syntax.h"

namespace earley::antlr {

struct LexerAction {
  /// What it does when none of its conditions holds.
  std::vector<LexerCommand> commands;
  /// The tokens that it names.
  std::vector<Mention> mentions;
  /// Whether that is all that it does to the tokens.
  bool understood = true;
};

/// `where` is the action with its braces, in `text`.
LexerAction read_lexer_action(std::string_view text, Location where);

/// The commands that it runs only if some condition holds.
std::vector<LexerCommand> conditional_commands(std::string_view text, Location where);

/// By its name in ANTLR 4, in either case: `skip`, `channel`, `pushMode`.
std::optional<LexerCommand::Kind> lexer_command_named(std::string_view name);
std::string_view name_of(LexerCommand::Kind kind);
bool takes_argument(LexerCommand::Kind kind);
/// Whether the parser sees the tokens on this channel.
bool is_default_channel(std::string_view channel);

}  // namespace earley::antlr
