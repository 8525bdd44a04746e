#include "engine/lexer/token_overlaps.h"

#include <algorithm>
#include <optional>
#include <set>
#include <tuple>

#include "engine/lexer/token_search.h"
#include "engine/text/characters.h"

namespace earley::inline lexer {

namespace {

constexpr size_t kMostDivisibleTexts = 24;
constexpr size_t kMostPrefixesFollowed = 64;
constexpr uint64_t kStepsPerEntry = 20;

class OverlapFinder {
 public:
  OverlapFinder(const TokenAutomaton& automaton, StepBudget& budget)
      : automaton_(automaton), budget_(budget), search_(automaton, budget) {
    budget.spend(kStepsPerEntry * automaton.entries.size());
    for (const EntryId id : automaton.entry_ids()) {
      std::optional<TokenAutomaton::Literal> literal = automaton.literal_of(id);
      if (!literal) {
        patterns_.push_back(id);
        continue;
      }
      std::string folded = literal->text;
      std::ranges::transform(folded, folded.begin(), to_lower);
      literals_.push_back({std::move(folded), id, std::move(*literal)});
    }
    std::ranges::sort(literals_, {}, [](const Spelled& literal) { return std::tie(literal.folded, literal.entry); });
  }

  TokenOverlaps find() && {
    compare_literals();
    for (const EntryId pattern : patterns_) {
      for (const EntryId other : patterns_) {
        if (other > pattern) compare(pattern, other);
      }
    }
    for (const EntryId pattern : patterns_) {
      for (const Spelled& literal : literals_) compare(pattern, literal.entry);
    }
    for (const auto& [whole, starts] : prefixes_) find_divisible_texts(whole, starts);
    overlaps_.are_possible = has_overlap_ || budget_.exhausted() ||
                             std::ranges::any_of(patterns_, [&](EntryId pattern) { return can_go_on(pattern); });
    std::erase_if(overlaps_.divisible, [](const auto& entry) { return entry.second.empty(); });
    return std::move(overlaps_);
  }

 private:
  struct Spelled {
    /// In lower case.
    std::string folded;
    EntryId entry;
    TokenAutomaton::Literal literal;
  };

  SymbolId terminal_of(EntryId entry) const { return automaton_.entries[entry].terminal; }

  void add_shared(EntryId one, EntryId other, const std::string& text) {
    for (const auto& [ignored, token] : {std::pair(one, other), std::pair(other, one)}) {
      if (automaton_.entries[ignored].is_ignored && terminal_of(token) != kNone)
        overlaps_.divisible[terminal_of(token)].push_back(text);
    }
    if (terminal_of(one) == kNone || terminal_of(other) == kNone) return;
    overlaps_.shared[terminal_of(one)][terminal_of(other)] = overlaps_.shared[terminal_of(other)][terminal_of(one)] =
        text;
  }

  /// Once they are sorted, the literals that start with one come right after it.
  void compare_literals() {
    for (auto one = literals_.begin(); one != literals_.end(); ++one) {
      has_overlap_ |= one + 1 != literals_.end() && one[1].folded.starts_with(one->folded);
      for (auto other = one + 1; other != literals_.end() && other->folded == one->folded && budget_.spend(1);
           ++other) {
        if (one->literal.ignores_case || other->literal.ignores_case || one->literal.text == other->literal.text) {
          add_shared(one->entry, other->entry, (one->literal.ignores_case ? other : one)->literal.text);
        }
      }
    }
  }

  /// Returns whether a text of `longer` may start with one of `shorter`.
  bool note_prefix(EntryId longer, EntryId shorter) {
    if (search_.prefix_of(longer, shorter).proves_none()) return false;
    has_overlap_ = true;
    if (terminal_of(longer) != kNone && !automaton_.literal_of(longer)) prefixes_[longer].push_back(shorter);
    return true;
  }

  /// Whether one of its texts may be the start of another, which some lexers offer both of.
  bool can_go_on(EntryId pattern) {
    const auto judge = [](DfaPlace one, DfaPlace) {
      return one.has_match() && one.dfa->has_threads(one.state) ? TokenSearch::Look::Found : TokenSearch::Look::GoOn;
    };
    return !search_.find(search_.start_of(pattern), search_.start_of(pattern), judge).proves_none();
  }

  void compare(EntryId pattern, EntryId other) {
    if (budget_.exhausted()) return;
    const bool starts_with_other = note_prefix(pattern, other);
    if (!note_prefix(other, pattern) || !starts_with_other) return;
    if (const TextFinding shared = search_.shared_text(pattern, other); shared.text)
      add_shared(pattern, other, *shared.text);
  }

  /// Reads whole tokens, one after the other, with `whole` reading along. Where it stands after each is the start for
  /// the next.
  void find_divisible_texts(EntryId whole, const std::vector<EntryId>& starts) {
    struct Prefix {
      DfaPlace place;
      std::string text;
      EntryId first;
    };
    std::vector<Prefix> prefixes{{search_.start_of(whole), "", kNone}};
    std::set<std::pair<TokenDfa::State, uint32_t>> followed;
    std::set<std::pair<uint32_t, uint32_t>> found;
    std::vector<std::string>& texts = overlaps_.divisible[terminal_of(whole)];
    const auto read_token = [&](const Prefix& prefix, EntryId token) {
      if (texts.size() >= kMostDivisibleTexts || budget_.exhausted()) return;
      const EntryId first = prefix.first == kNone ? token : prefix.first;
      const auto judge = [](DfaPlace, DfaPlace piece) {
        using Look = TokenSearch::Look;
        return piece.has_match() ? Look::Found : piece.state == TokenDfa::kDead ? Look::Leave : Look::GoOn;
      };
      search_.find(prefix.place, search_.start_of(token), judge, [&](DfaPlace place, const std::string& text) {
        if (text.empty()) return true;
        if (prefix.first != kNone && place.has_match() && found.emplace(first, token).second)
          texts.push_back(prefix.text + text);
        if (prefixes.size() < kMostPrefixesFollowed && followed.emplace(place.state, first).second) {
          prefixes.push_back({place, prefix.text + text, first});
        }
        return true;
      });
    };
    for (const EntryId token : starts) read_token(Prefix(prefixes[0]), token);
    for (size_t index = 1; index < prefixes.size(); ++index) {
      const Prefix prefix = prefixes[index];
      for (const EntryId token : patterns_) read_token(prefix, token);
      for (const Spelled& literal : literals_) read_token(prefix, literal.entry);
    }
  }

  const TokenAutomaton& automaton_;
  StepBudget& budget_;
  TokenSearch search_;
  std::vector<EntryId> patterns_;
  std::vector<Spelled> literals_;
  /// By pattern: the tokens that its texts can start with.
  std::map<EntryId, std::vector<EntryId>> prefixes_;
  bool has_overlap_ = false;
  TokenOverlaps overlaps_;
};

}  // namespace

TokenOverlaps find_overlaps(const TokenAutomaton& automaton, StepBudget& budget) {
  return OverlapFinder(automaton, budget).find();
}

}  // namespace earley::inline lexer
