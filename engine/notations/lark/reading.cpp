#include "engine/notations/lark/reading.h"

#include <algorithm>
#include <map>
#include <unordered_map>
#include <unordered_set>

#include "engine/base/step_budget.h"
#include "engine/frontend/move_trees.h"

namespace earley::lark {

// Of the ways to derive a node, Lark takes one that is not an empty alternative, then the greatest sum of priorities,
// then the earliest alternative. That leaves ties, such as the two ways to divide `1 + 2 + 3` under `e: e "+" e`. There
// it takes the way that its parser came upon first. No rule says which that is, so we run a plain Earley parser that
// works through its items in Lark's order.
namespace {

constexpr uint64_t kMaxReadingSteps = 30'000'000;

class OrderedEarley {
 public:
  OrderedEarley(const LoadedGrammar& loaded, const Grammar& grammar, const Forest& forest)
      : loaded_(loaded), grammar_(grammar), forest_(forest), predictions_(grammar.symbol_count()) {
    for (uint32_t token = 0; token < forest.tokens.size(); ++token) {
      tokens_after_[forest.is_stream ? token : forest.token_origins[token]].push_back(token);
    }
  }

  /// The root, or kNone.
  uint32_t parse(SymbolId start) {
    for (const ItemId item : predictions_of(start)) add({item, 0, kNone}, columns_[0]);
    for (auto& [position, column] : columns_) {
      take_arrivals(column);
      complete(position, column);
      if (budget_.exhausted()) break;
      if (can_end_at(position) && column.nodes.contains(key(grammar_.item_count() + start, 0))) {
        return column.nodes[key(grammar_.item_count() + start, 0)];
      }
      scan(position, column);
    }
    return kNone;
  }

  /// Picks the tree below `root`. Returns false if it has a cycle.
  bool pick(uint32_t root, std::vector<ProductionId>& preorder, std::vector<Token>& tokens) {
    if (!rank_from(root)) return false;
    for (std::vector<Part> pending{{root}}; !pending.empty();) {
      const Part part = pending.back();
      pending.pop_back();
      if (part.token != kNone) {
        preorder.emplace_back(kNone);
        tokens.push_back(forest_.tokens[part.token]);
      } else if (part.node != kNone) {
        const Way& best = nodes_[part.node].ways.front();
        if (nodes_[part.node].is_symbol) preorder.push_back(best.production);
        was_by_priority_ = was_by_priority_ || std::ranges::any_of(nodes_[part.node].ways, [&](const Way& way) {
                             return way.priority != best.priority;
                           });
        pending.push_back(best.right);
        pending.push_back({best.left});
      }
    }
    return true;
  }

  bool was_by_priority() const { return was_by_priority_; }

 private:
  struct Item {
    ItemId item;
    uint32_t origin;
    uint32_t node;
  };
  struct Part {
    uint32_t node = kNone;
    uint32_t token = kNone;

    bool operator==(const Part&) const = default;
  };
  struct Way {
    ProductionId production;
    uint32_t left;
    Part right;
    int64_t priority = 0;
  };
  struct Node {
    bool is_symbol;
    std::vector<Way> ways;
  };
  struct Arrival {
    Item item;
    uint32_t token;
  };
  struct Column {
    std::vector<Arrival> arrivals;
    /// Those that wait for a token, and the others.
    std::vector<Item> scanning;
    std::vector<Item> items;
    std::unordered_set<uint64_t> known;
    std::unordered_map<uint64_t, uint32_t> nodes;
  };

  static uint64_t key(uint32_t what, uint32_t origin) { return uint64_t{what} << 32 | origin; }
  SymbolId lhs_of(ItemId item) const { return grammar_.production(grammar_.production_of(item)).lhs; }

  bool can_end_at(uint32_t position) {
    return std::ranges::any_of(tokens_after_[position],
                               [&](uint32_t token) { return forest_.tokens[token].terminal == kEndOfInput; });
  }

  /// The rule's productions, then those of the rules that they start with, breadth first.
  const std::vector<ItemId>& predictions_of(SymbolId symbol) {
    std::vector<ItemId>& items = predictions_[symbol];
    if (!items.empty()) return items;
    std::vector<SymbolId> rules{symbol};
    for (size_t next = 0; next < rules.size(); ++next) {
      for (const ProductionId id : grammar_.productions_of(rules[next])) {
        const SymbolId first = grammar_.after_dot(items.emplace_back(grammar_.production(id).first_item));
        if (first != kNone && !grammar_.is_terminal(first) && std::ranges::count(rules, first) == 0)
          rules.push_back(first);
      }
    }
    return items;
  }

  /// Returns whether it is new, and waits for no token.
  bool add(const Item& item, Column& column) {
    budget_.charge(kStepsPerItem);
    if (!column.known.insert(key(item.item, item.origin)).second) return false;
    const SymbolId next = grammar_.after_dot(item.item);
    const bool scans = next != kNone && grammar_.is_terminal(next);
    (scans ? column.scanning : column.items).push_back(item);
    return !scans;
  }

  /// Files a way to derive `item`, and gives that its node.
  Item derived(Item item, uint32_t left, Part right, Column& column) {
    const bool is_symbol = grammar_.after_dot(item.item) == kNone;
    const uint32_t label = is_symbol ? grammar_.item_count() + lhs_of(item.item) : uint32_t{item.item};
    item.node = column.nodes.try_emplace(key(label, item.origin), nodes_.size()).first->second;
    if (item.node == nodes_.size()) nodes_.push_back({is_symbol});
    std::vector<Way>& ways = nodes_[item.node].ways;
    budget_.charge(kStepsPerItem + ways.size());
    if (std::ranges::none_of(ways, [&](const Way& way) { return way.left == left && way.right == right; })) {
      ways.push_back({grammar_.production_of(item.item), left, right});
    }
    return item;
  }

  Item advanced(const Item& item, Part over, Column& column) {
    return derived({item.item + 1, item.origin, kNone}, item.node, over, column);
  }

  void take_arrivals(Column& column) {
    std::ranges::stable_sort(column.arrivals, {},
                             [&](const Arrival& each) { return forest_.tokens[each.token].span.begin; });
    for (const Arrival& arrival : column.arrivals)
      add(advanced(arrival.item, {.token = arrival.token}, column), column);
  }

  void complete(uint32_t position, Column& column) {
    std::unordered_map<SymbolId, uint32_t> empty_nodes;
    std::vector<Item> pending = column.items;
    const auto offer = [&](const Item& item) {
      if (add(item, column)) pending.push_back(item);
    };
    while (!pending.empty() && !budget_.exhausted()) {
      Item item = pending.back();
      pending.pop_back();
      if (const SymbolId next = grammar_.after_dot(item.item); next != kNone) {
        for (const ItemId predicted : predictions_of(next)) offer({predicted, position, kNone});
        if (empty_nodes.contains(next)) offer(advanced(item, {empty_nodes[next]}, column));
        continue;
      }
      if (item.node == kNone) item = derived(item, kNone, {}, column);
      if (item.origin == position) empty_nodes[lhs_of(item.item)] = item.node;
      const std::vector<Item>& waiting = columns_[item.origin].items;
      budget_.charge(waiting.size());
      for (size_t index = 0, count = waiting.size(); index < count; ++index) {
        if (grammar_.after_dot(waiting[index].item) == lhs_of(item.item))
          offer(advanced(waiting[index], {item.node}, column));
      }
    }
  }

  void scan(uint32_t position, const Column& column) {
    const std::vector<uint32_t>& tokens = tokens_after_[position];
    budget_.charge(column.scanning.size() * tokens.size());
    for (const Item& item : column.scanning) {
      for (const uint32_t token : tokens) {
        if (forest_.tokens[token].terminal != grammar_.after_dot(item.item)) continue;
        columns_[forest_.is_stream ? token + 1 : forest_.tokens[token].span.end].arrivals.push_back({item, token});
      }
    }
  }

  int priority_of(SymbolId id) const {
    const Symbol& symbol = grammar_.symbol(id);
    return symbol.is_helper() || symbol.rule == kNone ? 0 : loaded_.syntax().rules[symbol.rule].priority.value_or(0);
  }

  /// A lexer that cuts by itself has used the tokens' priorities already.
  int64_t priority_of(Part part) const {
    if (part.node != kNone) return sums_[part.node];
    return part.token == kNone || forest_.is_stream ? 0 : priority_of(forest_.tokens[part.token].terminal);
  }

  /// Puts the best way of each node first, children before parents. Returns false on a cycle.
  bool rank_from(uint32_t root) {
    enum class Mark : uint8_t { New, Open, Done };
    std::vector<Mark> marks(nodes_.size());
    sums_.resize(nodes_.size());
    for (std::vector pending{root}; !pending.empty();) {
      const uint32_t node = pending.back();
      if (marks[node] != Mark::New) {
        if (std::exchange(marks[node], Mark::Done) == Mark::Open) rank(node);
        pending.pop_back();
        continue;
      }
      marks[node] = Mark::Open;
      for (const Way& way : nodes_[node].ways) {
        for (const uint32_t child : {way.left, way.right.node}) {
          if (child != kNone && marks[child] == Mark::Open) return false;
          if (child != kNone && marks[child] == Mark::New) pending.push_back(child);
        }
      }
    }
    return true;
  }

  void rank(uint32_t node) {
    std::vector<Way>& ways = nodes_[node].ways;
    for (Way& way : ways) {
      const int own = nodes_[node].is_symbol ? priority_of(grammar_.production(way.production).lhs) : 0;
      way.priority = own + priority_of(Part{way.left}) + priority_of(way.right);
    }
    sums_[node] = std::ranges::max(ways, {}, &Way::priority).priority;
    std::ranges::stable_sort(ways, {}, [&](const Way& way) {
      return std::tuple(grammar_.production(way.production).length == 0, -way.priority, way.production);
    });
  }

  static constexpr uint64_t kStepsPerItem = 4;

  const LoadedGrammar& loaded_;
  const Grammar& grammar_;
  const Forest& forest_;
  StepBudget budget_{kMaxReadingSteps};
  /// By position: a token's index in a stream, or else an offset.
  std::unordered_map<uint32_t, std::vector<uint32_t>> tokens_after_;
  std::map<uint32_t, Column> columns_;
  std::vector<std::vector<ItemId>> predictions_;
  std::vector<Node> nodes_;
  std::vector<int64_t> sums_;
  bool was_by_priority_ = false;
};

}  // namespace

std::optional<ToolReading> earley_reading(const LoadedGrammar& loaded, const Expansion& expansion,
                                          const Forest& forest) {
  OrderedEarley parser(loaded, expansion.grammar, forest);
  const uint32_t root = parser.parse(forest.symbol(forest.root));
  std::vector<ProductionId> preorder;
  std::vector<Token> tokens;
  if (root == kNone || !parser.pick(root, preorder, tokens)) return std::nullopt;
  return ToolReading{tree_of_preorder(loaded.grammar(), expansion.grammar, expansion.scripts, preorder, tokens),
                     parser.was_by_priority() ? "priority" : "order"};
}

}  // namespace earley::lark
