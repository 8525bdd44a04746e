#include "engine/lexer/token_overlaps.h"

#include <algorithm>
#include <array>
#include <optional>
#include <set>
#include <tuple>
#include <utility>

#include "engine/text/characters.h"

namespace earley::inline lexer {

namespace {

constexpr size_t kMostRecuttableTexts = 24;
constexpr uint64_t kMostStepsPerRun = 200'000;
constexpr uint64_t kStepsPerEntry = 20;

}  // namespace

TokenOverlaps::TokenOverlaps(const TokenAutomaton& automaton, StepBudget& budget)
    : automaton_(automaton),
      budget_(budget),
      last_step_(budget.spent() + budget.left() / 2),
      search_(automaton, budget) {
  budget.spend(kStepsPerEntry * automaton.entries.size());
  std::vector<Spelled> literals;
  for (const EntryId id : automaton.entry_ids()) {
    if (std::optional<TokenAutomaton::Literal> literal = automaton.literal_of(id)) {
      std::string folded = literal->text;
      std::ranges::transform(folded, folded.begin(), to_lower);
      literals.push_back({std::move(folded), id, std::move(*literal)});
    } else {
      tokens_.push_back(id);
    }
  }
  const size_t pattern_count = tokens_.size();
  std::ranges::sort(literals, {}, [](const Spelled& literal) { return std::tie(literal.folded, literal.entry); });
  compare_literals(literals);
  for (const Spelled& literal : literals) tokens_.push_back(literal.entry);
  // Without patterns, every sentence has just one text, and there is none to look for.
  for (size_t index = 0; index < tokens_.size() && pattern_count > 0 && has_steps(); ++index) {
    entry_of_[terminal_of(tokens_[index])] = tokens_[index];
    for (size_t pattern = 0; pattern < std::min(index, pattern_count) && has_steps(); ++pattern)
      compare(tokens_[pattern], tokens_[index]);
    are_possible_ = are_possible_ || (index < pattern_count && can_go_on(tokens_[index]));
  }
}

/// Once they are sorted, the literals that start with one come right after it.
void TokenOverlaps::compare_literals(std::span<const Spelled> literals) {
  for (auto one = literals.begin(); one != literals.end(); ++one) {
    for (auto other = one + 1; other != literals.end() && other->folded.starts_with(one->folded) && has_steps();
         ++other) {
      are_possible_ = true;
      budget_.charge(1);
      if (!tokens_.empty()) add_rivals(one->entry, other->entry);
      const bool ignores_case = one->literal.ignores_case || other->literal.ignores_case;
      if (ignores_case ? one->folded == other->folded : one->literal.text == other->literal.text) {
        add_shared(one->entry, other->entry, (one->literal.ignores_case ? other : one)->literal.text);
      }
    }
  }
}

void TokenOverlaps::compare(EntryId pattern, EntryId other) {
  const bool starts_with_other = !search_.prefix_of(pattern, other).proves_none();
  const bool starts_other = !search_.prefix_of(other, pattern).proves_none();
  if (starts_with_other || starts_other) add_rivals(pattern, other);
  if (!starts_with_other || !starts_other) return;
  if (const TextFinding shared = search_.shared_text(pattern, other); shared.text)
    add_shared(pattern, other, *shared.text);
}

/// Whether one of its texts may be the start of another, which some lexers offer both of.
bool TokenOverlaps::can_go_on(EntryId pattern) {
  const auto judge = [](DfaPlace one, DfaPlace) {
    return one.has_match() && one.has_threads() ? TokenSearch::Look::Found : TokenSearch::Look::GoOn;
  };
  return !search_.find(search_.start_of(pattern), search_.start_of(pattern), judge).proves_none();
}

void TokenOverlaps::add_rivals(EntryId one, EntryId other) {
  are_possible_ = true;
  rivals_[terminal_of(one)].push_back(other);
  rivals_[terminal_of(other)].push_back(one);
}

void TokenOverlaps::add_shared(EntryId one, EntryId other, const std::string& text) {
  for (const auto& [token, rival] : {std::pair(one, other), std::pair(other, one)}) {
    if (terminal_of(token) == kNone) continue;
    if (automaton_.entries[rival].is_ignored) ignorable_[terminal_of(token)].push_back({text});
    if (terminal_of(rival) != kNone) shared_[terminal_of(token)][terminal_of(rival)] = text;
  }
}

const std::map<SymbolId, std::string>& TokenOverlaps::shared_with(SymbolId terminal) const {
  static const std::map<SymbolId, std::string> kNothing;
  const auto found = shared_.find(terminal);
  return found == shared_.end() ? kNothing : found->second;
}

const std::vector<TokenOverlaps::Texts>& TokenOverlaps::recuttable_texts(std::span<const SymbolId> run) {
  static const std::vector<Texts> kNothing;
  if (!rivals_.contains(run[0])) return kNothing;
  const auto [known, is_new] = recuttable_.try_emplace({run.begin(), run.end()});
  if (!is_new) return known->second;
  if (run.size() == 1) known->second = ignorable_[run[0]];
  std::vector<EntryId> entries;
  for (const SymbolId terminal : run) {
    if (entry_of_.contains(terminal)) entries.push_back(entry_of_[terminal]);
  }
  if (entries.size() == run.size()) find_recuttable_texts(entries, known->second);
  return known->second;
}

/// Two cuts read the same text. One is the run, and the other is any tokens at all. Wherever a token of either cut can
/// end, the search goes on with that cut's next token. It has a text once both end together, and not before the run
/// does.
void TokenOverlaps::find_recuttable_texts(std::span<const EntryId> run, std::vector<Texts>& found) {
  struct Cuts {
    DfaPlace own;
    DfaPlace other;
    /// Up to and with the run's token in hand.
    Texts texts;
    /// Of the other cut.
    EntryId first;
    EntryId last;
    bool has_ended_a_token = false;
  };
  std::vector<Cuts> pending;
  for (const EntryId rival : rivals_[terminal_of(run[0])])
    pending.push_back({search_.start_of(run[0]), search_.start_of(rival), {""}, rival, rival});
  std::set<std::array<uint32_t, 4>> followed;
  std::set<std::array<size_t, 3>> kinds_found;
  const auto judge = [](DfaPlace own, DfaPlace other) {
    using Look = TokenSearch::Look;
    return other.state == TokenDfa::kDead         ? Look::Leave
           : own.has_match() || other.has_match() ? Look::Found
                                                  : Look::GoOn;
  };
  const auto is_new = [&](const Cuts& cuts, TokenDfa::State other) {
    return followed.insert({static_cast<uint32_t>(cuts.texts.size()), cuts.own.state, other, cuts.first}).second;
  };
  const uint64_t last_step = budget_.spent() + kMostStepsPerRun;
  for (size_t index = 0;
       index < pending.size() && found.size() < kMostRecuttableTexts && budget_.spent() < last_step && has_steps();
       ++index) {
    const Cuts before = pending[index];
    search_.find(before.own, before.other, judge, [&](DfaPlace own, DfaPlace other, const std::string& text) {
      if (text.empty()) return;
      Cuts cuts{own, other, before.texts, before.first, before.last, true};
      cuts.texts.back() += text;
      const bool is_at_last = cuts.texts.size() == run.size();
      if (is_at_last && own.has_match() && other.has_match() && before.has_ended_a_token &&
          kinds_found.insert({cuts.first, cuts.last, cuts.texts.back().size()}).second) {
        found.push_back(cuts.texts);
      }
      if (other.has_match() && own.has_threads() && is_new(cuts, kNone) && budget_.spent() < last_step) {
        budget_.charge(kStepsPerEntry * tokens_.size());
        for (const EntryId next : tokens_)
          pending.push_back({own, search_.start_of(next), cuts.texts, cuts.first, next, true});
      }
      if (!is_at_last && own.has_match() && other.has_threads()) {
        cuts.own = search_.start_of(run[cuts.texts.size()]);
        cuts.texts.emplace_back();
        if (is_new(cuts, other.state)) pending.push_back(std::move(cuts));
      }
    });
  }
}

}  // namespace earley::inline lexer
