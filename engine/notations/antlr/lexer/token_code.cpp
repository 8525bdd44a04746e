#include "engine/notations/antlr/lexer/token_code.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "engine/notations/antlr/actions.h"
#include "engine/notations/antlr/lexer/dead_tokens.h"

namespace earley::antlr {

namespace {

/// Each doubles the ways to go on after a token.
constexpr size_t kMostPossibleCommands = 6;

bool is_in_rule(const LexerCode& code, const Rule& rule) {
  return code.where.file == rule.where().file && rule.definitions.front().whole.contains(code.where.span);
}

/// Code that replaces the lexer's own way to hand out tokens.
std::optional<LexerCode> overriding_members(const Syntax& syntax) {
  for (const Location& where : syntax.code) {
    const std::string_view before = syntax.files[where.file]->text().substr(0, where.span.begin);
    if (!before.substr(0, before.find_last_not_of(" \t\r\n") + 1).ends_with("members")) continue;
    const std::string_view code = syntax.text_at(where);
    for (const std::string_view method :
         {"nextToken", "NextToken", "next_token", "Token emit(", "void emit(", "IToken Emit(", "def emit"}) {
      if (code.find(method) != std::string_view::npos)
        return LexerCode{LexerCode::Kind::Everywhere, where, "the lexer's `@members`"};
    }
  }
  return std::nullopt;
}

class PossibleCommands {
 public:
  PossibleCommands(const Syntax& syntax, const Grammar& grammar, const TokenAutomaton& automaton)
      : syntax_(syntax), grammar_(grammar), automaton_(automaton) {
    using Kind = LexerCommand::Kind;
    const auto has_command = [&](Kind kind, uint32_t mode) {
      return std::ranges::any_of(automaton.commands, [&](const TokenAutomaton::Command& each) {
        return each.kind == kind && (mode == kNone || each.argument == mode);
      });
    };
    if (has_command(Kind::PushMode, kNone)) of_calls_.push_back({Kind::PopMode, 0, {}});
    for (uint32_t mode = 1; mode < automaton.modes.size(); ++mode) {
      if (has_command(Kind::PushMode, mode) || has_command(Kind::SetMode, mode) || !is_real_mode(automaton.modes[mode]))
        continue;
      of_calls_.insert(of_calls_.end(), {{Kind::PushMode, mode, {}}, {Kind::SetMode, mode, {}}});
    }
  }

  /// Those behind its conditions. A method that it calls may also pop a mode, or enter one that no command enters.
  std::vector<TokenAutomaton::Command> of(const LexerCode& action) const {
    const std::string_view text = syntax_.text_at(action.where);
    if (!text.starts_with('{')) return {};
    std::vector<TokenAutomaton::Command> possible;
    for (const LexerCommand& command : conditional_commands(syntax_.files[action.where.file]->text(), action.where)) {
      if (const uint32_t argument = argument_of(command); argument != kNone)
        possible.push_back({command.kind, argument, command.where});
    }
    if (possible.empty() && text.find('(') != std::string_view::npos) possible = of_calls_;
    possible.resize(std::min(possible.size(), kMostPossibleCommands), {LexerCommand::Kind::Skip, 0, {}});
    return possible;
  }

 private:
  uint32_t argument_of(const LexerCommand& command) const {
    if (command.kind == LexerCommand::Kind::SetType) {
      for (const SymbolId terminal : grammar_.terminals()) {
        if (grammar_.symbol(terminal).name == command.argument) return terminal;
      }
      return kNone;
    }
    if (command.kind != LexerCommand::Kind::SetMode && command.kind != LexerCommand::Kind::PushMode) return 0;
    const auto found = std::ranges::find(automaton_.modes, command.argument, &TokenAutomaton::Mode::name);
    return found == automaton_.modes.end() ? kNone : static_cast<uint32_t>(found - automaton_.modes.begin());
  }

  const Syntax& syntax_;
  const Grammar& grammar_;
  const TokenAutomaton& automaton_;
  std::vector<TokenAutomaton::Command> of_calls_;
};

}  // namespace

TokenCode::TokenCode(const Syntax& syntax, const Grammar& grammar, const TokenAutomaton& automaton,
                     const LexerTags& tags, IndentationTokens indentation) {
  using Kind = LexerCode::Kind;
  const auto name_of = [&](SymbolId terminal) -> const std::string& { return grammar.symbol(terminal).name; };
  const auto stand_for_all = [&](const LexerCode& code) {
    if (everywhere_ || tags.are_given()) return;
    everywhere_ = {0, code.where, code.phrase,
                   indentation.exist() ? fmt::format("@indent {} {} {}", name_of(indentation.newline),
                                                     name_of(indentation.indent), name_of(indentation.dedent))
                                       : token_tag_for("NAME")};
  };
  std::map<Location, const LexerCode*> in_rules;
  for (const LexerCode& code : syntax.lexer_code) {
    if (code.kind == Kind::Everywhere) stand_for_all(code);
    if (code.kind != Kind::Everywhere) in_rules.emplace(code.where, &code);
  }
  if (const std::optional<LexerCode> members = overriding_members(syntax)) stand_for_all(*members);
  if (in_rules.empty()) return;

  const auto first_predicate = std::ranges::find(syntax.lexer_code, Kind::Predicate, &LexerCode::kind);
  const PossibleCommands possible(syntax, grammar, automaton);
  predicates_.resize(automaton.entries.size());
  actions_.resize(automaton.entries.size());
  for (const EntryId id : automaton.entry_ids()) {
    const Symbol& symbol = grammar.symbol(automaton.entries[id].terminal);
    if (symbol.rule == kNone) continue;
    const Rule& rule = syntax.rules[symbol.rule];
    const auto in_play = [&](const LexerCode& code) {
      return CodeInPlay{0, code.where, code.phrase, token_tag_for(symbol.name)};
    };
    auto own = in_rules.lower_bound({rule.where().file, {rule.definitions.front().whole.begin, 0}});
    for (; own != in_rules.end() && is_in_rule(*own->second, rule); own = in_rules.erase(own)) {
      const LexerCode& code = *own->second;
      if (code.kind == Kind::Predicate && !predicates_[id]) predicates_[id] = in_play(code);
      if (code.kind == Kind::Action && !actions_[id]) actions_[id] = {in_play(code), possible.of(code)};
    }
    if (!predicates_[id] && !automaton.entries[id].is_exact && first_predicate != syntax.lexer_code.end())
      predicates_[id] = in_play(*first_predicate);
  }
  // What is left is in fragments, whose actions ANTLR 3 runs for any token that calls them.
  for (const auto& [where, code] : in_rules) {
    if (code->kind == Kind::Action) stand_for_all(*code);
  }
  if (first_predicate == syntax.lexer_code.end()) return;
  TokenAutomaton strict{.contest = automaton.contest,
                        .entries = automaton.entries,
                        .modes = automaton.modes,
                        .nodes = automaton.nodes,
                        .routines = automaton.routines,
                        .sets = automaton.sets,
                        .commands = automaton.commands};
  for (TokenNode& node : strict.nodes) {
    if (node.kind == TokenNode::Kind::Guard) node = {TokenNode::Kind::Fail};
  }
  without_predicates_.emplace(std::move(strict));
}

bool has_code(const Syntax& syntax, const Rule& token) {
  return std::ranges::any_of(syntax.lexer_code, [&](const LexerCode& code) { return is_in_rule(code, token); });
}

std::string first_lexer_code(const Syntax& syntax) {
  return syntax.lexer_code.empty() ? overriding_members(syntax).value_or(LexerCode{}).phrase
                                   : syntax.lexer_code.front().phrase;
}

}  // namespace earley::antlr
