#include "engine/analysis/causes/causes.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "engine/analysis/causes/name_hints.h"
#include "engine/analysis/causes/undeclared_operator.h"
#include "engine/frontend/wording.h"
#include "engine/text/display.h"

namespace earley::inline analysis {
namespace {

constexpr size_t kLongestCauseWord = 24;

/// Whether two productions are written alike, their groups and repetitions too.
bool are_alike(const Grammar& grammar, ProductionId one, ProductionId other) {
  std::vector<std::pair<ProductionId, ProductionId>> pending{{one, other}};
  std::set<std::pair<SymbolId, SymbolId>> compared;
  const auto may_be_alike = [&](SymbolId left, SymbolId right) {
    if (left == right || !compared.emplace(left, right).second) return true;
    const IdRange<ProductionId> lefts = grammar.productions_of(left);
    const IdRange<ProductionId> rights = grammar.productions_of(right);
    if (!grammar.symbol(left).is_helper() || grammar.symbol(left).kind != grammar.symbol(right).kind ||
        lefts.size() != rights.size()) {
      return false;
    }
    for (const ProductionId id : lefts) pending.emplace_back(id, rights.first + (id - lefts.first));
    return true;
  };
  while (!pending.empty()) {
    const auto [left, right] = pending.back();
    pending.pop_back();
    if (grammar.production(left).caveat == Caveat::Predicate || grammar.production(right).caveat == Caveat::Predicate ||
        !std::ranges::equal(grammar.rhs(left), grammar.rhs(right), may_be_alike)) {
      return false;
    }
  }
  return true;
}

class CauseFinder {
 public:
  CauseFinder(const Language& language, const TreePair& trees, std::span<const SymbolId> tokens,
              std::span<const std::string> words)
      : language_(language),
        syntax_(language.syntax()),
        grammar_(language.grammar()),
        trees_(trees),
        visible_{trees[0].without_helpers(grammar_), trees[1].without_helpers(grammar_)},
        tokens_(tokens),
        words_(words),
        parting_(find_parting(grammar_, trees)) {}

  Cause find() const {
    for (const auto test :
         {&CauseFinder::nullable_repetition, &CauseFinder::duplicate, &CauseFinder::cycle, &CauseFinder::dangling_tail,
          &CauseFinder::undeclared, &CauseFinder::operators, &CauseFinder::attachment}) {
      if (auto cause = (this->*test)()) return *cause;
    }
    if (parted_kind() == Symbol::Kind::Repetition) return divided_repetition();
    return parted(0).production == parted(1).production ? neighbours() : overlapping_alternatives();
  }

 private:
  using Kind = Cause::Kind;

  /// Whether the author seems to describe a language that people speak, and so thinks in a linguist's terms.
  bool is_spoken(SymbolId symbol) const {
    return (language_.lexer_kind().reads_words && !language_.lexer_kind().reads_names) ||
           is_phrase(grammar_.symbol(symbol).name);
  }

  const TreeNode& node(size_t side, uint32_t index) const { return trees_[side].nodes[index]; }
  const TreeNode& parted(size_t side) const { return node(side, parting_.nodes[side]); }
  Symbol::Kind parted_kind() const { return grammar_.symbol(parted(0).symbol).kind; }
  const TreeNode& head(size_t side) const { return node(side, parting_.heads[side]); }
  const TreeNode& root(size_t side) const { return node(side, 0); }

  Competitor competitor(ProductionId production) const { return {production, grammar_.production(production).where}; }
  std::vector<Competitor> competitors(ProductionId one, ProductionId other) const {
    if (one == other) return {competitor(one)};
    return {competitor(std::min(one, other)), competitor(std::max(one, other))};
  }
  std::string spelled(Location where) const {
    const std::string spelling = spelling_at(syntax_, where);
    return fmt::format("`{}`", spelling.empty() ? "ε" : spelling);
  }
  /// Without its alias or label, which would crowd out its items.
  std::string spelled(ProductionId id) const {
    const Production& production = grammar_.production(id);
    const Symbol& rule = grammar_.symbol(production.lhs);
    Location where = production.where;
    if (rule.is_helper() || production.alternative == kNone) return spelled(where);
    const Alternative& written = syntax_.rules[rule.rule].alternatives[production.alternative];
    if (!written.label.empty() && !written.items.empty()) where.span.end = written.items.back().where.span.end;
    return spelled(where);
  }
  std::string named(SymbolId id) const {
    const Symbol& symbol = grammar_.symbol(id);
    if (symbol.is_helper() && symbol.expression != nullptr) return spelled(symbol.expression->where);
    return quoted_excerpt(symbol.name);
  }
  std::string quoted(Span tokens) const {
    if (tokens.empty()) return "the empty text";
    const std::string_view gap = grammar_.terminals_are_characters ? "" : " ";
    return quoted_excerpt(fmt::to_string(fmt::join(words_.subspan(tokens.begin, tokens.size()), gap)));
  }

  std::optional<Cause> nullable_repetition() const {
    if (parted_kind() != Symbol::Kind::Repetition && parted_kind() != Symbol::Kind::Optional) return std::nullopt;
    for (size_t side = 0; side < 2; ++side) {
      const std::vector<uint32_t> children = trees_[side].children(parting_.nodes[side]);
      if (children.empty()) continue;
      const TreeNode& first = node(side, children[0]);
      if (parted(side).span.empty() || (first.symbol == parted(side).symbol && first.span == parted(side).span)) {
        const bool repeats = parted_kind() == Symbol::Kind::Repetition;
        return Cause{Kind::NullableRepetition,
                     repeats ? "repetition of something empty" : "option that can be empty",
                     fmt::format("{} {} something that can be empty", named(parted(side).symbol),
                                 repeats ? "repeats" : "makes optional"),
                     {competitor(parted(side).production)}};
      }
    }
    return std::nullopt;
  }

  std::optional<Cause> duplicate() const {
    const ProductionId one = parted(0).production;
    const ProductionId other = parted(1).production;
    if (one == other || !are_alike(grammar_, one, other)) return std::nullopt;
    return Cause{Kind::DuplicateAlternatives, "duplicate alternative", fmt::format("{} is given twice", spelled(one)),
                 competitors(one, other)};
  }

  std::optional<Cause> cycle() const {
    for (const Tree& tree : visible_) {
      const TreeNode* again = repeated_root(tree);
      if (again == nullptr) continue;
      std::vector<std::string_view> names{grammar_.symbol(again->symbol).name};
      for (uint32_t above = again->parent; above != kNone; above = tree.nodes[above].parent) {
        names.push_back(grammar_.symbol(tree.nodes[above].symbol).name);
      }
      const std::string path = fmt::format("{}", fmt::join(names.rbegin(), names.rend(), " ⇒ "));
      return Cause{Kind::Cycle,
                   "cycle",
                   fmt::format("{} derives itself ({})", named(again->symbol), excerpt(path, 80)),
                   {competitor(tree.nodes[0].production)}};
    }
    return std::nullopt;
  }

  /// The first token or phrase of both trees that continues an outer phrase in one and an inner phrase in the other,
  /// both up to the end of the witness.
  std::optional<NodePair> moving_tail() const {
    std::map<std::pair<Span, SymbolId>, uint32_t> continuing;
    const auto continues = [&](const Tree& tree, const TreeNode& tail) {
      if (tail.parent == kNone || tail.span.empty()) return false;
      const Span around = tree.nodes[tail.parent].span;
      return around.begin < tail.span.begin && around.end == root(0).span.end;
    };
    for (uint32_t index = 0; index < visible_[1].nodes.size(); ++index) {
      const TreeNode& tail = visible_[1].nodes[index];
      if (continues(visible_[1], tail)) continuing.emplace(std::pair(tail.span, tail.symbol), index);
    }
    for (uint32_t index = 0; index < visible_[0].nodes.size(); ++index) {
      const TreeNode& tail = visible_[0].nodes[index];
      const auto same = continues(visible_[0], tail) ? continuing.find({tail.span, tail.symbol}) : continuing.end();
      if (same == continuing.end()) continue;
      const NodePair pair{index, same->second};
      if (host(0, pair).span != host(1, pair).span) return pair;
    }
    return std::nullopt;
  }

  const TreeNode& host(size_t side, NodePair tail) const {
    return visible_[side].nodes[visible_[side].nodes[tail[side]].parent];
  }

  /// Both hosts are one construct, which is also whole without its tail, as `if` is.
  std::optional<Cause> dangling_tail() const {
    const auto tail = moving_tail();
    if (!tail || host(0, *tail).production != host(1, *tail).production) return std::nullopt;
    const size_t inner_side = host(0, *tail).span.begin > host(1, *tail).span.begin ? 0 : 1;
    const TreeNode& inner = host(inner_side, *tail);
    const TreeNode& outer = host(1 - inner_side, *tail);
    if (tokens_[inner.span.begin] != tokens_[outer.span.begin]) return std::nullopt;
    // In preorder, a node's first child comes right after it.
    const TreeNode& opening = *(&outer + 1);
    const auto short_form = std::ranges::find_if(visible_[inner_side].nodes, [&](const TreeNode& other) {
      return !other.is_token() && other.span == outer.span && (&other + 1)->symbol == opening.symbol &&
             (&other + 1)->span == opening.span;
    });
    if (short_form == visible_[inner_side].nodes.end() || opening.span.empty() || opening.span.end > inner.span.begin)
      return std::nullopt;
    const uint32_t start = visible_[0].nodes[(*tail)[0]].span.begin;
    // In `term ('+' sum)?`, the tail is an operator.
    if (tokens_[opening.span.end] == tokens_[start] && is_fixed(start) && opening.span.end + 1 == inner.span.begin) {
      return associativity(inner.production);
    }
    const std::string word = is_fixed(start) ? quoted({start, start + 1}) : "the last part";
    const std::string owner =
        is_fixed(outer.span.begin) ? quoted({outer.span.begin, outer.span.begin + 1}) : named(outer.symbol);
    return Cause{Kind::DanglingElse,
                 !is_fixed(start) ? "dangling end"
                 : is_else(word)  ? "dangling else"
                                  : "dangling " + word,
                 fmt::format("{} can belong to the inner or the outer {}", word, owner),
                 {competitor(short_form->production), competitor(inner.production)}};
  }

  /// Whether the grammar says just how the token is written. Otherwise its word was made up for the witness.
  bool is_fixed(uint32_t token) const { return is_fixed_word(grammar_.symbol(tokens_[token]).name, words_[token]); }

  Cause associativity(ProductionId production) const {
    return {Kind::Associativity,
            "missing associativity",
            fmt::format("{} can group to the left or to the right", spelled(production)),
            {competitor(production)}};
  }

  /// The root's own alternatives may be operators that are well declared, with this one between them.
  std::optional<Cause> undeclared() const {
    const auto found = undeclared_operator(grammar_, trees_);
    if (!found || found->rival == found->production) return std::nullopt;
    return Cause{Kind::Precedence, "missing precedence",
                 fmt::format("{} has no declared precedence, so nothing says whether {} or {} binds tighter",
                             named(found->token), spelled(found->production), spelled(found->rival)),
                 competitors(found->production, found->rival)};
  }

  std::optional<Cause> operators() const {
    if (!parting_.left_grouping) return std::nullopt;
    const ProductionId later = head(*parting_.left_grouping).production;
    const ProductionId earlier = head(1 - *parting_.left_grouping).production;
    for (size_t joined = 0; joined < 2; ++joined) {
      if (auto cause = coordination(joined)) return cause;
    }
    const auto rhs = grammar_.rhs(later);
    if (rhs.size() == 2 && !grammar_.is_terminal(rhs[1]) && is_spoken(rhs[1]) && rhs[1] != rhs[0]) return std::nullopt;
    if (later == earlier) return associativity(later);
    return Cause{Kind::Precedence, "missing precedence",
                 fmt::format("nothing says whether {} or {} binds tighter", spelled(std::min(earlier, later)),
                             spelled(std::max(earlier, later))),
                 competitors(earlier, later)};
  }

  /// Between the operands of a programming language, `and` is an operator like any other.
  std::optional<Cause> coordination(size_t side) const {
    const auto rhs = grammar_.rhs(root(side).production);
    if (rhs.size() != 3 || !is_conjunction(grammar_.symbol(rhs[1]).name)) return std::nullopt;
    if (grammar_.is_terminal(rhs[1]) && !is_spoken(root(side).symbol)) return std::nullopt;
    return Cause{
        Kind::Coordination, "coordination",
        fmt::format("{} can join shorter or longer phrases", quoted(node(side, trees_[side].children(0)[1]).span)),
        competitors(root(0).production, root(1).production)};
  }

  std::optional<Cause> attachment() const {
    const auto tail = moving_tail();
    if (!tail) return std::nullopt;
    const TreeNode& phrase = visible_[0].nodes[(*tail)[0]];
    if (auto cause = coordination(0)) return cause;
    if (auto cause = coordination(1)) return cause;
    if (phrase.is_token() || phrase.span.end != root(0).span.end || !is_spoken(phrase.symbol)) return std::nullopt;
    const size_t inner = host(0, *tail).span.begin > host(1, *tail).span.begin ? 0 : 1;
    return Cause{
        Kind::Attachment, "attachment",
        fmt::format("the {} {} can attach to the inner {} or to the outer {}", named(phrase.symbol),
                    quoted(phrase.span), named(host(inner, *tail).symbol), named(host(1 - inner, *tail).symbol)),
        competitors(host(0, *tail).production, host(1, *tail).production)};
  }

  Cause divided_repetition() const {
    std::string explanation =
        fmt::format("{} can divide {} between its rounds in two ways", named(parted(0).symbol), quoted(parted(0).span));
    if (const auto open = open_rule()) {
      const uint32_t token = parting_.crossing->token;
      explanation = fmt::format("{} can continue {} or start a new round of {}", quoted({token, token + 1}),
                                named(*open), named(parted(0).symbol));
    }
    return {Kind::OverlappingNeighbours, "overlapping repetitions", explanation, {competitor(parted(0).production)}};
  }

  /// The rule that reads on where the other tree has a boundary, unless that is the root itself.
  std::optional<SymbolId> open_rule() const {
    if (!parting_.crossing) return std::nullopt;
    const Tree& tree = trees_[parting_.crossing->side];
    uint32_t index = parting_.crossing->node;
    while (index != 0 && grammar_.symbol(tree.nodes[index].symbol).is_helper()) index = tree.nodes[index].parent;
    return index == 0 ? std::nullopt : std::optional(tree.nodes[index].symbol);
  }

  /// The part of the parted production that a child stands for, where the grammar tells.
  Competitor part_at(size_t position) const {
    const ProductionId id = parted(0).production;
    const Production& production = grammar_.production(id);
    const Symbol& child = grammar_.symbol(grammar_.rhs(id)[position]);
    if (child.is_helper() && child.expression != nullptr) return {id, child.expression->where};
    const Symbol& parent = grammar_.symbol(production.lhs);
    if (parent.is_helper()) return competitor(id);
    const std::vector<Expression>& items = syntax_.rules[parent.rule].alternatives[production.alternative].items;
    const bool is_plain = items.size() == production.length && items[position].text == child.name;
    return is_plain ? Competitor{id, items[position].where} : competitor(id);
  }

  Cause neighbours() const {
    const std::array children{trees_[0].children(parting_.nodes[0]), trees_[1].children(parting_.nodes[1])};
    const auto span = [&](size_t side, size_t position) { return node(side, children[side][position]).span; };
    const size_t count = std::min(children[0].size(), children[1].size());
    size_t left = 0;
    while (left < count && span(0, left) == span(1, left)) ++left;
    if (left + 1 >= count) return overlapping_alternatives();
    // On this side the left one ends sooner, and a later one takes what it gave up.
    const size_t sooner = span(0, left).end < span(1, left).end ? 0 : 1;
    size_t right = left + 1;
    while (right + 1 < count && span(sooner, right).empty()) ++right;
    const Span moved{span(sooner, left).end, span(1 - sooner, left).end};
    const auto rhs = grammar_.rhs(parted(0).production);
    const std::string both = rhs[left] == rhs[right] || named(rhs[left]) == named(rhs[right])
                                 ? fmt::format("the first or the second {}", named(rhs[left]))
                                 : fmt::format("{} or to {}", named(rhs[left]), named(rhs[right]));
    const bool are_empty = span(sooner, left).empty() && span(1 - sooner, right).empty();
    return {are_empty ? Kind::EmptyNeighbours : Kind::OverlappingNeighbours,
            are_empty ? "neighbours that can be empty" : "overlapping neighbours",
            fmt::format("{} can belong to {}{}", quoted(moved), both, are_empty ? ", with the other empty" : ""),
            {part_at(left), part_at(right)}};
  }

  Cause overlapping_alternatives() const {
    const auto [one, other] = std::minmax(parted(0).production, parted(1).production);
    return {Kind::OverlappingAlternatives, "overlapping alternatives",
            fmt::format("{} and {} both match {}", spelled(one), spelled(other), quoted(parted(0).span)),
            competitors(one, other)};
  }

  const Language& language_;
  const Syntax& syntax_;
  const Grammar& grammar_;
  const TreePair& trees_;
  TreePair visible_;
  std::span<const SymbolId> tokens_;
  std::span<const std::string> words_;
  Parting parting_;
};

}  // namespace

Cause find_cause(const Language& language, const TreePair& trees, std::span<const SymbolId> tokens,
                 std::span<const std::string> words) {
  return CauseFinder(language, trees, tokens, words).find();
}

std::optional<Cause> find_cause_in_text(const Language& language, TreePair trees, const WordOf& word_of) {
  if (trees[0].tokens() != trees[1].tokens() || trees[0].abridged || trees[1].abridged) return std::nullopt;
  std::vector<SymbolId> tokens;
  std::vector<std::string> words;
  const auto is_word = [](const TreeNode& node) { return node.is_token() && node.symbol != kEndOfInput; };
  for (const TreeNode& node : trees[0].nodes) {
    if (!is_word(node)) continue;
    tokens.push_back(node.symbol);
    words.push_back(shown_word(language.grammar().symbol(node.symbol).name, word_of(node), kLongestCauseWord));
  }
  for (Tree& tree : trees) {
    std::vector<uint32_t> words_before{0};
    for (const TreeNode& node : tree.nodes) words_before.push_back(words_before.back() + (is_word(node) ? 1 : 0));
    for (uint32_t index = 0; index < tree.nodes.size(); ++index)
      tree.nodes[index].span = {words_before[index], words_before[tree.nodes[index].end]};
  }
  return find_cause(language, trees, tokens, words);
}

}  // namespace earley::inline analysis
