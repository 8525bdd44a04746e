#include "engine/edit/actions/cuts.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "engine/edit/actions/part_edits.h"
#include "engine/edit/actions/rule_writer.h"
#include "engine/text/characters.h"
#include "engine/text/display.h"

namespace earley::editing {

namespace {

constexpr size_t kMostStepsTried = 24;
constexpr uint64_t kStepsForRemoval = 300'000;
constexpr size_t kLongestRewriteInTitle = 50;
/// Of a neighbour that is a rule, so many alternatives are written out.
constexpr size_t kMostWrittenOut = 3;

struct Cut {
  std::vector<ItemPath> banned;
  Edits edits;
  /// The start of a title: "Remove `ID`".
  std::string deed;
  /// The parts that go.
  std::vector<Span> removed;
  /// A rule's text takes the place of its name.
  bool inlines = false;
};

Cut removal_of(const EditContext& context, std::span<const ProductionId> choices) {
  const Grammar& grammar = context.language.grammar();
  Cut cut{.edits = remove_choices(context, choices)};
  std::vector<std::string> parts;
  for (const ProductionId id : choices) {
    cut.banned.push_back({entrance_of(grammar, id)});
    cut.removed.push_back(grammar.production(id).where.span);
    parts.push_back(quoted_part(context, cut.removed.back()));
  }
  cut.deed = "Remove " + listed(parts, "and", 3);
  return cut;
}

/// The tree's node of this production over this text, or kNone.
uint32_t step_like(const Tree& tree, const TreeNode& step) {
  const auto found = std::ranges::find_if(
      tree.nodes, [&](const TreeNode& node) { return node.production == step.production && node.span == step.span; });
  return found == tree.nodes.end() ? kNone : static_cast<uint32_t>(found - tree.nodes.begin());
}

/// The cuts of one tree of a flaw.
class CutFinder {
 public:
  CutFinder(const EditContext& context, const Tree& tree, const Tree& other)
      : context_(context), grammar_(context.language.grammar()), tree_(tree), other_(other) {}

  /// The steps that the other tree lacks, those of the highest rules first.
  std::vector<uint32_t> own_steps() const {
    std::vector<uint32_t> depths;
    std::vector<uint32_t> steps;
    for (const TreeNode& node : tree_.nodes) {
      const bool is_root = node.parent == kNone;
      const bool is_earlier_round =
          !is_root && kind_of(node) == Symbol::Kind::Repetition && parent_of(node).symbol == node.symbol;
      if (!node.is_token() && !is_earlier_round && is_own(depths.size())) steps.push_back(depths.size());
      depths.push_back(is_root ? 0 : depths[node.parent] + (kind_of(node) == Symbol::Kind::Rule ? 1 : 0));
    }
    // Where only the rounds of a repetition differ, its top node does not show it.
    for (uint32_t index = 1; index < tree_.nodes.size(); ++index) {
      const TreeNode& node = tree_.nodes[index];
      if (kind_of(node) == Symbol::Kind::Repetition && parent_of(node).symbol == node.symbol &&
          step_like(other_, node) == kNone) {
        uint32_t top = node.parent;
        while (parent_of(tree_.nodes[top]).symbol == node.symbol) top = tree_.nodes[top].parent;
        if (std::ranges::count(steps, top) == 0) steps.push_back(top);
      }
    }
    std::ranges::sort(steps, {}, [&](uint32_t index) { return std::pair(depths[index], index); });
    steps.resize(std::min(steps.size(), kMostStepsTried));
    return steps;
  }

  /// The simplest first.
  std::vector<Cut> cuts_at(uint32_t index) const {
    const TreeNode& node = tree_.nodes[index];
    std::vector<Cut> cuts;
    if (is_editable(context_, node.symbol)) {
      if (kind_of(node) == Symbol::Kind::Rule || kind_of(node) == Symbol::Kind::Group) {
        add_removals(index, cuts);
      } else if (const Expression* repeat = repeat_at(item_before(grammar_, tree_, index))) {
        add_tighter_bounds(index, *repeat, cuts);
      }
    }
    if (node.parent != kNone && !node.span.empty() && is_editable(context_, parent_of(node).symbol))
      add_joins(index, cuts);
    std::erase_if(cuts, [](const Cut& cut) { return cut.edits.empty(); });
    return cuts;
  }

 private:
  Symbol::Kind kind_of(const TreeNode& node) const { return grammar_.symbol(node.symbol).kind; }
  const TreeNode& parent_of(const TreeNode& node) const { return tree_.nodes[node.parent]; }
  ItemId end_of(ProductionId id) const { return grammar_.production(id).first_item + grammar_.production(id).length; }

  bool is_own(uint32_t index) const {
    const TreeNode& node = tree_.nodes[index];
    const uint32_t twin = step_like(other_, node);
    if (twin == kNone || index == 0 || twin == 0) return twin == kNone;
    // In `A A`, either can be the one that takes the text.
    return other_.nodes[other_.nodes[twin].parent].production == parent_of(node).production &&
           item_before(grammar_, other_, twin) != item_before(grammar_, tree_, index);
  }

  const Expression* repeat_at(ItemId item) const {
    const Expression* const written = expression_at(context_.language, item);
    return written != nullptr && is_plain_repeat(*written) ? written : nullptr;
  }

  ProductionId empty_production(SymbolId symbol) const {
    for (const ProductionId id : grammar_.productions_of(symbol)) {
      if (grammar_.rhs(id).empty()) return id;
    }
    return kNone;
  }

  /// The paths that follow `lead`, and then enter the symbol and take anything but its empty production alone.
  void ban_text_of(SymbolId symbol, const ItemPath& lead, std::vector<ItemPath>& banned) const {
    const ProductionId empty = empty_production(symbol);
    for (const ProductionId id : grammar_.productions_of(symbol)) {
      if (id == empty || (is_round(grammar_, id) && empty == kNone)) continue;
      ItemPath& path = banned.emplace_back(lead);
      if (is_round(grammar_, id)) path.push_back(end_of(empty));
      path.push_back(entrance_of(grammar_, id));
    }
  }

  Cut rewriting(std::vector<ItemPath> banned, Span span, std::string text) const {
    std::string deed = fmt::format("Change {} to {}", quoted_part(context_, span),
                                   quoted_excerpt(with_single_blanks(text), kLongestRewriteInTitle));
    return {std::move(banned), {TextEdit::replace(span, std::move(text))}, std::move(deed)};
  }

  void add_removals(uint32_t index, std::vector<Cut>& cuts) const {
    const TreeNode& node = tree_.nodes[index];
    if (grammar_.productions_of(node.symbol).size() < 2) return;
    if (const std::vector<ProductionId> shared = tokens_of_both_lists(index); shared.size() > 1)
      cuts.push_back(removal_of(context_, shared));
    cuts.push_back(removal_of(context_, {&node.production, 1}));
  }

  /// Where the trees take a token from two lists: the node's choices for all the tokens that both have.
  std::vector<ProductionId> tokens_of_both_lists(uint32_t index) const {
    const TreeNode& node = tree_.nodes[index];
    if (node.end != index + 2 || !tree_.nodes[index + 1].is_token()) return {};
    const auto token = std::ranges::find_if(
        other_.nodes, [&](const TreeNode& each) { return each.is_token() && each.span == node.span; });
    if (token == other_.nodes.end() || other_.nodes[token->parent].symbol == node.symbol) return {};
    std::set<SymbolId> theirs;
    for (const ProductionId id : grammar_.productions_of(other_.nodes[token->parent].symbol)) {
      if (grammar_.rhs(id).size() == 1) theirs.insert(grammar_.rhs(id).front());
    }
    std::vector<ProductionId> shared;
    for (const ProductionId id : grammar_.productions_of(node.symbol)) {
      const auto rhs = grammar_.rhs(id);
      if (rhs.size() == 1 && grammar_.is_terminal(rhs.front()) && theirs.contains(rhs.front())) shared.push_back(id);
    }
    return std::ranges::count(shared, node.production) > 0 ? shared : std::vector<ProductionId>();
  }

  void add_tighter_bounds(uint32_t index, const Expression& repeat, std::vector<Cut>& cuts) const {
    const TreeNode& node = tree_.nodes[index];
    const ItemId before = item_before(grammar_, tree_, index);
    const Bounds bounds = Bounds::of(repeat);
    const Span span = repeat.where.span;
    std::vector<ItemPath> banned;
    if (grammar_.rhs(node.production).empty()) {
      for (const ItemId item : item_and_twins(context_, before))
        banned.push_back({item, end_of(node.production), item + 1});
      cuts.push_back(rewriting(std::move(banned), span, with_bounds(context_, repeat, {false, bounds.may_recur})));
      return;
    }
    const ProductionId around = parent_of(node).production;
    if (bounds.may_be_absent && end_of(around) > entrance_of(grammar_, around) + 1) {
      const Span labelled = with_label(context_, span);
      Cut cut{{}, {remove_item(context_, repeat)}, "Remove " + quoted_part(context_, labelled), {labelled}};
      for (const ItemId item : item_and_twins(context_, before)) ban_text_of(node.symbol, {item}, cut.banned);
      cuts.push_back(std::move(cut));
    }
    if (!is_round(grammar_, node.production) || grammar_.rhs(tree_.nodes[index + 1].production).empty()) return;
    for (const ProductionId id : grammar_.productions_of(node.symbol)) {
      if (!grammar_.rhs(id).empty()) banned.push_back({end_of(id), entrance_of(grammar_, node.production)});
    }
    cuts.push_back(rewriting(std::move(banned), span, with_bounds(context_, repeat, {bounds.may_be_absent, false})));
  }

  /// Lets a part that can be empty stand only with, or only without, the one before it.
  void add_joins(uint32_t index, std::vector<Cut>& cuts) const {
    const TreeNode& node = tree_.nodes[index];
    const ItemId between = item_before(grammar_, tree_, index);
    if (between <= entrance_of(grammar_, parent_of(node).production)) return;
    if (!context_.language.facts().holds(Fact::Nullable, node.symbol)) return;
    const SymbolId left_symbol = grammar_.after_dot(between - 1);
    const ProductionId absent = empty_production(left_symbol);
    const Expression* const left = expression_at(context_.language, between - 1);
    const Expression* const right = expression_at(context_.language, between);
    if (left == nullptr || right == nullptr || absent == kNone) return;
    const Span both{with_label(context_, left->where.span).begin, right->where.span.end};
    const Span gap{left->where.span.end, with_label(context_, right->where.span).begin};
    const auto is_joint = [&](char byte) { return is_space(byte) || byte == context_.style.item_joint.front(); };
    if (!std::ranges::all_of(gap.in(context_.file.text()), is_joint)) return;

    const bool is_absent = tree_.nodes[index - 1].production == absent && tree_.nodes[index - 1].parent == node.parent;
    std::vector<ItemPath> banned;
    for (const ItemId item : item_and_twins(context_, between)) {
      const ProductionId present = absent + 1;
      ban_text_of(node.symbol, is_absent ? ItemPath{item - 1, end_of(absent), item} : ItemPath{end_of(present), item},
                  banned);
    }
    if (!is_plain_repeat(*left)) {
      if (is_absent) add_written_out(parent_of(node).production, *left, gap, both, std::move(banned), cuts);
      return;
    }
    const std::string present = context_.file.text_of({both.begin, left->where.span.begin}) +
                                with_bounds(context_, *left, {false, Bounds::of(*left).may_recur});
    const std::string text =
        is_absent ? group_with_bounds(context_, present + context_.file.text_of({gap.begin, both.end}), {true, false})
                  : group_with_bounds(
                        context_,
                        context_.style.choice_of(std::array{present, context_.file.text_of({gap.end, both.end})}), {});
    cuts.push_back(rewriting(std::move(banned), both, text));
  }

  /// Where the left one is a rule: `x A B` becomes `x a B | x`, given `A -> a | ε`.
  void add_written_out(ProductionId around, const Expression& left, Span gap, Span both, std::vector<ItemPath> banned,
                       std::vector<Cut>& cuts) const {
    const RuleId inlined = rule_named_by(context_, left);
    const Production& production = grammar_.production(around);
    const Symbol& owner = grammar_.symbol(production.lhs);
    if (inlined == kNone || inlined == owner.rule || owner.is_helper() || !can_take_apart(context_, inlined)) return;
    const Alternative& alternative = context_.syntax.rules[owner.rule].alternatives[production.alternative];
    const std::vector<Alternative>& forms = context_.syntax.rules[inlined].alternatives;
    if (!has_only_items(context_, alternative) || forms.size() > kMostWrittenOut + 1) return;

    const Span whole = alternative.where.span;
    std::vector<std::string> texts;
    for (const Alternative& form : forms) {
      if (!has_only_items(context_, form)) return;
      if (!form.items.empty())
        texts.push_back(
            edited_text(context_, whole, {TextEdit::replace(left.where.span, text_of_items(context_, form.items))}));
    }
    std::vector<std::string> rest;
    for (const Expression& item : alternative.items) {
      if (item.where.span.end <= both.begin || item.where.span.begin >= both.end)
        rest.push_back(context_.file.text_of(item.where.span));
    }
    texts.push_back(rest.empty() ? context_.style.empty : joined(rest, context_.style.item_joint));
    cuts.push_back(rewriting(std::move(banned), whole, context_.style.choice_of(texts)));
    cuts.back().inlines = true;
    const bool is_still_used = context_.file.text_of({gap.end, both.end}) == context_.file.text_of(left.where.span);
    if (!is_still_used) cuts.back().removed = {left.where.span};
  }

  const EditContext& context_;
  const Grammar& grammar_;
  const Tree& tree_;
  const Tree& other_;
};

/// Whether the two readings differ only in groups and repetitions, which no tree shows.
bool look_alike(const Grammar& grammar, const KnownFlaw& flaw) {
  return flaw.trees[0].without_helpers(grammar) == flaw.trees[1].without_helpers(grammar);
}

/// Which tree to cut, and how to prove it.
struct Attempt {
  size_t side;
  Heirs heirs;
};

/// The tool's tree is the first, if it is known.
std::vector<Attempt> attempts_for(const Language& language, const KnownFlaw& flaw, ToolTrees trees) {
  const bool is_ordered = best_heirs(language) == Heirs::Preferred;
  const bool any_will_do = !language.tool().picks_a_reading() || look_alike(language.grammar(), flaw);
  if (trees == ToolTrees::MayChange) {
    if (any_will_do) return {};
    if (is_ordered || !flaw.chosen) return {{1, Heirs::Any}, {0, Heirs::Any}};
    return {{0, Heirs::Any}};
  }
  std::vector<Attempt> attempts;
  if (is_ordered) attempts.push_back({1, Heirs::Preferred});
  if (is_ordered && !flaw.chosen) attempts.push_back({0, Heirs::Preferred});
  if (any_will_do || (!is_ordered && flaw.chosen)) attempts.push_back({1, Heirs::Any});
  if (any_will_do) attempts.push_back({0, Heirs::Any});
  return attempts;
}

/// Gives an offer its title, its edits and its promise.
void fill_offer(const EditContext& context, Cut cut, std::span<const SymbolId> narrowed, bool keeps_trees,
                Offer& offer) {
  const Language& language = context.language;
  const bool picks = language.tool().picks_a_reading();
  offer.title = std::move(cut.deed);
  const RuleId edited = context.file.rule_at(cut.edits.front().where.span.begin)->rule;
  if (edited != offer.promise.rule) offer.title += " in " + quoted_excerpt(context.syntax.rules[edited].name);
  if (!cut.removed.empty() && !cut.inlines) {
    const bool is_one = cut.removed.size() == 1;
    offer.title += picks && keeps_trees ? (is_one ? ", which never wins" : ", which never win")
                                        : (is_one ? ", which adds no sentence" : ", which add no sentence");
  }
  keeps_trees &= !cut.inlines;
  offer.promise.level = keeps_trees ? Promise::Level::KeepsChoices : Promise::Level::KeepsSentences;
  for (const SymbolId rule : narrowed) offer.promise.narrows.push_back(language.grammar().symbol(rule).name);
  finish_removal(context, std::move(cut.removed), std::move(cut.edits), offer);
  if (picks && !keeps_trees) offer.title += " (changes the tree)";
  offer.is_preferred = keeps_trees || !picks;
}

}  // namespace

bool offer_cut(const EditContext& context, const KnownFlaw& flaw, ToolTrees trees, StepBudget& budget, Offers& offers) {
  const Grammar& grammar = context.language.grammar();
  for (const Attempt attempt : attempts_for(context.language, flaw, trees)) {
    const Tree& tree = flaw.trees[attempt.side];
    const CutFinder finder(context, tree, flaw.trees[1 - attempt.side]);
    for (const uint32_t step : finder.own_steps()) {
      // To change the trees of another rule is too much for one flaw.
      const std::vector<SymbolId> above =
          trees == ToolTrees::Kept ? rules_above(grammar, tree, step) : std::vector<SymbolId>();
      if (trees == ToolTrees::MayChange && grammar.symbol(tree.nodes[step].symbol).owner != flaw.rule()) continue;
      for (Cut& cut : finder.cuts_at(step)) {
        if (budget.exhausted()) return false;
        const auto narrowed = prove_redundant(context, cut.banned, attempt.heirs, above, budget);
        if (!narrowed) continue;
        Offer offer = fix_of(flaw, flaw.source, "", {});
        fill_offer(context, std::move(cut), *narrowed, trees == ToolTrees::Kept, offer);
        offers.push_back(std::move(offer));
        return true;
      }
    }
  }
  return false;
}

void offer_removal(const EditContext& context, ProductionId choice, const Diagnostic& dead, Offers& offers) {
  Cut cut = removal_of(context, {&choice, 1});
  StepBudget budget(kStepsForRemoval);
  if (cut.edits.empty() || !prove_redundant(context, cut.banned, best_heirs(context.language), {}, budget)) return;
  const Grammar& grammar = context.language.grammar();
  Offer offer{.subject = dead.where.span,
              .code = dead.code,
              .promise = {.rule = grammar.symbol(grammar.production(choice).lhs).rule}};
  fill_offer(context, std::move(cut), {}, true, offer);
  // A flaw may have brought the same fix.
  const auto is_same = [&](const Offer& other) {
    return other.flaw != nullptr && other.title == offer.title && other.promise.rule == offer.promise.rule;
  };
  if (std::ranges::none_of(offers, is_same)) offers.push_back(std::move(offer));
}

std::vector<SymbolId> rules_above(const Grammar& grammar, const Tree& tree, uint32_t node) {
  std::vector<SymbolId> rules;
  for (; node != 0; node = tree.nodes[node].parent) {
    const SymbolId symbol = tree.nodes[node].symbol;
    if (grammar.symbol(symbol).kind == Symbol::Kind::Rule && symbol != tree.nodes[0].symbol) rules.push_back(symbol);
  }
  return rules;
}

ItemId item_before(const Grammar& grammar, const Tree& tree, uint32_t node) {
  const uint32_t parent = tree.nodes[node].parent;
  const std::vector<uint32_t> siblings = tree.children(parent);
  const auto position = static_cast<uint32_t>(std::ranges::find(siblings, node) - siblings.begin());
  return grammar.production(tree.nodes[parent].production).first_item + position;
}

}  // namespace earley::editing
