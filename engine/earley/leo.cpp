// Leo's completer: the part of Chart that makes right recursion linear, and gives the forest back what it skipped.
//
// Take L → a L | a, on `a a a a`. The fourth `a` finishes an L that began at 3. That finishes the L that began at 2,
// which finishes those at 1 and at 0. Each token pays for the whole chain again, so the parse is quadratic.
//
// But in set 3 exactly one item waits for L, and the L finishes it: L → a • L from 2. No other outcome is possible, so
// we note it once, as a *link* of set 3. Its parent is the link of set 2, and so on:
//
//     set 3: L finishes L → a L from 2      top: L → a L from 0
//     set 2: L finishes L → a L from 1      top: L → a L from 0
//     set 1: L finishes L → a L from 0      top: L → a L from 0
//
// Each link knows the top of its chain, so the parser jumps there in one step. The nodes between are made after the
// parse, and only for the chains that the root reaches.
#include "engine/earley/chart.h"

namespace earley::inline parsing {
namespace {

constexpr uint64_t kStepsPerLink = 3;

uint64_t signature_of(ConstBits terminals) {
  uint64_t signature = 0;
  for (const uint64_t word : terminals) signature |= word;
  return signature;
}

}  // namespace

bool Chart::jump(const Arrival& arrival) {
  if (!arrival.child.is_node()) return false;
  const uint32_t index = link_for(arrival.from, arrival.symbol);
  const LeoLink& link = links_[index];
  if (link.item == kNone || (link.barred & next_signature_) != 0) return false;
  budget_->charge(1);
  if (can_go_on(tables_->items[link.top_item])) {
    has_jumped_ = true;
    finish(link.top_item, link.top_origin, {kLeoPacking, Child::of_node(index), arrival.child, kNone});
  }
  return true;
}

uint32_t Chart::known_link(SetId set, SymbolId symbol) const {
  uint32_t index = sets_[set].links;
  while (index != kNone && links_[index].symbol != symbol) index = links_[index].next_in_set;
  return index;
}

/// Makes the missing links upwards, then tells each where its chain ends on the way back.
uint32_t Chart::link_for(SetId set, SymbolId symbol) {
  uint32_t above = known_link(set, symbol);
  new_links_.clear();
  while (above == kNone) {
    const uint32_t index = add_link(set, symbol);
    if (links_[index].item == kNone) {
      above = index;
      break;
    }
    new_links_.push_back(index);
    set = links_[index].origin;
    symbol = tables_->items[links_[index].item].lhs;
    if (tables_->has_leo_links[symbol] == 0) break;
    above = known_link(set, symbol);
  }
  for (auto index = new_links_.rbegin(); index != new_links_.rend(); ++index) {
    if (above != kNone && links_[above].item != kNone) {
      LeoLink& link = links_[*index];
      link.parent = above;
      link.top_item = links_[above].top_item;
      link.top_origin = links_[above].top_origin;
      link.barred |= links_[above].barred;
    }
    above = *index;
  }
  return above;
}

/// A link whose `item` stays kNone remembers that there is none.
uint32_t Chart::add_link(SetId set, SymbolId symbol) {
  budget_->charge(kStepsPerLink);
  const uint32_t index = links_.add({.symbol = symbol, .next_in_set = sets_[set].links});
  sets_[set].links = index;
  LeoLink link = links_[index];
  if (!find_only_waiter(set, link) || !pass_empty_tail(link)) return index;
  // An item that was only predicted has no node yet for the empty symbols before its dot.
  if (link.origin == set && tables_->items[link.item].dot > 1) {
    link.left = empties_.before_dot(link.item - 1, sets_[set].context);
    if (link.left.is_none()) return index;
  }
  links_[index] = link;
  return index;
}

/// Whether exactly one item of the set waits for the link's symbol. It notes that item in the link.
bool Chart::find_only_waiter(SetId set, LeoLink& link) {
  size_t waiting = 0;
  for (const Entry& entry : entries_near(set, link.symbol)) {
    if (entry.next != link.symbol) continue;
    if (++waiting > 1) return false;
    link.item = entry.item + 1;
    link.origin = entry.origin;
    link.left = entry.node;
  }
  // The items that start in this set are not stored. They follow from the rules that it predicts.
  const ConstBits predicted = awaited(set);
  for (const Starter& starter : tables_->starters_of(link.symbol)) {
    if (!has_bit(predicted, starter.lhs)) continue;
    if (++waiting > 1) return false;
    link.item = starter.item;
    link.origin = set;
  }
  return waiting == 1;
}

/// Whether all that follows the symbol in the link's item can be empty. It notes the tokens before which the item
/// need not end there, or may not.
bool Chart::pass_empty_tail(LeoLink& link) const {
  link.top_origin = link.origin;
  for (link.top_item = link.item; tables_->items[link.top_item].next != kNone; ++link.top_item) {
    const SymbolId tail = tables_->items[link.top_item].next;
    if (tail == kAccept || !tables_->nullable[tail]) return false;
    link.barred |= signature_of(tables_->look_ahead[tail]) | sensitive_signature_;
  }
  const Grammar& grammar = *tables_->grammar;
  if (const uint32_t veto = grammar.production(grammar.production_of(link.item)).veto; veto != kNone) {
    for (const SymbolId terminal : grammar.vetoes[veto]) link.barred |= uint64_t{1} << (terminal % 64);
  }
  return true;
}

void Chart::restore_skipped(std::span<const NodeId> roots) {
  if (!has_jumped_) return;
  std::vector<bool> seen;
  std::vector<NodeId> pending(roots.begin(), roots.end());
  while (!pending.empty() && !budget_->exhausted()) {
    const NodeId node = pending.back();
    pending.pop_back();
    if (seen.size() <= node) seen.resize(forest_->packings.size());
    if (seen[node]) continue;
    seen[node] = true;
    restore_chains(node);
    for (NodeId at = node; at != kNone; at = forest_->packings[at].next) {
      for (const Child child : {forest_->packings[at].left, forest_->packings[at].right}) {
        if (child.is_node() && (seen.size() <= child.node() || !seen[child.node()])) pending.push_back(child.node());
      }
    }
  }
}

/// Replaces the node's Leo packings by their chains, which merge where they meet so that each span keeps one node.
void Chart::restore_chains(NodeId top) {
  Arena<Packing>& packings = forest_->packings;
  jumps_.clear();
  for (NodeId at = top; at != kNone; at = packings[at].next) {
    if (packings[at].item != kLeoPacking) continue;
    jumps_.push_back(packings[at]);
    links_[packings[at].left.node()].restored_top = top;
    links_[packings[at].left.node()].restored_node = packings[at].right.node();
  }
  if (jumps_.empty()) return;

  restored_.clear();
  for (const Packing& jumped : jumps_) {
    Child child = jumped.right;
    for (uint32_t index = jumped.left.node();; index = links_[index].parent) {
      const Packing packing = finished_packing(links_[index], child);
      if (links_[index].parent == kNone) {
        restored_.push_back(packing);
        break;
      }
      LeoLink& parent = links_[links_[index].parent];
      if (parent.restored_top == top) {
        forest_->add_packing(parent.restored_node, packing);
        break;
      }
      parent.restored_top = top;
      parent.restored_node = packings.add(packing);
      child = Child::of_node(parent.restored_node);
    }
  }
  // A chain has no cyclic rule, so its packing may come first.
  for (NodeId at = top; at != kNone; at = packings[at].next) {
    if (packings[at].item != kLeoPacking) restored_.push_back(packings[at]);
  }
  packings[top] = restored_.front();
  for (const Packing& packing : std::span(restored_).subspan(1)) forest_->add_packing(top, packing);
}

Packing Chart::finished_packing(const LeoLink& link, Child child) {
  Packing packing{link.item, link.left, child, kNone};
  while (tables_->items[packing.item].next != kNone) {
    const Child left = forest_->prefix(packing.item, packing.left, packing.right);
    packing = {packing.item + 1, left, empties_.of(tables_->items[packing.item].next, EmptyForest::kPlain), kNone};
  }
  budget_->charge(1 + packing.item - link.item);
  return packing;
}

}  // namespace earley::inline parsing
