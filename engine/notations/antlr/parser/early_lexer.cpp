#include "engine/notations/antlr/parser/early_lexer.h"

#include <algorithm>

#include "engine/lexer/stray_bytes.h"
#include "engine/notations/antlr/characters.h"
#include "engine/text/characters.h"
#include "engine/text/display.h"

namespace earley::antlr {

namespace {

/// Runs the commands of one match on its token. Returns whether the parser gets the token.
bool run_actions(const Grammar& grammar, const Network& network, std::span<const Walker::Event> events, Token& token) {
  using Event = Walker::Event::Kind;
  bool is_seen = true;
  size_t depth = 0;
  for (const Walker::Event event : events) {
    if (event.kind == Event::Enter) ++depth;
    if (event.kind == Event::Leave) --depth;
    if (event.kind != Event::Command) continue;
    // `$type` and `$channel` are local to their rule, which is the second that is entered.
    const LexerCommand& command = *network.commands[event.value];
    if (command.kind == LexerCommand::Kind::Skip || (command.kind == LexerCommand::Kind::Hide && depth == 2))
      is_seen = false;
    if (command.kind != LexerCommand::Kind::SetType || depth != 2) continue;
    for (const SymbolId terminal : grammar.terminals()) {
      if (grammar.symbol(terminal).name == command.argument) token.terminal = terminal;
    }
  }
  return is_seen;
}

}  // namespace

TokenStream cut_as_three(const Grammar& grammar, const Machine& lexer, std::string_view text, StepBudget& budget) {
  std::vector<Letter> letters;
  std::vector<uint32_t> offsets;
  for (std::string_view rest = without_byte_order_mark(text); !rest.empty();) {
    const auto offset = static_cast<uint32_t>(text.size() - rest.size());
    for (const char16_t unit : utf16_of(take_character_or_replacement(rest))) {
      letters.push_back(unit + 1);
      offsets.push_back(offset);
    }
  }
  offsets.push_back(text.size());

  const Network& network = lexer.network;
  const std::unique_ptr<Walker> walker = make_fixed_walker(lexer, letters, budget);
  TokenStream stream{.end = static_cast<uint32_t>(text.size())};
  std::vector<Walker::Event> events;
  for (uint32_t position = 0; position < letters.size() && !stream.error;) {
    events.clear();
    const Walker::Outcome outcome = walker->walk(network.tokens, position, &events);
    // The first thing that it does is to choose the token.
    Token token{events.size() > 1 ? network.terminals[events[1].value] : kEndOfInput,
                {offsets[position], offsets[outcome.position]}};
    if (!outcome.has_matched || outcome.position == position) {
      stream.error = LexError{
          {offsets[position], offsets[std::min<size_t>(std::max(outcome.position, position) + 1, letters.size())]}};
      if (token.terminal != kEndOfInput) stream.error->message = grammar.symbol(token.terminal).name;
    } else if (run_actions(grammar, network, events, token)) {
      stream.tokens.push_back(token);
    }
    position = outcome.position;
  }
  return stream;
}

}  // namespace earley::antlr
