#include "engine/frontend/scanner_dead_tokens.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/frontend/wording.h"
#include "engine/lexer/scanner/scanner_cutter.h"
#include "engine/text/display.h"

namespace earley::inline frontend {

namespace {

class ScannerSurvey {
 public:
  ScannerSurvey(const ScannerMachine& machine, const TokenWording& tokens)
      : machine_(machine),
        tokens_(tokens),
        written_(machine.definition().rules),
        search_(tokens.automaton, budget_),
        is_entered_(machine.definition().conditions.size()),
        is_live_(written_.size()),
        losses_(written_.size()) {}

  std::vector<DeadToken> find() && {
    enter_conditions();
    std::vector<bool> is_given(tokens_.grammar.terminal_count());
    std::vector<EntryId> first_rule(is_given.size(), kNone);
    for (EntryId id = 0; id < written_.size(); ++id) {
      for (const SymbolId terminal : machine_.rules()[id].terminals) {
        if (is_live_[id]) is_given[terminal] = true;
        if (first_rule[terminal] == kNone) first_rule[terminal] = id;
      }
    }
    const auto is_made = [&](SymbolId terminal) {
      const bool is_returned_on_entry =
          first_rule[terminal] == kNone && !std::ranges::binary_search(machine_.never_returned(), terminal);
      return is_given[terminal] || is_returned_on_entry || machine_.stand_ins().tags().make(terminal) ||
             may_come_from_elsewhere(machine_, tokens_.grammar.symbol(terminal));
    };
    std::vector<DeadToken> dead;
    for (const SymbolId terminal : tokens_left_to_code(tokens_.syntax, tokens_.grammar, is_made)) {
      dead.push_back({terminal, true, warning_for(terminal, first_rule[terminal])});
    }
    return dead;
  }

 private:
  /// Follows the rules that can match, from INITIAL on.
  void enter_conditions() {
    const bool starts_anywhere = machine_.entry().action.code->traits != 0 ||
                                 machine_.first_entry().action.code->traits != 0 || !machine_.outside_calls().empty();
    std::vector<uint32_t> pending{0};
    const auto enter_all = [&] {
      for (uint32_t condition = 0; condition < is_entered_.size(); ++condition) pending.push_back(condition);
    };
    if (starts_anywhere) enter_all();
    while (!pending.empty()) {
      const uint32_t condition = pending.back();
      pending.pop_back();
      if (is_entered_[condition]) continue;
      is_entered_[condition] = true;
      for (EntryId id = 0; id < written_.size(); ++id) {
        if (is_live_[id] || std::ranges::count(written_[id].conditions, condition) == 0 || !can_win(id, condition))
          continue;
        is_live_[id] = true;
        const KnownRule& rule = machine_.rules()[id];
        pending.insert(pending.end(), rule.conditions_entered.begin(), rule.conditions_entered.end());
        if (rule.may_enter_any) enter_all();
      }
    }
  }

  /// A rule with no `^` has the fewest rivals in the middle of a line.
  bool can_win(EntryId id, uint32_t condition) {
    using Rivalry = TokenSearch::Rivalry;
    if (written_[id].is_at_end) return true;
    const auto rivalry_of = [&](EntryId other) {
      if (other > id || !tokens_.automaton.entries[other].is_exact || machine_.rules()[other].may_reject)
        return Rivalry::None;
      return machine_.definition().takes_longest ? Rivalry::TakesSameText : Rivalry::TakesAnyPrefix;
    };
    losses_[id] = search_.standing_of(id, rivalry_of, machine_.mode_of(condition, written_[id].starts_line));
    return !losses_[id].is_hidden();
  }

  Diagnostic warning_for(SymbolId terminal, EntryId rule) const {
    const Symbol& symbol = tokens_.grammar.symbol(terminal);
    const std::string name = describe_terminal(tokens_.grammar, terminal);
    Diagnostic warning{symbol.rule == kNone ? symbol.expression->where : tokens_.syntax.rules[symbol.rule].where(),
                       Severity::Warning, "dead-token"};
    if (rule == kNone) {
      warning.message =
          fmt::format("The scanner never returns {}. Add a rule for it there, or take it out of the grammar.", name);
    } else if (losses_[rule].is_hidden() && tokens_.automaton.entries[rule].terminal == terminal) {
      warning = tokens_.hidden_token_warning(rule, losses_[rule], why_first_rule_wins(machine_.definition()));
      warning.message += " Move its rule up.";
    } else {
      warning.where = written_[rule].where;
      warning.message =
          losses_[rule].is_hidden() || written_[rule].conditions.empty()
              ? fmt::format(
                    "{} can never match: earlier rules of the scanner take all the texts of its rule. Move that up.",
                    name)
              : fmt::format("{} can never match: the scanner never enters the start condition {}.", name,
                            quoted_excerpt(machine_.definition().conditions[written_[rule].conditions.front()]));
    }
    return warning;
  }

  const ScannerMachine& machine_;
  const TokenWording& tokens_;
  const std::vector<ScannerRule>& written_;
  StepBudget budget_{kMaxTokenSearchSteps};
  TokenSearch search_;
  std::vector<bool> is_entered_;
  std::vector<bool> is_live_;
  /// By rule: how it fared in the last start condition that was tried.
  std::vector<TokenSearch::Standing> losses_;
};

}  // namespace

std::vector<DeadToken> dead_tokens_of_scanner(const ScannerMachine& machine, const TokenWording& tokens) {
  const bool is_whole = std::ranges::count(tokens.syntax.diagnostics, Severity::Error, &Diagnostic::severity) == 0;
  if (!is_whole || machine.unknown_result() != nullptr || machine.program().code().interference) return {};
  return ScannerSurvey(machine, tokens).find();
}

bool may_come_from_elsewhere(const ScannerMachine& machine, const Symbol& terminal) {
  const ScannerDefinition& definition = machine.definition();
  return definition.is_wrapped || (terminal.rule != kNone && machine.program().code().is_named_by_parser(
                                                                 definition.token_prefix + terminal.name));
}

}  // namespace earley::inline frontend
