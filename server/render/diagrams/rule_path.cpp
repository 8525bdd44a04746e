#include "server/render/diagrams/rule_path.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

#include "engine/syntax/refinement.h"

namespace earley::inline render {

namespace {

/// Walks the expressions and the tree's nodes in step, the way that lowering made productions of them.
class PathFollower {
 public:
  PathFollower(const Syntax& syntax, const Grammar& grammar, const Tree& tree, std::span<const std::string> words)
      : refinement_(syntax.refinement.get()), grammar_(grammar), nodes_(tree.nodes), words_(words) {}

  std::optional<RulePath> follow(const Rule& rule, uint32_t alternative) && {
    path_.alternative = alternative;
    Children rest = children_of(0);
    for (const Expression& item : rule.alternatives[alternative].items) pass(item, rest);
    return is_lost_ || !rest.empty() ? std::nullopt : std::optional(std::move(path_));
  }

 private:
  /// The children of a node that are still to be passed.
  struct Children {
    uint32_t next;
    uint32_t end;

    bool empty() const { return next >= end; }
  };

  Children children_of(uint32_t node) const { return {node + 1, nodes_[node].end}; }

  /// With `helper_of`, the child must be that expression's helper. kNone where it is not.
  uint32_t take(Children& rest, const Expression* helper_of = nullptr) {
    is_lost_ = is_lost_ || rest.empty() ||
               (helper_of != nullptr && grammar_.symbol(nodes_[rest.next].symbol).expression != helper_of);
    if (is_lost_) return kNone;
    const uint32_t node = rest.next;
    rest.next = nodes_[node].end;
    return node;
  }

  void pass(const Expression& expression, Children& rest) {
    using Kind = Expression::Kind;
    RulePath::Visit& visit = path_.visits[&expression];
    if (const auto* tokens = refinement_ == nullptr ? nullptr : refinement_->meaning_of(expression)) {
      return pass_symbols(tokens->size(), rest, visit);
    }
    switch (expression.kind) {
      case Kind::Sequence:
        for (const Expression& child : expression.children) pass(child, rest);
        break;
      case Kind::Choice: return pass_choice(expression, take(rest, &expression));
      case Kind::Repeat: return pass_repeat(expression, rest, visit);
      case Kind::Difference: return pass(expression.children[0], rest);
      case Kind::Literal:
      case Kind::Regex:
      case Kind::CharacterSet: return pass_symbols(expression.text.empty() ? 0 : 1, rest, visit);
      case Kind::Name:
      case Kind::Any:
      case Kind::Not:
      case Kind::EndOfInput: return pass_symbols(1, rest, visit);
      case Kind::Predicate: break;
    }
  }

  void pass_symbols(size_t count, Children& rest, RulePath::Visit& visit) {
    std::vector<std::string_view> taken;
    for (size_t index = 0; index < count; ++index) {
      const uint32_t node = take(rest);
      if (node == kNone) return;
      const Span span = nodes_[node].span;
      taken.insert(taken.end(), words_.begin() + span.begin, words_.begin() + span.end);
    }
    const std::string_view gap = grammar_.terminals_are_characters ? "" : " ";
    visit.words.push_back(taken.empty() ? "ε" : fmt::format("{}", fmt::join(taken, gap)));
  }

  void pass_choice(const Expression& choice, uint32_t group) {
    if (group == kNone) return;
    Children inner = children_of(group);
    pass(choice.children[nodes_[group].production - grammar_.productions_of(nodes_[group].symbol).first], inner);
  }

  void pass_repeat(const Expression& repeat, Children& rest, RulePath::Visit& visit) {
    const bool is_unbounded = repeat.most == kUnbounded;
    const uint32_t copies = is_unbounded && repeat.least > 0 ? repeat.least - 1 : repeat.least;
    size_t rounds = 0;
    for (; rounds < copies && !is_lost_; ++rounds) pass(repeat.children[0], rest);
    if (repeat.most > repeat.least) {
      const uint32_t helper = take(rest, &repeat);
      if (helper != kNone) rounds += is_unbounded ? pass_list(repeat, helper) : pass_optionals(repeat, helper);
    }
    visit.skips |= rounds == 0;
    visit.repeats |= rounds > 1;
  }

  bool is_first_production(uint32_t node) const {
    return nodes_[node].production == grammar_.productions_of(nodes_[node].symbol).first;
  }

  /// `L → ε | L x` or `L → x | L x`. The first round is the deepest. Returns the rounds.
  size_t pass_list(const Expression& repeat, uint32_t list) {
    uint32_t deepest = list;
    while (!is_first_production(deepest)) ++deepest;
    if (repeat.least > 0) {
      Children first = children_of(deepest);
      pass(repeat.children[0], first);
    }
    for (uint32_t node = deepest; node-- > list;) {
      Children round{nodes_[node + 1].end, nodes_[node].end};
      pass(repeat.children[0], round);
    }
    return deepest - list + (repeat.least > 0 ? 1 : 0);
  }

  /// `O → ε | x O′`. Returns the rounds.
  size_t pass_optionals(const Expression& repeat, uint32_t optional) {
    size_t rounds = 0;
    for (; optional != kNone && !is_first_production(optional); ++rounds) {
      Children round = children_of(optional);
      pass(repeat.children[0], round);
      optional = round.empty() ? uint32_t{kNone} : take(round, &repeat);
    }
    return rounds;
  }

  const Refinement* refinement_;
  const Grammar& grammar_;
  const std::vector<TreeNode>& nodes_;
  std::span<const std::string> words_;
  RulePath path_;
  bool is_lost_ = false;
};

}  // namespace

std::optional<RulePath> path_of(const Syntax& syntax, const Grammar& grammar, const Tree& tree,
                                std::span<const std::string> words) {
  if (tree.nodes.empty() || tree.abridged || tree.nodes[0].is_token()) return std::nullopt;
  const Symbol& root = grammar.symbol(tree.nodes[0].symbol);
  const uint32_t alternative = grammar.production(tree.nodes[0].production).alternative;
  if (root.is_helper() || alternative == kNone) return std::nullopt;
  return PathFollower(syntax, grammar, tree, words).follow(syntax.rules[root.rule], alternative);
}

}  // namespace earley::inline render
