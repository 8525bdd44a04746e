#include "engine/ambiguity/flaws/identity.h"

#include <algorithm>
#include <map>

#include "engine/analysis/causes/undeclared_operator.h"

namespace earley::inline ambiguity {

namespace {

// They keep hashes of different meanings apart.
enum HashKind : uint8_t {
  kCycleHash = 1,
  kOperatorHash,
  kCrossingHash,
  kChoiceHash,
  kPhraseHash,
  kKeywordHash,
  kEmptyHash
};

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

uint64_t FlawIdentifier::hash_of_choice(const TreePair& trees, const Parting& parting) {
  const bool divides = trees[0].nodes[parting.nodes[0]].production == trees[1].nodes[parting.nodes[1]].production;
  return stable_hash({kChoiceHash, hash_of_pair(trees, parting.nodes),
                      divides ? moving_parts(trees, parting.nodes) : hash_of_pair(trees, parting.heads)});
}

uint64_t FlawIdentifier::hash_of_crossing(const TreePair& trees, const Parting::Crossing& crossing) {
  return stable_hash({kCrossingHash, hash_of(trees[crossing.side].nodes[crossing.node])});
}

uint64_t FlawIdentifier::hash_of_keywords_place(const TreePair& trees, KeywordAsName keyword) {
  const auto above = [&](size_t side, bool spans_more) -> const TreeNode& {
    const std::vector<TreeNode>& nodes = trees[side].nodes;
    const auto is_keyword = [&](const TreeNode& node) {
      return node.is_token() && node.span == Span{keyword.token, keyword.token + 1};
    };
    uint32_t index = std::ranges::find_if(nodes, is_keyword)->parent;
    while (spans_more && index != 0 && nodes[index].span.size() == 1) index = nodes[index].parent;
    return nodes[index];
  };
  return stable_hash({kKeywordHash, stable_hash(grammar_.symbol(above(keyword.side, true).symbol).name),
                      stable_hash(grammar_.symbol(above(1 - keyword.side, false).symbol).name)});
}

FlawIdentity FlawIdentifier::identify(const TreePair& trees, std::span<const SymbolId> tokens) {
  if (const auto cycle = hash_of_cycle(trees)) return {*cycle, *cycle};
  const Parting parting = find_parting(grammar_, trees);
  if (const auto keyword = keywords_.read_as_name(trees, parting.nodes)) {
    const uint64_t id = stable_hash(
        {hash_of_keywords_place(trees, *keyword), stable_hash(grammar_.symbol(tokens[keyword->token]).name)});
    return {id, id, keyword};
  }
  const TreeNode& parted = trees[0].nodes[parting.nodes[0]];
  const bool is_in_any_list = grammar_.symbol(parted.symbol).kind == Symbol::Kind::Repetition;
  const uint64_t core = parting.crossing ? hash_of_crossing(trees, *parting.crossing) : hash_of_choice(trees, parting);
  const std::optional<FirstDifference> first = find_first_difference(grammar_, trees);
  if (!first) return {is_in_any_list ? core : hash_of_choice(trees, parting), core};
  const uint64_t phrase = hash_of(trees[first->side].nodes[first->phrase]);
  const uint64_t rival = first->rival == kNone ? 0 : hash_of(trees[1 - first->side].nodes[first->rival]);
  // `a < b` against `a<b>` is one flaw in a statement, and another in an expression.
  const uint64_t rule = is_in_any_list || first->is_open_ended ? 0 : stable_hash(grammar_.symbol(parted.symbol).name);
  return {stable_hash({kPhraseHash, std::min(phrase, rival), std::max(phrase, rival), rule}), core};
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
  if (flaw.keyword) return {hash_of_keywords_place(flaw.trees, *flaw.keyword)};
  std::vector<uint64_t> kin;
  if (flaw.cause.kind == Cause::Kind::Precedence || flaw.cause.kind == Cause::Kind::Associativity) {
    for (const Competitor& competitor : flaw.cause.competitors)
      kin.push_back(tagged(kOperatorHash, competitor.production));
  }
  if (const auto first = find_first_difference(grammar_, flaw.trees); first && first->is_open_ended)
    kin.push_back(tagged(kOperatorHash, flaw.trees[first->side].nodes[first->phrase].production));
  const Parting parting = find_parting(grammar_, flaw.trees);
  if (parting.crossing) kin.push_back(hash_of_crossing(flaw.trees, *parting.crossing));
  // What two neighbours can both take is one matter. The rounds of a list are not.
  const TreeNode& parted = flaw.trees[0].nodes[parting.nodes[0]];
  if (parted.production == flaw.trees[1].nodes[parting.nodes[1]].production &&
      grammar_.symbol(parted.symbol).kind != Symbol::Kind::Repetition)
    kin.push_back(hash_of_choice(flaw.trees, parting));
  if (const ProductionId empty = surplus_empty_alternative(flaw.trees); empty != kNone)
    kin.push_back(tagged(kEmptyHash, empty));
  return kin;
}

}  // namespace earley::inline ambiguity
