#include "engine/notations/lark/lexer/dead_tokens.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "engine/lexer/token_checks.h"
#include "engine/notations/lark/lexer/cutter.h"
#include "engine/text/characters.h"

namespace earley::lark {

namespace {

using Rivalry = TokenSearch::Rivalry;

class DeadTerminalFinder {
 public:
  DeadTerminalFinder(const Terminals& terminals, const TokenWording& tokens,
                     const std::function<LexerContexts()>& contexts)
      : terminals_(terminals),
        tokens_(tokens),
        entries_(tokens.automaton.entries),
        make_contexts_(contexts),
        search_(tokens.automaton, budget_) {}

  std::vector<DeadToken> find() && {
    const std::vector<std::optional<Location>> uses = first_uses_in_rules(tokens_.syntax, tokens_.grammar);
    std::vector<DeadToken> dead;
    for (const Rank rank : tokens_.automaton.entry_ids()) {
      const Terminal& terminal = terminals_[rank];
      const bool is_used = terminal.symbol != kNone && uses[terminal.symbol];
      if (terminal.is_ignored && is_used) {
        dead.push_back({terminal.symbol, true, ignored_warning(rank, *uses[terminal.symbol])});
      } else if (const std::optional<TokenSearch::Standing> standing = standing_if_hidden(rank)) {
        if (!is_harmless(rank, *standing)) dead.push_back({terminal.symbol, true, hidden_warning(rank, *standing)});
      }
    }
    return dead;
  }

 private:
  bool is_in(Rank rank, Expected context) const {
    return terminals_[rank].is_ignored || context.contains(terminals_[rank].symbol);
  }

  bool covers(Rank regex, Rank literal) const {
    return std::ranges::count(terminals_[literal].covers, regex, &Terminal::Cover::regex) > 0;
  }

  /// As Cutter::first_match and Cutter::retyped have it.
  Rivalry rivalry(Rank rank, Rank other, Expected context) const {
    if (!is_in(other, context) || !entries_[other].is_exact) return Rivalry::None;
    const auto replaces = [&](const Terminal::Cover& cover) {
      return cover.replaces_it && is_in(cover.regex, context);
    };
    // A string can also win as the match of a pattern that covers it.
    Rank carrier = rank;
    for (const Terminal::Cover& cover : terminals_[rank].covers) {
      if (is_in(cover.regex, context) && !terminals_[cover.regex].is_ignored) carrier = std::min(carrier, cover.regex);
    }
    if (other < carrier && std::ranges::none_of(terminals_[other].covers, replaces)) return Rivalry::TakesAnyPrefix;
    if (!terminals_[other].is_literal) return Rivalry::None;
    const bool takes_its_text =
        terminals_[rank].is_literal ? other < rank : !terminals_[rank].is_ignored && covers(rank, other);
    return takes_its_text ? Rivalry::TakesSameText : Rivalry::None;
  }

  /// A pattern that is not regular is known to hide only its own copy.
  Rank earlier_twin_of(Rank rank, Expected context) const {
    const auto source_of = [&](Rank regex) -> const std::string& {
      return tokens_.automaton.patterns[entries_[regex].pattern].source;
    };
    for (Rank other = 0; other < rank && !entries_[rank].is_exact; ++other) {
      if (!entries_[other].is_exact && is_in(other, context) && source_of(other) == source_of(rank)) return other;
    }
    return kNone;
  }

  TokenSearch::Standing standing_in(Rank rank, Expected context) {
    if (const Rank twin = earlier_twin_of(rank, context); twin != kNone) return {.winners = {twin}};
    return search_.standing_of(rank, [&](Rank other) { return rivalry(rank, other, context); });
  }

  std::optional<TokenSearch::Standing> standing_if_hidden(Rank rank) {
    if (!standing_in(rank, all_terminals()).is_hidden()) return std::nullopt;
    if (!contexts_) contexts_ = make_contexts_();
    std::optional<TokenSearch::Standing> all;
    for (const std::vector<uint64_t>& context : *contexts_) {
      if (!is_in(rank, {context})) continue;
      const TokenSearch::Standing standing = standing_in(rank, {context});
      if (!standing.is_hidden()) return std::nullopt;
      if (!all) all = standing;
      for (const Rank winner : standing.winners) {
        if (std::ranges::count(all->winners, winner) == 0) all->winners.push_back(winner);
      }
    }
    if (all) std::ranges::sort(all->winners);
    return all;
  }

  /// An ignored terminal may lose to other ignored ones, or to one that it is a part of, as a comment is of a line end.
  bool is_harmless(Rank rank, const TokenSearch::Standing& standing) const {
    const Terminal& terminal = terminals_[rank];
    if (!terminal.is_ignored) return false;
    return std::ranges::all_of(standing.winners, [&](Rank winner) { return terminals_[winner].is_ignored; }) ||
           (terminal.symbol != kNone &&
            parts_of_tokens(tokens_.syntax).contains(tokens_.grammar.symbol(terminal.symbol).name));
  }

  Diagnostic ignored_warning(Rank rank, Location use) const {
    const std::string name = tokens_.name_of(rank);
    Diagnostic warning{
        use, Severity::Warning, "dead-token",
        fmt::format("{} never reaches the parser: it is ignored. Take it out of this rule, or remove its `%ignore`.",
                    name)};
    for (const Expression& ignored : tokens_.syntax.ignored) {
      if (tokens_.syntax.text_at(ignored.where) == tokens_.syntax.text_at(use))
        warning.related.push_back({ignored.where, name + " is ignored here."});
    }
    return warning;
  }

  Diagnostic hidden_warning(Rank rank, const TokenSearch::Standing& standing) {
    const Rank first = standing.winners.front();
    Diagnostic warning = tokens_.hidden_token_warning(
        rank, standing, covers(rank, first) ? std::string(kWhyStringWins) : terminals_.why_before(first, rank));
    int priority = entries_[rank].priority;
    for (const Rank winner : standing.winners) {
      // At the pattern's own priority a keyword takes just its own text, and leaves longer names alone.
      const bool is_keyword = terminals_[rank].is_literal && !terminals_[winner].is_literal &&
                              !terminals_[winner].is_ignored && search_.matches(winner, standing.lost);
      priority = std::max(priority, entries_[winner].priority + (is_keyword ? 0 : 1));
      if (is_keyword || !would_be_hidden(winner, rank)) continue;
      warning.message +=
          fmt::format(" A priority would only hide {}. Keep one terminal, and let rules tell the uses apart.",
                      tokens_.name_of(winner));
      return warning;
    }
    const RuleId rule =
        entries_[rank].terminal == kNone ? RuleId(kNone) : tokens_.grammar.symbol(entries_[rank].terminal).rule;
    warning.message += fmt::format(" Give it {}the priority {}.", rule == kNone ? "a name and " : "", priority);
    if (rule != kNone && entries_[rank].where.file == kMainFile)
      add_priority_fix(tokens_.syntax.rules[rule], priority, warning);
    return warning;
  }

  bool would_be_hidden(Rank rank, Rank raised) {
    if (!entries_[raised].is_exact) return true;
    return search_
        .standing_of(rank, [&](Rank other) { return other == raised ? Rivalry::TakesAnyPrefix : Rivalry::None; })
        .is_hidden();
  }

  void add_priority_fix(const Rule& rule, int priority, Diagnostic& warning) const {
    const std::string_view text = tokens_.syntax.files[kMainFile]->text();
    // What stands between the name and its colon is the old priority, if any. An imported name has no colon.
    Span old{rule.where().span.end, rule.where().span.end};
    old.end = static_cast<uint32_t>(std::min(text.find_first_not_of(" \t.+-0123456789", old.begin), text.size()));
    if (!text.substr(old.end).starts_with(':')) return;
    while (!old.empty() && is_blank(text[old.end - 1])) --old.end;
    warning.fixes.push_back({fmt::format("Give `{}` the priority {}", rule.name, priority),
                             {TextEdit::replace(old, fmt::format(".{}", priority))}});
  }

  const Terminals& terminals_;
  const TokenWording& tokens_;
  const std::vector<TokenEntry>& entries_;
  const std::function<LexerContexts()>& make_contexts_;
  std::optional<LexerContexts> contexts_;
  StepBudget budget_{kMaxTokenSearchSteps};
  TokenSearch search_;
};

}  // namespace

std::vector<DeadToken> dead_tokens_of(const Terminals& terminals, const TokenWording& tokens,
                                      const std::function<LexerContexts()>& contexts) {
  return DeadTerminalFinder(terminals, tokens, contexts).find();
}

}  // namespace earley::lark
