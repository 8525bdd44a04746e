#include "engine/notations/lark/tree_shape.h"

#include <algorithm>

#include "engine/base/preorder.h"
#include "engine/syntax/walk.h"

namespace earley::lark {

namespace {

using Kind = Expression::Kind;

struct ShapedNode {
  std::string_view text;
  Span span;
  bool is_tree = false;
  std::vector<uint32_t> children;
};

BracketTree in_preorder(const std::vector<ShapedNode>& nodes, uint32_t root) {
  BracketTree tree;
  for (std::vector<std::pair<uint32_t, uint32_t>> pending{{root, kNone}}; !pending.empty();) {
    const auto [index, parent] = pending.back();
    pending.pop_back();
    const ShapedNode& node = nodes[index];
    const uint32_t added = tree.add(std::string(node.text), !node.is_tree, parent, node.span);
    for (auto child = node.children.rbegin(); child != node.children.rend(); ++child)
      pending.emplace_back(*child, added);
  }
  set_subtree_ends(tree.nodes);
  return tree;
}

}  // namespace

TreeShape::TreeShape(const LoadedGrammar& loaded, const Expansion* expansion)
    : syntax_(loaded.syntax()), grammar_(loaded.grammar()), is_dropped_(grammar_.item_count()) {
  for (const ProductionId id : grammar_.productions()) {
    const Production& production = grammar_.production(id);
    const Symbol& symbol = grammar_.symbol(production.lhs);
    if (production.length == 0 || production.caveat != Caveat::None || has_modifier(syntax_.rules[symbol.rule], '!'))
      continue;
    ItemId item = production.first_item;
    if (!symbol.is_helper()) {
      for (const Expression& each : syntax_.rules[symbol.rule].alternatives[production.alternative].items)
        mark_dropped(each, item);
    } else {
      if (grammar_.after_dot(item) == production.lhs) ++item;
      const size_t choice = symbol.kind == Symbol::Kind::Group ? id - grammar_.productions_of(production.lhs).first : 0;
      if (choice < symbol.expression->children.size()) mark_dropped(symbol.expression->children[choice], item);
    }
  }
  for (SymbolId symbol = 0; expansion != nullptr && symbol < grammar_.symbol_count(); ++symbol) {
    if (expansion->shared_with[symbol] != symbol) copy_marks(expansion->shared_with[symbol], symbol);
  }
}

bool TreeShape::has_modifier(const Rule& rule, char modifier) const {
  const Definition& definition = rule.definitions.front();
  return syntax_.text_at({definition.name.file, {definition.whole.begin, definition.name.span.begin}}).find(modifier) !=
         std::string_view::npos;
}

bool TreeShape::is_inlined(SymbolId symbol) const {
  return grammar_.symbol(symbol).is_helper() || grammar_.symbol(symbol).name.starts_with('_');
}

/// A template's parameter is dropped as its argument would be where that was first given.
bool TreeShape::is_dropped_argument(SymbolId terminal) const {
  const Symbol& symbol = grammar_.symbol(terminal);
  const Expression* const spelling =
      symbol.rule == kNone ? symbol.expression : sole_spelling(syntax_.rules[symbol.rule]);
  std::optional<bool> is_dropped;
  for (const Rule& rule : syntax_.rules) {
    walk_rule(rule, [&](const Expression& use) {
      for (const Expression& argument : use.children) {
        if (is_dropped || use.kind != Kind::Name) return;
        if (argument.kind == Kind::Name && argument.text == symbol.name) is_dropped = symbol.name.starts_with('_');
        if (spelling == nullptr || argument.kind != spelling->kind || argument.text != spelling->text) continue;
        is_dropped = argument.kind == Kind::Literal && !has_modifier(rule, '!');
      }
    });
  }
  return is_dropped.value_or(false);
}

/// Goes through an expression as lowering did, and moves `item` past its symbols.
void TreeShape::mark_dropped(const Expression& expression, ItemId& item) {
  if (expression.kind == Kind::Sequence) {
    for (const Expression& child : expression.children) mark_dropped(child, item);
    return;
  }
  if (expression.kind == Kind::Repeat) {
    const uint32_t copies =
        expression.most == kUnbounded && expression.least > 0 ? expression.least - 1 : expression.least;
    for (uint32_t copy = 0; copy < copies; ++copy) mark_dropped(expression.children[0], item);
    if (expression.most == expression.least) return;
  }
  const SymbolId symbol = grammar_.after_dot(item);
  if (symbol == kNone) return;
  const bool is_parameter = expression.kind == Kind::Name && expression.text != grammar_.symbol(symbol).name;
  if (grammar_.is_terminal(symbol)) {
    is_dropped_[item] = is_parameter ? is_dropped_argument(symbol)
                                     : expression.kind == Kind::Literal ||
                                           (expression.kind == Kind::Name && expression.text.starts_with('_'));
  }
  ++item;
}

/// Equal repetitions are one rule to Lark, so the first of them decides which tokens all of them drop.
void TreeShape::copy_marks(SymbolId from, SymbolId to) {
  const IdRange<ProductionId> sources = grammar_.productions_of(from);
  const IdRange<ProductionId> targets = grammar_.productions_of(to);
  const bool is_list = grammar_.symbol(to).kind == Symbol::Kind::Repetition;
  for (uint32_t index = 0; index < targets.size() && sources.size() == targets.size(); ++index) {
    // A round of a list ends each of its productions.
    const Production& source = grammar_.production(sources.first + (is_list ? 1 : index));
    const Production& target = grammar_.production(targets.first + index);
    for (uint32_t back = 1; back <= std::min(source.length - (is_list ? 1 : 0), target.length); ++back) {
      const ItemId one = source.first_item + source.length - back;
      const ItemId other = target.first_item + target.length - back;
      is_dropped_[other] = is_dropped_[one];
      if (grammar_.symbol(grammar_.after_dot(other)).is_helper())
        copy_marks(grammar_.after_dot(one), grammar_.after_dot(other));
    }
  }
}

uint64_t TreeShape::children_left_by(SymbolId helper) const {
  const Symbol& symbol = grammar_.symbol(helper);
  if (symbol.kind == Symbol::Kind::Repetition ||
      (symbol.kind == Symbol::Kind::Optional && symbol.expression->most >= kLongRepeat))
    return 0;
  uint64_t most = 0;
  for (const ProductionId id : grammar_.productions_of(helper)) {
    uint64_t count = 0;
    for (ItemId item = grammar_.production(id).first_item; grammar_.after_dot(item) != kNone; ++item) {
      const SymbolId child = grammar_.after_dot(item);
      if (grammar_.symbol(child).is_helper()) {
        count += children_left_by(child);
      } else if (grammar_.is_terminal(child) ? !is_dropped_[item] : !is_inlined(child)) {
        ++count;
      }
    }
    most = std::max(most, count);
  }
  return most;
}

uint64_t TreeShape::placeholders_of(ProductionId production) const {
  const SymbolId lhs = grammar_.production(production).lhs;
  const Symbol& symbol = grammar_.symbol(lhs);
  const bool is_left_out = symbol.kind == Symbol::Kind::Optional && production == grammar_.productions_of(lhs).first;
  return is_left_out && syntax_.text_at(symbol.expression->where).ends_with(']') ? children_left_by(lhs) : 0;
}

BracketTree TreeShape::shaped(const Tree& tree, std::string_view text) const {
  struct Open {
    uint32_t node;
    ItemId item;
    /// Where its children begin in `done`.
    size_t first_child;
  };
  std::vector<ShapedNode> nodes{{"None"}};
  std::vector<uint32_t> done;
  std::vector<Open> open;
  const auto close = [&](const Open& closed) {
    const TreeNode& node = tree.nodes[closed.node];
    done.insert(done.end(), placeholders_of(node.production), 0);
    if (closed.node != 0 && is_inlined(node.symbol)) return;
    const Rule& rule = syntax_.rules[grammar_.symbol(node.symbol).rule];
    const std::string& alias = rule.alternatives[grammar_.production(node.production).alternative].label;
    if (alias.empty() && done.size() == closed.first_child + 1 && has_modifier(rule, '?')) return;
    nodes.push_back({alias.empty() ? std::string_view(rule.name) : alias,
                     node.span,
                     true,
                     {done.begin() + static_cast<ptrdiff_t>(closed.first_child), done.end()}});
    done.resize(closed.first_child);
    done.push_back(nodes.size() - 1);
  };
  for (uint32_t index = 0; index < tree.nodes.size(); ++index) {
    const TreeNode& node = tree.nodes[index];
    const bool is_dropped = !open.empty() && is_dropped_[open.back().item++];
    if (!node.is_token()) {
      open.push_back({index, grammar_.production(node.production).first_item, done.size()});
    } else if (!is_dropped) {
      done.push_back(nodes.size());
      nodes.push_back({node.span.in(text), node.span});
    }
    for (; !open.empty() && tree.nodes[open.back().node].end == index + 1; open.pop_back()) close(open.back());
  }
  return in_preorder(nodes, done.front());
}

std::string pretty(const BracketTree& tree) {
  std::string text;
  std::vector<size_t> depths;
  for (const BracketNode& node : tree.nodes) {
    depths.push_back(node.parent == kNone ? 0 : depths[node.parent] + 1);
    if (node.parent != kNone) {
      const bool is_only_word = node.is_word && tree.nodes[node.parent].end == node.parent + 2;
      text += is_only_word ? "\t" : '\n' + std::string(2 * depths.back(), ' ');
    }
    text += node.text;
  }
  return text;
}

}  // namespace earley::lark
