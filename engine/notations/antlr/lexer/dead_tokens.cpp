#include "engine/notations/antlr/lexer/dead_tokens.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>
#include <unordered_set>
#include <utility>

#include "engine/frontend/wording.h"
#include "engine/lexer/token_checks.h"
#include "engine/notations/antlr/lexer/token_moves.h"
#include "engine/text/characters.h"
#include "engine/text/display.h"

namespace earley::antlr {

namespace {

using CommandKind = LexerCommand::Kind;

/// By entry.
std::vector<TokenSearch::Standing> standings_of(const TokenAutomaton& automaton, TokenSearch& search) {
  std::vector<TokenSearch::Standing> standings(automaton.entries.size());
  for (const EntryId id : automaton.entry_ids()) {
    const TokenEntry& entry = automaton.entries[id];
    if (entry.is_exact && is_real_mode(automaton.modes[entry.mode])) standings[id] = search.standing_of(id);
  }
  return standings;
}

/// What the commands of one token can do, over all ways through it.
struct TokenEffects {
  /// The terminals that it can give to the parser.
  std::vector<SymbolId> given;
  std::vector<uint32_t> modes_entered;
  /// A command that keeps it from the parser, or kNone.
  uint32_t dropping_command = kNone;
  uint32_t channel_command = kNone;
};

TokenEffects effects_of(const TokenAutomaton& automaton, const TokenEntry& entry) {
  TokenEffects effects;
  // A node, the type so far (kNone after `skip` or `more`), and whether the token is on another channel.
  using Place = std::array<uint32_t, 3>;
  std::set<Place> seen;
  for (std::vector<Place> pending{{entry.node, entry.terminal, 0}}; !pending.empty();) {
    auto [at, type, is_hidden] = pending.back();
    pending.pop_back();
    const TokenNode& node = automaton.nodes[at];
    if (node.branches() && !seen.insert({at, type, is_hidden}).second) continue;
    if (node.kind == TokenNode::Kind::Return && type != kNone && is_hidden == 0) effects.given.emplace_back(type);
    if (node.kind == TokenNode::Kind::Command) {
      const auto& [kind, argument, where] = automaton.commands[node.value];
      if (kind == CommandKind::SetMode || kind == CommandKind::PushMode) {
        effects.modes_entered.push_back(argument);
      } else if (kind != CommandKind::PopMode) {
        effects.dropping_command = node.value;
        if (kind == CommandKind::Hide) effects.channel_command = node.value;
        is_hidden |= kind == CommandKind::Hide ? 1 : 0;
        type = kind == CommandKind::Hide ? type : kind == CommandKind::SetType ? argument : kNone;
      }
    }
    if (node.branches()) pending.push_back({node.value, type, is_hidden});
    if (node.next != kNone) pending.push_back({node.next, type, is_hidden});
  }
  return effects;
}

/// The names in actions, but for those that were read as commands and do no more.
std::unordered_set<std::string_view> names_in_target_code(const Syntax& syntax, const TokenAutomaton& automaton) {
  std::set<Location> commands;
  for (const TokenAutomaton::Command& command : automaton.commands) commands.insert(command.where);
  std::unordered_set<std::string_view> names;
  for (const Location code : syntax.code) {
    if (syntax.lexer_code.empty() && commands.contains(code)) continue;
    for (std::string_view rest = syntax.text_at(code); !rest.empty();) {
      const size_t length = std::ranges::find_if_not(rest, is_name_part) - rest.begin();
      // `$ID` is the matched token's attributes, which make no token.
      if (length > 0 && *(rest.data() - 1) != '$') names.insert(rest.substr(0, length));
      rest.remove_prefix(std::max<size_t>(length, 1));
    }
  }
  return names;
}

class DeadTokenFinder {
 public:
  explicit DeadTokenFinder(const TokenWording& tokens)
      : tokens_(tokens),
        syntax_(tokens.syntax),
        automaton_(tokens.automaton),
        search_(automaton_, budget_),
        standings_(standings_of(automaton_, search_)),
        uses_(first_uses_in_rules(syntax_, tokens.grammar)),
        parts_(parts_of_tokens(syntax_)),
        names_in_code_(names_in_target_code(syntax_, automaton_)),
        is_all_known_(syntax_.lexer_code.empty() &&
                      std::ranges::count(syntax_.diagnostics, Severity::Error, &Diagnostic::severity) == 0),
        is_entered_(automaton_.modes.size()),
        is_told_(automaton_.modes.size()),
        is_given_(tokens.grammar.terminal_count()) {
    for (const TokenEntry& entry : automaton_.entries) effects_.push_back(effects_of(automaton_, entry));
    is_all_known_ &= !reads_another_channel();
    enter_modes();
  }

  std::vector<DeadToken> find() && {
    std::vector<DeadToken> dead;
    for (const EntryId id : automaton_.entry_ids()) {
      const TokenEntry& entry = automaton_.entries[id];
      if (is_given_[entry.terminal]) continue;
      const bool is_used = uses_[entry.terminal].has_value();
      const bool is_named_in_code = names_in_code_.contains(tokens_.grammar.symbol(entry.terminal).name);
      const bool is_certain = is_all_known_ && !is_named_in_code;
      DeadToken token{entry.terminal, is_certain || (!is_used && !is_named_in_code)};
      if (!is_real_mode(automaton_.modes[entry.mode])) {
        if (is_certain && is_used) token.warning = fragment_warning(id);
      } else if (!is_entered_[entry.mode]) {
        token.is_unusable = is_certain;
        if (is_certain) token.warning = mode_warning(id);
      } else if (standings_[id].is_hidden()) {
        if (!is_named_in_code) token.warning = hidden_warning(id);
        // Such a rule may be there only to name a type that a base class gives.
        if (token.warning && !syntax_.lexer_code.empty()) {
          token.warning->severity = Severity::Information;
          token.warning->message += " The lexer's own code could still make such a token.";
        }
      } else if (is_certain && is_used) {
        token.warning = command_warning(id);
      }
      dead.push_back(std::move(token));
    }
    return dead;
  }

 private:
  /// Follows the tokens that can match, from the default mode and from any that target code names.
  void enter_modes() {
    std::vector<uint32_t> pending;
    for (uint32_t mode = 0; mode < automaton_.modes.size(); ++mode) {
      const bool is_open = mode == 0 || !is_all_known_ || names_in_code_.contains(automaton_.modes[mode].name);
      if (is_open && is_real_mode(automaton_.modes[mode])) pending.push_back(mode);
    }
    while (!pending.empty()) {
      const uint32_t mode = pending.back();
      pending.pop_back();
      if (is_entered_[mode]) continue;
      is_entered_[mode] = true;
      for (const EntryId id : automaton_.modes[mode].entries) {
        if (standings_[id].is_hidden()) continue;
        for (const SymbolId terminal : effects_[id].given) is_given_[terminal] = true;
        pending.insert(pending.end(), effects_[id].modes_entered.begin(), effects_[id].modes_entered.end());
      }
    }
  }

  bool is_on_own_channel(EntryId id) const {
    if (effects_[id].channel_command == kNone || standings_[id].is_hidden()) return false;
    return syntax_.text_at(automaton_.commands[effects_[id].channel_command].where).find("HIDDEN") ==
           std::string_view::npos;
  }

  /// A program may give its parser any channel, as for the directives of a preprocessor. Then most tokens are from
  /// there.
  bool reads_another_channel() const {
    int balance = 0;
    for (const EntryId id : automaton_.entry_ids()) {
      if (uses_[automaton_.entries[id].terminal]) balance += is_on_own_channel(id) ? 1 : -1;
    }
    return balance > 0;
  }

  const Rule* rule_of(EntryId id) const {
    const RuleId rule = tokens_.grammar.symbol(automaton_.entries[id].terminal).rule;
    return rule == kNone ? nullptr : &syntax_.rules[rule];
  }

  Diagnostic at_use(EntryId id, std::string message, RelatedLocation cause) const {
    const TokenEntry& entry = automaton_.entries[id];
    return {uses_[entry.terminal].value_or(entry.where),
            Severity::Warning,
            "dead-token",
            std::move(message),
            {std::move(cause)}};
  }

  std::optional<Diagnostic> fragment_warning(EntryId id) const {
    const Definition& definition = rule_of(id)->definitions.front();
    if (!syntax_.text_at({definition.name.file, definition.whole}).starts_with("fragment")) return std::nullopt;
    return at_use(id,
                  fmt::format("{} never reaches the parser: it is a fragment, and no action gives a token its type. "
                              "Remove `fragment`, or use a token here.",
                              tokens_.name_of(id)),
                  tokens_.link_to(id));
  }

  std::optional<Diagnostic> command_warning(EntryId id) const {
    if (effects_[id].dropping_command == kNone) return std::nullopt;
    const TokenAutomaton::Command& command = automaton_.commands[effects_[id].dropping_command];
    const std::string fate = fate_by(command, tokens_.grammar).value_or(RelatedLocation{}).message;
    const std::string name = tokens_.name_of(id);
    const std::string advice = command.kind == CommandKind::SetType && command.argument != kEndOfInput
                                   ? fmt::format("Use {} here", describe_terminal(tokens_.grammar, command.argument))
                                   : "Take it out of this rule";
    return at_use(id,
                  fmt::format("{} never reaches the parser: it {}. {}, or remove {}.", name, fate, advice,
                              quoted_excerpt(syntax_.text_at(command.where))),
                  {command.where, fmt::format("{} {} here.", name, fate)});
  }

  /// One for each mode: at its first token, or in a parser grammar at the first that a rule uses.
  std::optional<Diagnostic> mode_warning(EntryId id) {
    const TokenEntry& entry = automaton_.entries[id];
    if (is_told_[entry.mode] || (entry.where.file != kMainFile && !uses_[entry.terminal])) return std::nullopt;
    is_told_[entry.mode] = true;
    const TokenAutomaton::Mode& mode = automaton_.modes[entry.mode];
    const size_t others = mode.entries.size() - 1;
    return Diagnostic{
        entry.where, Severity::Warning, "dead-token",
        fmt::format("{0} can never match{1}: the lexer never enters the mode `{2}`. Add `-> pushMode({2})` "
                    "or `-> mode({2})` to the token that should open it.",
                    tokens_.name_of(id), others == 0 ? "" : ", nor can " + counted(others, "other token"), mode.name)};
  }

  std::optional<Diagnostic> hidden_warning(EntryId id) {
    const TokenSearch::Standing& standing = standings_[id];
    const Rule* const rule = rule_of(id);
    Diagnostic warning = tokens_.hidden_token_warning(id, standing, why_first(tokens_, standing.winners.front()));
    const bool is_used = uses_[automaton_.entries[id].terminal].has_value();
    const auto is_dropped = [&](EntryId entry) { return effects_[entry].given.empty(); };
    if (is_dropped(id) && std::ranges::all_of(standing.winners, is_dropped)) warning.severity = Severity::Information;
    if (rule == nullptr) return warning;

    const auto twin =
        std::ranges::find_if(standing.winners, [&](EntryId winner) { return would_be_hidden(winner, id); });
    const Rule* const first = rule_of(standing.winners.front());
    if (!is_used && parts_.contains(rule->name)) {
      warning.severity = Severity::Information;
      warning.message += " If it is only a part of other tokens, make it a fragment.";
      const Definition& definition = rule->definitions.front();
      const bool can_be_fragment = is_lexer_rule(syntax_, *rule) && rule->alternatives.back().commands.empty();
      const Location before{definition.name.file, {definition.whole.begin, definition.whole.begin}};
      if (can_be_fragment)
        warning.fixes.push_back({fmt::format("Make `{}` a fragment", rule->name), {{before, "fragment "}}});
    } else if (first == nullptr) {
      warning.message += fmt::format(" Use `{}` in place of the literal, or make it a parser rule.", rule->name);
    } else if (twin != standing.winners.end()) {
      warning.message +=
          fmt::format(" Moving it would only hide {}. Keep one token, and let parser rules tell the uses apart.",
                      tokens_.name_of(*twin));
    } else {
      warning.message += fmt::format(" Move it above `{}`.", first->name);
      if (std::optional<Fix> fix = move_above(syntax_, *rule, *first)) warning.fixes.push_back(std::move(*fix));
    }
    return warning;
  }

  bool would_be_hidden(EntryId entry, EntryId moved_up) {
    const auto rivalry_of = [&](EntryId other) {
      const bool is_before = other == moved_up || (other < entry && automaton_.entries[other].is_exact);
      return is_before ? TokenSearch::Rivalry::TakesSameText : TokenSearch::Rivalry::None;
    };
    return !standings_[entry].is_hidden() && search_.standing_of(entry, rivalry_of).is_hidden();
  }

  const TokenWording& tokens_;
  const Syntax& syntax_;
  const TokenAutomaton& automaton_;
  StepBudget budget_{kMaxTokenSearchSteps};
  TokenSearch search_;
  std::vector<TokenSearch::Standing> standings_;
  std::vector<std::optional<Location>> uses_;
  std::unordered_set<std::string_view> parts_;
  std::unordered_set<std::string_view> names_in_code_;
  /// All was read, no code runs in the lexer, and the parser has the usual channel.
  bool is_all_known_;
  std::vector<TokenEffects> effects_;
  std::vector<bool> is_entered_;
  /// By mode: it has its warning.
  std::vector<bool> is_told_;
  /// By terminal: some token gives it to the parser.
  std::vector<bool> is_given_;
};

}  // namespace

std::vector<HiddenToken> hidden_tokens(const TokenAutomaton& automaton) {
  StepBudget budget(kMaxTokenSearchSteps);
  TokenSearch search(automaton, budget);
  const std::vector<TokenSearch::Standing> standings = standings_of(automaton, search);
  std::vector<HiddenToken> hidden;
  for (const EntryId id : automaton.entry_ids()) {
    if (!standings[id].is_hidden()) continue;
    hidden.push_back({automaton.entries[id].terminal, {}, standings[id].lost});
    for (const EntryId winner : standings[id].winners)
      hidden.back().winners.push_back(automaton.entries[winner].terminal);
  }
  return hidden;
}

std::vector<DeadToken> dead_tokens_of(const TokenWording& tokens) { return DeadTokenFinder(tokens).find(); }

std::string why_first(const TokenWording& tokens, EntryId winner) {
  if (tokens.grammar.symbol(tokens.automaton.entries[winner].terminal).rule == kNone) {
    return "a literal in a parser rule is a token of its own, and comes before all the lexer's rules";
  }
  return fmt::format("{} comes first, and the first rule wins a tie", tokens.name_of(winner));
}

std::optional<RelatedLocation> fate_by(const TokenAutomaton::Command& command, const Grammar& grammar) {
  switch (command.kind) {
    case CommandKind::Skip: return RelatedLocation{command.where, "is skipped"};
    case CommandKind::Hide: return RelatedLocation{command.where, "goes to a hidden channel"};
    case CommandKind::More: return RelatedLocation{command.where, "becomes the start of the next token"};
    case CommandKind::SetType:
      return RelatedLocation{command.where, "is turned into " + describe_terminal(grammar, command.argument)};
    default: return std::nullopt;
  }
}

}  // namespace earley::antlr
