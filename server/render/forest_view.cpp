#include "server/render/forest_view.h"

#include <algorithm>
#include <deque>
#include <map>
#include <tuple>
#include <utility>

#include "engine/earley/ambiguous_spans.h"
#include "engine/earley/node_spans.h"
#include "engine/frontend/wording.h"
#include "engine/text/display.h"

namespace earley::inline render {
namespace {

/// Forest nodes that may be visited for each edge of the limit. Most are prefixes and helpers, which make no edge.
constexpr size_t kVisitsPerForestEdge = 64;
/// The ambiguous places that a cut forest keeps.
constexpr size_t kKeptForestPlaces = 4;

using ForestPath = std::vector<NodeId>;

class ForestViewer {
 public:
  ForestViewer(const Forest& forest, ForestLimits limits)
      : forest_(forest), grammar_(*forest.grammar), limits_(limits), spans_(forest) {}

  ForestView view() && {
    start_afresh();
    open_from(0, limits_.edges);
    if (has_truncated_node()) keep_ambiguous_places();
    view_.truncated = has_truncated_node();
    return std::move(view_);
  }

 private:
  void start_afresh() {
    view_ = {};
    sources_.clear();
    ids_.clear();
    edges_ = 0;
    node_for(Child::of_node(forest_.root), 0);
  }

  bool has_truncated_node() const { return std::ranges::any_of(view_.nodes, &ForestViewNode::truncated); }

  /// Half of the room goes to the places: to what is in them, and to the way up from each.
  void keep_ambiguous_places() {
    const std::vector<ForestPath> paths = paths_to_ambiguous_spans(forest_, kKeptForestPlaces);
    const auto is_shown = [&](const ForestPath& path) {
      const uint32_t id = id_of(path.back());
      return id != kNone && view_.nodes[id].is_ambiguous();
    };
    if (std::ranges::all_of(paths, is_shown)) return;
    start_afresh();
    for (const ForestPath& path : paths) open_upwards(path, limits_.edges / 2 / paths.size());
    open_from(0, limits_.edges - std::min(edges_, limits_.edges));
    for (const ForestPath& path : paths) bridge_gaps(path);
  }

  void open_upwards(std::span<const NodeId> path, size_t edges) {
    // An empty node gets its place from the node above it.
    while (path.size() > 1 && !spans_.of(Child::of_node(path.back()))) path = path.first(path.size() - 1);
    const uint32_t first_new = view_.nodes.size();
    const uint32_t place = node_for(Child::of_node(path.back()), 0);
    allow(edges / 4);
    open(place);
    open_from(first_new, edges / 4);
    allow(edges / 2);
    for (auto above = path.rbegin(); above != path.rend() && has_room(); ++above) {
      open(node_for(Child::of_node(*above), 0));
    }
  }

  void bridge_gaps(const ForestPath& path) {
    uint32_t above = 0;
    for (const NodeId node : std::span(path).subspan(1)) {
      const uint32_t id = id_of(node);
      if (id == kNone) continue;
      ForestViewNode& parent = view_.nodes[std::exchange(above, id)];
      const auto has_it = [&](const ForestFamily& family) { return std::ranges::count(family.children, id) > 0; };
      if (std::ranges::none_of(parent.families, has_it) && std::ranges::count(parent.below, id) == 0) {
        parent.below.push_back(id);
      }
    }
  }

  /// Breadth first.
  void open_from(uint32_t first, size_t edges) {
    allow(edges);
    for (uint32_t id = first; id < view_.nodes.size(); ++id) open(id);
  }

  void open(uint32_t id) {
    if (!view_.nodes[id].is_token && view_.nodes[id].families.empty()) add_families(id);
  }

  void allow(size_t edges) {
    most_children_ = edges;
    most_edges_ = edges_ + edges;
    most_visits_ = visits_ + edges * kVisitsPerForestEdge;
  }

  /// kNone for a node that is not shown, or is empty.
  uint32_t id_of(NodeId node) {
    const auto found = spans_.of(Child::of_node(node)) ? ids_.find({false, node, 0}) : ids_.end();
    return found == ids_.end() ? kNone : found->second;
  }

  /// Empty nodes are shared between places, so each is shown once for each `offset` that it stands at.
  uint32_t node_for(Child child, uint32_t offset) {
    const std::optional<Span> span = spans_.of(child);
    const auto key =
        std::tuple(child.is_token(), child.is_token() ? child.token() : uint32_t{child.node()}, span ? 0 : offset);
    const auto [entry, is_new] = ids_.try_emplace(key, view_.nodes.size());
    if (is_new) {
      const SymbolId symbol = child.is_token() ? forest_.tokens[child.token()].terminal : forest_.symbol(child.node());
      view_.nodes.push_back({grammar_.symbol(symbol).written, span.value_or(Span{offset, offset}), child.is_token()});
      sources_.push_back(child);
    }
    return entry->second;
  }

  /// A node's packings in the order of its alternatives, through those that only link copies of its rule.
  std::vector<NodeId> packings_of(NodeId node) const {
    std::vector<NodeId> packings;
    for (std::vector<NodeId> pending{node}; !pending.empty();) {
      NodeId at = pending.back();
      for (pending.pop_back(); at != kNone; at = forest_.packings[at].next) {
        if (written_production(at) == kNone) {
          pending.push_back(forest_.packings[at].right.node());
        } else {
          packings.push_back(at);
        }
      }
    }
    std::ranges::stable_sort(packings, {}, [&](NodeId packing) { return written_production(packing); });
    return packings;
  }

  ProductionId written_production(NodeId packing) const {
    return grammar_.production(forest_.production(packing)).written;
  }

  bool has_room() const { return edges_ < most_edges_ && visits_ < most_visits_; }

  /// Each packing gets its turn, so that one with endless families leaves room for the others.
  void add_families(uint32_t id) {
    struct Turn {
      NodeId packing;
      /// The packing taken at each fork on the way, like the wheels of an odometer.
      std::vector<NodeId> choices;
    };
    std::deque<Turn> turns;
    if (has_room()) {
      for (const NodeId packing : packings_of(sources_[id].node())) turns.push_back({packing});
    }
    std::map<std::pair<ProductionId, std::vector<uint32_t>>, uint32_t> ways;
    for (size_t count = 0; !turns.empty() && count < limits_.families && has_room(); ++count) {
      auto children = children_of(turns.front().packing, turns.front().choices, view_.nodes[id].span.begin);
      if (!children) break;
      Turn turn = std::move(turns.front());
      turns.pop_front();
      ++ways[{written_production(turn.packing), std::move(*children)}];
      while (!turn.choices.empty() && !forest_.forks(turn.choices.back())) turn.choices.pop_back();
      if (turn.choices.empty()) continue;
      turn.choices.back() = forest_.packings[turn.choices.back()].next;
      turns.push_back(std::move(turn));
    }
    view_.nodes[id].truncated = ways.empty() || !turns.empty();
    for (const auto& [family, count] : ways) view_.nodes[id].families.push_back({family.first, family.second, count});
  }

  /// Follows `choices` through prefixes and helpers, and extends them with first packings. Nothing if the family is too
  /// large.
  std::optional<std::vector<uint32_t>> children_of(NodeId packing, std::vector<NodeId>& choices, uint32_t offset) {
    std::vector<std::pair<Child, uint32_t>> placed;
    std::vector<Child> pending{forest_.packings[packing].right, forest_.packings[packing].left};
    size_t forks = 0;
    for (; !pending.empty(); ++visits_) {
      if (!has_room() || placed.size() > most_children_) return std::nullopt;
      const Child child = pending.back();
      pending.pop_back();
      if (child.is_none()) continue;
      if (child.is_token() || is_rule(child.node())) {
        placed.emplace_back(child, offset);
        offset = spans_.of(child).value_or(Span{offset, offset}).end;
        continue;
      }
      NodeId taken = child.node();
      if (forest_.forks(taken)) {
        if (forks == choices.size()) choices.push_back(taken);
        taken = choices[forks++];
      }
      pending.push_back(forest_.packings[taken].right);
      pending.push_back(forest_.packings[taken].left);
    }
    std::vector<uint32_t> children;
    for (const auto& [child, place] : placed) children.push_back(node_for(child, place));
    edges_ += children.size() + 1;
    return children;
  }

  bool is_rule(NodeId node) const {
    return !forest_.is_prefix(node) && !grammar_.symbol(forest_.symbol(node)).is_helper();
  }

  const Forest& forest_;
  const Grammar& grammar_;
  ForestLimits limits_;
  NodeSpans spans_;
  ForestView view_;
  /// By node of the view.
  std::vector<Child> sources_;
  std::map<std::tuple<bool, uint32_t, uint32_t>, uint32_t> ids_;
  size_t edges_ = 0;
  size_t visits_ = 0;
  size_t most_children_ = 0;
  size_t most_edges_ = 0;
  size_t most_visits_ = 0;
};

}  // namespace

ForestView view_of(const Forest& forest, ForestLimits limits) { return ForestViewer(forest, limits).view(); }

ViewNode as_view_node(const Grammar& grammar, const ForestViewNode& node, std::string_view text) {
  const std::string& name = grammar.symbol(node.symbol).name;
  if (node.is_token) return {ViewNode::Kind::Token, false, name, std::string(node.span.in(text))};
  return {ViewNode::Kind::Rule, node.is_ambiguous(), name, node.truncated ? "…" : node.span.empty() ? "ε" : ""};
}

std::string describe_family(const Language& language, const ForestFamily& family) {
  return alternative_spelling(language.syntax(), language.grammar(), family.production) +
         (family.ways > 1 ? ", in " + counted(family.ways, "way") : "");
}

}  // namespace earley::inline render
