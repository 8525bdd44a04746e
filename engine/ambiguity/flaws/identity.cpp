#include "engine/ambiguity/flaws/identity.h"

#include <algorithm>
#include <map>

#include "engine/analysis/causes/undeclared_operator.h"

namespace earley::inline ambiguity {

namespace {

// They keep hashes of different meanings apart.
enum HashKind : uint8_t { kCycleHash = 1, kOperatorHash, kCrossingHash, kChoiceHash, kKeywordHash, kEmptyHash };

/// The first two children that divide the text in different ways.
uint64_t moving_parts(const TreePair& trees, NodePair parted) {
  const std::array children{trees[0].children(parted[0]), trees[1].children(parted[1])};
  std::vector<uint64_t> moving;
  for (size_t index = 0; index < std::min(children[0].size(), children[1].size()); ++index) {
    if (trees[0].nodes[children[0][index]].span.size() != trees[1].nodes[children[1][index]].span.size())
      moving.push_back(index + 1);
  }
  moving.resize(2);
  return stable_hash({moving[0], moving[1]});
}

}  // namespace

uint64_t FlawIdentifier::hash_of(const TreeNode& node) {
  return node.is_token() ? stable_hash(grammar_.symbol(node.symbol).name)
                         : fingerprints_.of_production(node.production);
}

uint64_t FlawIdentifier::hash_of_pair(const TreePair& trees, NodePair nodes) {
  const uint64_t one = hash_of(trees[0].nodes[nodes[0]]);
  const uint64_t other = hash_of(trees[1].nodes[nodes[1]]);
  return stable_hash({std::min(one, other), std::max(one, other)});
}

std::optional<uint64_t> FlawIdentifier::hash_of_cycle(const TreePair& trees) {
  for (const Tree& tree : trees) {
    const TreeNode* const again = repeated_root(tree);
    if (again == nullptr) continue;
    // A sum is the same wherever the cycle is entered.
    uint64_t sum = 0;
    for (uint32_t above = again->parent; above != kNone; above = tree.nodes[above].parent)
      sum += fingerprints_.of_alternative(tree.nodes[above].production);
    return stable_hash({kCycleHash, sum});
  }
  return std::nullopt;
}

FlawIdentity FlawIdentifier::identify(const TreePair& trees, std::span<const SymbolId> tokens) {
  if (const auto cycle = hash_of_cycle(trees)) return {*cycle, *cycle};
  const Parting parting = find_parting(grammar_, trees);
  const uint64_t heads = hash_of_pair(trees, parting.heads);
  if (parting.left_grouping) return {stable_hash({kOperatorHash, heads}), stable_hash({kOperatorHash, heads})};

  const std::optional<KeywordAsName> keyword = keywords_.read_as_name(trees, parting.nodes);
  const uint64_t word = keyword ? stable_hash(grammar_.symbol(tokens[keyword->token]).name) : 0;
  if (const auto& crossing = parting.crossing) {
    const uint64_t core = stable_hash({kCrossingHash, hash_of(trees[crossing->side].nodes[crossing->node]), word});
    const TreeNode& holder = trees[1 - crossing->side].nodes[crossing->holder];
    // One token can be many things, and they are all one flaw.
    const uint64_t start = holder.span.size() > 1 ? hash_of(holder) : 0;
    return {stable_hash({core, keyword ? 0 : start}), core, keyword};
  }
  const bool divides = trees[0].nodes[parting.nodes[0]].production == trees[1].nodes[parting.nodes[1]].production;
  const uint64_t detail = divides ? moving_parts(trees, parting.nodes) : keyword ? 0 : heads;
  const uint64_t id = stable_hash({kChoiceHash, hash_of_pair(trees, parting.nodes), detail, word});
  return {id, id, keyword};
}

/// The one empty alternative that one tree uses more often than the other, or kNone. It can upset every list around it.
ProductionId FlawIdentifier::surplus_empty_alternative(const TreePair& trees) const {
  std::map<ProductionId, int64_t> surplus;
  for (size_t side = 0; side < 2; ++side) {
    for (const TreeNode& node : trees[side].nodes) {
      if (!node.is_token() && !grammar_.symbol(node.symbol).is_helper() && grammar_.rhs(node.production).empty())
        surplus[node.production] += side == 0 ? 1 : -1;
    }
  }
  std::erase_if(surplus, [](const auto& entry) { return entry.second == 0; });
  return surplus.size() == 1 ? surplus.begin()->first : ProductionId(kNone);
}

std::vector<uint64_t> FlawIdentifier::kin_of(const Flaw& flaw) {
  const auto tagged = [&](HashKind kind, ProductionId id) {
    return stable_hash({kind, fingerprints_.of_production(id)});
  };
  if (const auto undeclared = undeclared_operator(grammar_, flaw.trees))
    return {tagged(kOperatorHash, undeclared->production)};
  if (flaw.cause.kind == Cause::Kind::Precedence || flaw.cause.kind == Cause::Kind::Associativity) {
    return {tagged(kOperatorHash, flaw.cause.competitors.front().production),
            tagged(kOperatorHash, flaw.cause.competitors.back().production)};
  }
  const Parting parting = find_parting(grammar_, flaw.trees);
  const uint64_t place = parting.crossing ? hash_of(flaw.trees[parting.crossing->side].nodes[parting.crossing->node])
                                          : hash_of_pair(flaw.trees, parting.nodes);
  if (flaw.keyword) return {stable_hash({kKeywordHash, place})};
  std::vector<uint64_t> kin;
  if (parting.crossing) kin.push_back(stable_hash({kCrossingHash, place}));
  if (const ProductionId empty = surplus_empty_alternative(flaw.trees); empty != kNone)
    kin.push_back(tagged(kEmptyHash, empty));
  return kin;
}

}  // namespace earley::inline ambiguity
