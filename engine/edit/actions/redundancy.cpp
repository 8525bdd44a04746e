#include "engine/edit/actions/redundancy.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "engine/grammar/relations.h"

namespace earley::editing {

namespace {

constexpr uint64_t kMostStepsPerProof = 200'000;
constexpr uint64_t kStepsPerWalkedPlace = 25;
constexpr uint64_t kStepsPerScannedItem = 1;
/// It bounds the depth of our own calls.
constexpr size_t kLongestWalk = 300;
constexpr size_t kMostNarrowedRules = 3;
constexpr uint64_t kLongestTrialSentence = 12;

/// Tells how much of a banned path a walk has just passed: a node of the paths' trie.
class BannedPaths {
 public:
  static constexpr uint32_t kClear = 0;
  /// The walk has taken a whole path.
  static constexpr uint32_t kBanned = UINT32_MAX;

  BannedPaths(const Grammar& grammar, std::span<const ItemPath> paths) {
    for (const ItemPath& path : paths) {
      uint32_t mark = kClear;
      for (const ItemId& item : path) {
        entered_.emplace(mark, grammar.production(grammar.production_of(item)).lhs);
        const auto fresh = static_cast<uint32_t>(next_.size() + 1);
        mark = next_.try_emplace({mark, item}, &item == &path.back() ? kBanned : fresh).first->second;
        if (mark == kBanned) break;
      }
    }
  }

  uint32_t after(uint32_t mark, uint32_t item) const {
    if (mark == kBanned) return kBanned;
    auto found = next_.find({mark, item});
    if (found == next_.end()) found = next_.find({kClear, item});
    return found == next_.end() ? kClear : found->second;
  }
  bool starts_at(uint32_t item) const { return next_.contains({kClear, item}); }
  bool goes_into(uint32_t mark, SymbolId symbol) const { return mark != kClear && entered_.contains({mark, symbol}); }

 private:
  std::map<std::pair<uint32_t, uint32_t>, uint32_t> next_;
  std::set<std::pair<uint32_t, uint32_t>> entered_;
};

class RedundancyProver {
 public:
  RedundancyProver(const EditContext& context, std::span<const ItemPath> paths, Heirs heirs, StepBudget& budget)
      : grammar_(context.language.grammar()),
        facts_(context.language.facts()),
        uses_(context.uses()),
        paths_(paths),
        banned_(grammar_, paths),
        is_ordered_(heirs == Heirs::Preferred),
        budget_(budget) {}

  std::optional<std::vector<SymbolId>> prove(std::span<const SymbolId> may_narrow) {
    for (std::vector<SymbolId> narrowed; narrowed.size() <= kMostNarrowedRules;) {
      const std::set<SymbolId> roots = find_roots(narrowed);
      if (roots.empty()) break;
      const auto failed = std::ranges::find_if_not(roots, [&](SymbolId root) { return holds_for(root); });
      if (failed == roots.end()) return narrowed;
      if (std::ranges::count(may_narrow, *failed) == 0 || std::ranges::count(grammar_.entries, *failed) > 0) break;
      narrowed.push_back(*failed);
    }
    return std::nullopt;
  }

 private:
  /// Of a walk. Its item is kNone at the end of the root.
  struct Place {
    uint32_t item;
    uint32_t stack;
    uint32_t mark;
    auto operator<=>(const Place&) const = default;
  };
  using Places = std::vector<Place>;
  /// An index into `rival_sets_`.
  using Rivals = uint32_t;
  /// The item to return to, and the stack below.
  using Frame = std::pair<uint32_t, uint32_t>;
  static constexpr uint32_t kEmptyStack = 0;

  enum class Walker : uint8_t { Subject, Rival };

  SymbolId owner_of(ItemId item) const { return grammar_.production(grammar_.production_of(item)).lhs; }
  bool is_nullable(SymbolId symbol) const { return facts_.holds(Fact::Nullable, symbol); }

  /// The nearest rules above the paths that are not narrowed. All between them is `on_the_way_`.
  std::set<SymbolId> find_roots(std::span<const SymbolId> narrowed) {
    on_the_way_.clear();
    leads_on_.clear();
    failed_.clear();
    moves_.clear();
    std::set<SymbolId> roots;
    std::vector<SymbolId> pending;
    for (const ItemPath& path : paths_) pending.push_back(owner_of(path.front()));
    while (!pending.empty()) {
      const SymbolId symbol = pending.back();
      pending.pop_back();
      if (!grammar_.symbol(symbol).is_helper() && std::ranges::count(narrowed, symbol) == 0) {
        roots.insert(symbol);
      } else if (on_the_way_.insert(symbol).second) {
        for (const ItemId use : uses_[symbol]) pending.push_back(owner_of(use));
      }
    }
    return roots;
  }

  // Moves.

  Place go(Walker walker, const Place& from, uint32_t item, uint32_t stack) const {
    // An heir that the parser prefers may be banned too. It has an heir in turn, and the best of all is not banned.
    const bool is_watched = walker == Walker::Subject || !is_ordered_;
    return {item, stack, is_watched ? banned_.after(from.mark, item) : BannedPaths::kClear};
  }

  uint32_t pushed(const Place& caller) {
    const Frame frame{caller.item + 1, caller.stack};
    const auto [found, is_new] = stack_ids_.try_emplace(frame, frames_.size());
    if (is_new) frames_.push_back(frame);
    return found->second;
  }

  size_t calls_on(uint32_t stack, SymbolId symbol) const {
    size_t calls = 0;
    for (; stack != kEmptyStack; stack = frames_[stack].second)
      calls += grammar_.after_dot(frames_[stack].first - 1) == symbol ? 1 : 0;
    return calls;
  }

  const std::vector<ProductionId>& rounds_of(SymbolId symbol) {
    const auto [found, is_new] = rounds_.try_emplace(symbol);
    if (!is_new) return found->second;
    for (const ProductionId id : grammar_.productions_of(symbol)) {
      if (is_round(grammar_, id)) found->second.push_back(id);
    }
    return found->second;
  }

  /// A predicate may fail, so no rival rests on one.
  bool may_take(Walker walker, ProductionId id) const {
    return walker == Walker::Subject || grammar_.production(id).caveat == Caveat::None;
  }

  bool is_lazy(SymbolId symbol) const {
    const Expression* const expression = grammar_.symbol(symbol).expression;
    return expression != nullptr && expression->lazy;
  }

  /// Into a symbol's productions that pass the test, the preferred first.
  template <typename Test>
  Places ways_into(Walker walker, const Place& from, SymbolId symbol, uint32_t stack, const Test& test) {
    Places ways;
    budget_.charge(kStepsPerScannedItem * grammar_.productions_of(symbol).size());
    for (const ProductionId id : grammar_.productions_of(symbol)) {
      if (test(id) && !is_round(grammar_, id) && may_take(walker, id))
        ways.push_back(go(walker, from, grammar_.production(id).first_item, stack));
    }
    if (grammar_.symbol(symbol).kind == Symbol::Kind::Optional && !is_lazy(symbol)) std::ranges::reverse(ways);
    return ways;
  }

  Places ways_into(Walker walker, const Place& from, SymbolId symbol, uint32_t stack) {
    return ways_into(walker, from, symbol, stack, [](ProductionId) { return true; });
  }

  /// From the end of a production: another round, or back to the caller. The preferred first.
  Places ways_on(Walker walker, const Place& from) {
    Places ways;
    for (const ProductionId id : rounds_of(owner_of(from.item))) {
      if (may_take(walker, id)) ways.push_back(go(walker, from, entrance_of(grammar_, id), from.stack));
    }
    ways.push_back(from.stack == kEmptyStack
                       ? Place{kNone, kEmptyStack, from.mark == BannedPaths::kBanned ? from.mark : BannedPaths::kClear}
                       : go(walker, from, frames_[from.stack].first, frames_[from.stack].second));
    if (is_lazy(owner_of(from.item))) std::ranges::reverse(ways);
    return ways;
  }

  // The rivals.

  /// By symbol: whether it can start with the letter, which is a terminal or a symbol that the subject steps over.
  const std::vector<bool>& starters_of(SymbolId letter) {
    const auto [found, is_new] = starters_.try_emplace(letter);
    std::vector<bool>& starts = found->second;
    if (!is_new) return starts;
    starts.resize(grammar_.symbol_count());
    for (std::vector<SymbolId> pending(letter == kNone ? 0 : 1, letter); !pending.empty();) {
      const SymbolId symbol = pending.back();
      pending.pop_back();
      budget_.charge(2 * kStepsPerScannedItem * uses_[symbol].size());
      for (const ItemId use : uses_[symbol]) {
        const auto before = grammar_.rhs(grammar_.production_of(use)).first(grammar_.dot_of(use));
        if (starts[owner_of(use)] || !std::ranges::all_of(before, [&](SymbolId each) { return is_nullable(each); }))
          continue;
        starts[owner_of(use)] = true;
        pending.push_back(owner_of(use));
      }
    }
    return starts;
  }

  /// All that rivals reach with no text, as far as it can lead to the letter. To stop early only loses rivals, so it
  /// proves nothing false.
  std::set<Place> explored(Places pending, SymbolId letter) {
    const std::vector<bool>& starts = starters_of(letter);
    const auto may_lead_on = [&](ProductionId id) {
      for (const SymbolId symbol : grammar_.rhs(id)) {
        if (symbol == letter || starts[symbol]) return true;
        if (!is_nullable(symbol)) return false;
      }
      return true;
    };
    std::set<Place> seen;
    while (!pending.empty() && budget_.spend(kStepsPerWalkedPlace)) {
      const Place place = pending.back();
      pending.pop_back();
      if (place.mark == BannedPaths::kBanned || !seen.insert(place).second || place.item == kNone) continue;
      const SymbolId next = grammar_.after_dot(place.item);
      Places ways;
      if (next == kNone) {
        ways = ways_on(Walker::Rival, place);
      } else if ((starts[next] || is_nullable(next)) && calls_on(place.stack, next) < 2) {
        ways = ways_into(Walker::Rival, place, next, pushed(place), may_lead_on);
      }
      pending.insert(pending.end(), ways.begin(), ways.end());
    }
    return seen;
  }

  Rivals settled(Places places) {
    Places waiting;
    for (const Place& place : explored(std::move(places), kNone)) {
      if (place.item == kNone || grammar_.after_dot(place.item) != kNone) waiting.push_back(place);
    }
    const auto [found, is_new] = rival_ids_.try_emplace(std::move(waiting), rival_sets_.size());
    if (is_new) rival_sets_.push_back(&found->first);
    return found->second;
  }

  Rivals after(Rivals rivals, SymbolId letter) {
    if (const auto found = moves_.find({rivals, letter}); found != moves_.end()) return found->second;
    Places moved;
    for (const Place& place : explored(*rival_sets_[rivals], letter)) {
      if (place.item == kNone || grammar_.after_dot(place.item) != letter || banned_.goes_into(place.mark, letter))
        continue;
      moved.push_back(go(Walker::Rival, place, place.item + 1, place.stack));
      for (const ProductionId id : rounds_of(letter)) {
        if (may_take(Walker::Rival, id))
          moved.push_back(go(Walker::Rival, {}, entrance_of(grammar_, id), pushed(place)));
      }
    }
    return moves_[{rivals, letter}] = settled(std::move(moved));
  }

  Rivals after_shortest(Rivals rivals, SymbolId symbol) {
    std::vector<SymbolId> sentence;
    facts_.shortest().append(symbol, sentence);
    for (const SymbolId terminal : sentence) rivals = after(rivals, terminal);
    return rivals;
  }

  // The subject.

  bool is_path_at(uint32_t item) const {
    return banned_.starts_at(item) || on_the_way_.contains(grammar_.after_dot(item));
  }

  bool rest_leads_on(uint32_t item) const {
    while (!is_path_at(item) && grammar_.after_dot(item) != kNone) ++item;
    return is_path_at(item);
  }

  /// Whether a path can start from here on, before the symbol is left.
  bool leads_on(ItemId item) {
    if (const auto found = leads_on_.find(item); found != leads_on_.end()) return found->second;
    const auto round_leads_on = [&](ProductionId id) { return rest_leads_on(entrance_of(grammar_, id)); };
    return leads_on_[item] = rest_leads_on(item) || std::ranges::any_of(rounds_of(owner_of(item)), round_leads_on);
  }

  bool may_be_banned(const Place& place) {
    if (place.mark != BannedPaths::kClear) return true;
    if (place.item == kNone) return false;
    for (uint32_t stack = place.stack; stack != kEmptyStack; stack = frames_[stack].second) {
      if (leads_on(frames_[stack].first)) return true;
    }
    return leads_on(place.item);
  }

  bool holds_for(SymbolId root) {
    assumed_.clear();
    assumptions_.clear();
    const Rivals rivals = settled(is_ordered_ ? Places() : ways_into(Walker::Rival, {}, root, kEmptyStack));
    return all_hold(ways_into(Walker::Subject, {}, root, kEmptyStack), rivals, is_ordered_) && !budget_.exhausted();
  }

  /// Where `forks`, each way has those before it as rivals too.
  bool all_hold(const Places& ways, Rivals rivals, bool forks) {
    bool has_passed_one = false;
    for (auto way = ways.begin(); way != ways.end(); ++way) {
      if (!may_be_banned(*way)) continue;
      // In a left-recursive root, each alternative can come before a round that is banned. It leaves no rival there.
      if (is_ordered_ && way->mark == BannedPaths::kClear && way->stack == kEmptyStack && !rest_leads_on(way->item)) {
        const Production& passed = grammar_.production(grammar_.production_of(way->item));
        if (!std::exchange(has_passed_one, true) && !holds({passed.first_item + passed.length}, settled({})))
          return false;
        continue;
      }
      Places all = forks ? *rival_sets_[rivals] : Places();
      for (auto earlier = ways.begin(); forks && earlier != way; ++earlier) {
        if (is_preferred(*earlier, *way)) all.push_back({earlier->item, earlier->stack, BannedPaths::kClear});
      }
      if (!holds(*way, forks ? settled(std::move(all)) : rivals)) return false;
    }
    return true;
  }

  /// Of two ways in their order. In a left-recursive rule, precedence may close the loop, and binary operators come
  /// before suffixes.
  bool is_preferred(const Place& earlier, const Place& later) const {
    if (earlier.item == kNone) return true;
    const ProductionId id = grammar_.production_of(earlier.item);
    if (earlier.item != entrance_of(grammar_, id)) return true;
    if (!may_take(Walker::Rival, id)) return false;
    if (grammar_.symbol(owner_of(earlier.item)).is_helper() || !is_round(grammar_, id)) return true;
    const auto is_binary = [&](ItemId item) {
      return grammar_.rhs(grammar_.production_of(item)).back() == owner_of(item);
    };
    return later.item != kNone && later.stack == earlier.stack && is_binary(earlier.item) == is_binary(later.item);
  }

  /// Whether each banned derivation that goes on from here has an heir among the rivals.
  bool holds(const Place& place, Rivals rivals) {
    if (!may_be_banned(place)) return true;
    // Such a rival can do all that the subject does from here on.
    const Place twin{place.item, place.stack, BannedPaths::kClear};
    if (place.mark == BannedPaths::kBanned && std::ranges::binary_search(*rival_sets_[rivals], twin)) return true;
    const std::pair claim(place, rivals);
    if (place.item == kNone || failed_.contains(claim) || depth_ == kLongestWalk ||
        !budget_.spend(kStepsPerWalkedPlace))
      return false;
    if (!assumed_.insert(claim).second) return true;
    const size_t earlier_assumptions = assumptions_.size();
    assumptions_.push_back(claim);
    ++depth_;
    const bool has_held = holds_after_move(place, rivals);
    --depth_;
    if (has_held) return true;
    for (; assumptions_.size() > earlier_assumptions; assumptions_.pop_back()) assumed_.erase(assumptions_.back());
    failed_.insert(claim);
    return false;
  }

  bool holds_after_move(const Place& place, Rivals rivals) {
    const SymbolId next = grammar_.after_dot(place.item);
    if (next == kNone) return all_hold(ways_on(Walker::Subject, place), rivals, is_ordered_);
    const bool is_banned = place.mark == BannedPaths::kBanned;
    const bool is_on_the_way = on_the_way_.contains(next) && !(is_banned && is_ordered_);
    if (!is_on_the_way && !banned_.goes_into(place.mark, next)) {
      const Place past = go(Walker::Subject, place, place.item + 1, place.stack);
      if (holds(past, after(rivals, next))) return true;
      if (grammar_.is_terminal(next) || !is_worth_a_look(place, past, rivals)) return false;
    }
    const Symbol& symbol = grammar_.symbol(next);
    if (!symbol.is_helper() && calls_on(place.stack, next) > 0) return false;
    const bool forks = is_ordered_ && (is_on_the_way || symbol.kind == Symbol::Kind::Optional);
    return all_hold(ways_into(Walker::Subject, place, next, pushed(place)), rivals, forks);
  }

  /// Whether all can be empty from here to where a path can start, or to the end of the production.
  bool is_last_before_path(uint32_t item) const {
    while (!is_path_at(item) && grammar_.after_dot(item) != kNone && is_nullable(grammar_.after_dot(item))) ++item;
    return is_path_at(item) || grammar_.after_dot(item) == kNone;
  }

  /// Whether to look into a symbol that could not be stepped over. That is of no use if even its shortest sentence has
  /// no heir, unless an heir can begin inside it: as in `x+` where `x` ends in a loop.
  bool is_worth_a_look(const Place& before, const Place& past, Rivals rivals) {
    if (is_ordered_ && before.mark != BannedPaths::kBanned && is_last_before_path(past.item)) return true;
    const SymbolId symbol = grammar_.after_dot(before.item);
    return facts_.shortest().length(symbol) <= kLongestTrialSentence && holds(past, after_shortest(rivals, symbol));
  }

  const Grammar& grammar_;
  const Facts& facts_;
  const Graph& uses_;
  std::span<const ItemPath> paths_;
  BannedPaths banned_;
  bool is_ordered_;
  StepBudget& budget_;

  /// The helpers and narrowed rules in which a path can start. The subject must look into them.
  std::set<SymbolId> on_the_way_;
  std::map<ItemId, bool> leads_on_;
  std::map<SymbolId, std::vector<ProductionId>> rounds_;
  std::map<SymbolId, std::vector<bool>> starters_;
  std::vector<Frame> frames_{Frame()};
  std::map<Frame, uint32_t> stack_ids_;
  std::map<Places, Rivals> rival_ids_;
  std::vector<const Places*> rival_sets_;
  std::map<std::pair<Rivals, uint32_t>, Rivals> moves_;

  /// What holds if all that is under way holds; and the same in the order of the walk.
  std::set<std::pair<Place, Rivals>> assumed_;
  std::vector<std::pair<Place, Rivals>> assumptions_;
  std::set<std::pair<Place, Rivals>> failed_;
  size_t depth_ = 0;
};

}  // namespace

bool is_round(const Grammar& grammar, ProductionId production) {
  return !grammar.rhs(production).empty() && grammar.rhs(production).front() == grammar.production(production).lhs;
}

ItemId entrance_of(const Grammar& grammar, ProductionId production) {
  return grammar.production(production).first_item + (is_round(grammar, production) ? 1 : 0);
}

Heirs best_heirs(const Language& language) {
  return language.syntax().conventions.first_reading_wins && language.tool().parser() == ParserKind::Antlr
             ? Heirs::Preferred
             : Heirs::Any;
}

std::optional<std::vector<SymbolId>> prove_redundant(const EditContext& context, std::span<const ItemPath> banned,
                                                     Heirs heirs, std::span<const SymbolId> may_narrow,
                                                     StepBudget& budget) {
  std::optional<std::vector<SymbolId>> narrowed;
  budget.lend(kMostStepsPerProof,
              [&](StepBudget& share) { narrowed = RedundancyProver(context, banned, heirs, share).prove(may_narrow); });
  return narrowed;
}

}  // namespace earley::editing
