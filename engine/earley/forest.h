// A binarised shared packed parse forest.
//
// A node is a chain of packings, one for each way to derive it, and has the id of the first. A packing covers a
// production up to a dot: `right` is the last symbol before the dot, and `left` all before that. `left` is nothing, or
// the first symbol itself, or a prefix node. A node whose dots are at the end is a symbol node.
//
// Following first packings always ends, even where the forest has cycles. Nodes for empty text are shared between
// positions, so a node has no span of its own. Only the nodes that the root reaches are meaningful.
#pragma once

#include <cassert>
#include <optional>
#include <string>

#include "engine/earley/arena.h"
#include "engine/lexer/input.h"

namespace earley::inline parsing {

using NodeId = Id<struct NodeNumber>;

/// Nothing, a token or a node.
class Child {
 public:
  Child() = default;
  static Child of_node(NodeId node) { return Child(node); }
  static Child of_token(uint32_t index) { return Child(index | kTokenBit); }

  bool is_none() const { return value_ == kNone; }
  bool is_node() const { return value_ < kTokenBit; }
  bool is_token() const { return !is_node() && !is_none(); }
  NodeId node() const {
    assert(is_node());
    return value_;
  }
  /// An index into Forest::tokens.
  uint32_t token() const {
    assert(is_token());
    return value_ & ~kTokenBit;
  }
  bool operator==(const Child&) const = default;

 private:
  static constexpr uint32_t kTokenBit = uint32_t{1} << 31;
  explicit Child(uint32_t value) : value_(value) {}

  uint32_t value_ = kNone;
};

struct Packing {
  ItemId item;
  Child left;
  Child right;
  /// The node's next packing, or kNone.
  NodeId next;
};

/// What is known of all the trees of a sentence, where a forest holds only some of them or none.
struct Omission {
  /// Digits, or "unknown".
  std::string count = "unknown";
  /// Of the productions that they may use: one with the gravest caveat, or kNone.
  ProductionId caveat = kNone;
};

struct Forest {
  /// The grammar that was parsed with. Under precedence it has copies of symbols and productions: see their `written`.
  const Grammar* grammar = nullptr;
  /// kNone where it holds no tree.
  NodeId root = kNone;
  Arena<Packing> packings;
  /// From a TokenStream: its tokens, then one for the end of the input. From a Scanner: all that it found.
  std::vector<Token> tokens;
  /// From a Scanner, by token: the offset that it was found after.
  std::vector<uint32_t> token_origins;
  bool is_stream = false;
  /// False only if there is at most one tree.
  bool may_fork = false;
  /// Only a parse that asks for less than the whole forest sets it. See ParseOptions::Wanted.
  std::optional<Omission> omission;

  /// Whether the text was accepted.
  bool is_sentence() const { return root != kNone || omission.has_value(); }

  ProductionId production(NodeId packing) const { return grammar->production_of(packings[packing].item); }
  SymbolId symbol(NodeId node) const { return grammar->production(production(node)).lhs; }
  bool is_prefix(NodeId node) const { return grammar->after_dot(packings[node].item) != kNone; }
  bool forks(NodeId node) const { return packings[node].next != kNone; }

  /// In the order of the grammar's alternatives, which is the order that users see.
  std::vector<NodeId> packings_of(NodeId node) const;

  // For the parser.
  Child add_node(ItemId item, Child left, Child right) {
    return Child::of_node(packings.add({item, left, right, kNone}));
  }
  /// What stands for the symbols before the dot of an unfinished item. One symbol stands for itself.
  Child prefix(ItemId item, Child left, Child right) { return left.is_none() ? right : add_node(item, left, right); }
  void add_packing(NodeId node, Packing packing) {
    assert(node < packings.size());
    packing.next = packings[node].next;
    const NodeId added = packings.add(packing);
    packings[node].next = added;
    may_fork = true;
  }
};

/// The nodes that the root reaches, children before parents but for the edges that close a cycle.
struct ForestOrder {
  std::vector<NodeId> nodes;
  bool has_cycle = false;
};

ForestOrder bottom_up(const Forest& forest);

}  // namespace earley::inline parsing
