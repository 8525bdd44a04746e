#include "engine/lexer/token_search.h"

#include <algorithm>
#include <array>
#include <unordered_set>
#include <utility>

#include "engine/lexer/alphabet.h"

namespace earley::inline lexer {

namespace {

constexpr uint64_t kMostStepsPerQuestion = 2'000'000;
constexpr uint64_t kStepsPerStatePair = 10;
constexpr uint64_t kStepsPerMatchedToken = 4;

}  // namespace

TokenSearch::TokenSearch(const TokenAutomaton& automaton, StepBudget& budget, std::function<std::u32string()> alphabet)
    : automaton_(automaton),
      budget_(budget),
      dfa_(automaton),
      examples_(automaton),
      make_alphabet_(std::move(alphabet)) {}

TextFinding TokenSearch::find(DfaPlace one, DfaPlace other, const Judge& judge, const FoundHandler& on_found) {
  if (alphabet_.empty())
    alphabet_ = (make_alphabet_ ? make_alphabet_() : alphabet_of(std::array{&automaton_})) + TokenDfa::kEnd;
  struct Visit {
    TokenDfa::State one;
    TokenDfa::State other;
    uint32_t before;
    char32_t character;
  };
  std::vector<Visit> visits{{one.state, other.state, kNone, 0}};
  const auto text_to = [&](uint32_t index) {
    std::u32string backwards;
    for (; index > 0; index = visits[index].before) backwards += visits[index].character;
    std::string text;
    for (auto at = backwards.rbegin(); at != backwards.rend(); ++at) text += *at == TokenDfa::kEnd ? "" : to_utf8(*at);
    return text;
  };
  std::unordered_set<uint64_t> seen;
  const uint64_t last_step = budget_.spent() + kMostStepsPerQuestion;
  for (uint32_t index = 0; index < visits.size(); ++index) {
    if (!budget_.spend(kStepsPerStatePair + alphabet_.size() / 2) || budget_.spent() > last_step)
      return {.is_decided = false};
    const Visit visit = visits[index];
    const Look look = judge({one.dfa, visit.one}, {other.dfa, visit.other});
    if (look == Look::Found && !on_found) return {text_to(index)};
    if (look == Look::Found) on_found({one.dfa, visit.one}, {other.dfa, visit.other}, text_to(index));
    if (look == Look::Leave || visit.character == TokenDfa::kEnd) continue;
    for (const char32_t character : alphabet_) {
      const TokenDfa::State next = one.dfa->step(visit.one, character, budget_);
      if (next == TokenDfa::kDead) continue;
      const TokenDfa::State beside = other.dfa->step(visit.other, character, budget_);
      // Nothing follows the end of the text, so getting to two states that way says less than by a character.
      if (character == TokenDfa::kEnd || seen.insert(uint64_t{next} << 32 | beside).second) {
        visits.push_back({next, beside, index, character});
      }
    }
  }
  return {.is_decided = !budget_.exhausted()};
}

DfaPlace TokenSearch::after(DfaPlace place, std::string_view text) {
  budget_.charge(text.size());
  while (!text.empty() && place.state != TokenDfa::kDead)
    place.state = dfa_.step(place.state, take_character(text), budget_);
  return place;
}

bool TokenSearch::matches(EntryId entry, std::string_view text) { return after(start_of(entry), text).has_match(); }

TextFinding TokenSearch::completion_of(EntryId entry, const std::string& prefix) {
  TextFinding rest = find(after(start_of(entry), prefix), {&dfa_, TokenDfa::kDead},
                          [](DfaPlace one, DfaPlace) { return one.has_match() ? Look::Found : Look::GoOn; });
  if (rest.text) rest.text->insert(0, prefix);
  return rest;
}

TextFinding TokenSearch::shared_text(EntryId one, EntryId other) {
  // The first visit is to the empty text, which is no token.
  bool is_empty = true;
  return find(start_of(one), start_of(other), [&](DfaPlace left, DfaPlace right) {
    if (!std::exchange(is_empty, false) && left.has_match() && right.has_match()) return Look::Found;
    return right.state == TokenDfa::kDead ? Look::Leave : Look::GoOn;
  });
}

TextFinding TokenSearch::prefix_of(EntryId longer, EntryId shorter) {
  return find(start_of(shorter), start_of(longer), [](DfaPlace one, DfaPlace other) {
    return other.state == TokenDfa::kDead ? Look::Leave : one.has_match() ? Look::Found : Look::GoOn;
  });
}

TokenSearch::Standing TokenSearch::standing_of(EntryId entry, const std::function<Rivalry(EntryId)>& rivalry_of,
                                               uint32_t mode) {
  if (budget_.exhausted()) return {{.is_decided = false}};
  Standing standing;
  const auto judge = [&](DfaPlace all) {
    const std::span<const uint32_t> matched = dfa_.matched(all.state);
    budget_.charge(kStepsPerMatchedToken * matched.size());
    const bool has_matched = std::ranges::count(matched, uint32_t{entry}) > 0;
    Look look = has_matched ? Look::Found : Look::GoOn;
    for (const EntryId other : matched) {
      const Rivalry rivalry = other == entry ? Rivalry::None : rivalry_of(other);
      if (rivalry == Rivalry::None || (rivalry == Rivalry::TakesSameText && !has_matched)) continue;
      if (look == Look::Found || !has_matched) standing.winners.push_back(other);
      if (rivalry == Rivalry::TakesAnyPrefix) return Look::Leave;
      look = Look::GoOn;
    }
    return look;
  };
  const DfaPlace all{&dfa_, dfa_.start_of_mode(mode == kNone ? automaton_.entries[entry].mode : mode, budget_)};

  // Nearly every token wins its plainest text, which saves the search.
  const std::string plainest = examples_.plainest_of(automaton_.entries[entry].node);
  DfaPlace place = all;
  Look look = judge(place);
  for (std::string_view rest = plainest; !rest.empty() && look != Look::Leave; look = judge(place)) {
    place.state = dfa_.step(place.state, take_character(rest), budget_);
  }
  if (look == Look::Found) return {{plainest}};

  standing.won = find(start_of(entry), all, [&](DfaPlace, DfaPlace other) { return judge(other); });
  std::ranges::sort(standing.winners);
  standing.winners.erase(std::unique(standing.winners.begin(), standing.winners.end()), standing.winners.end());
  if (standing.is_hidden()) {
    standing.lost = matches(entry, plainest) ? plainest : completion_of(entry).text.value_or("");
  }
  return standing;
}

TokenSearch::Standing TokenSearch::standing_of(EntryId entry) {
  using Contest = TokenAutomaton::Contest;
  return standing_of(entry, [&](EntryId other) {
    if (automaton_.contest == Contest::None || other > entry || !automaton_.entries[other].is_exact)
      return Rivalry::None;
    return automaton_.contest == Contest::First ? Rivalry::TakesAnyPrefix : Rivalry::TakesSameText;
  });
}

}  // namespace earley::inline lexer
