#include "engine/analysis/expected_tree.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "engine/analysis/parseval.h"
#include "engine/text/characters.h"
#include "engine/text/display.h"

namespace earley::inline analysis {
namespace {

/// A mismatch is told against the closest of the first few parses.
constexpr uint64_t kTreesCompared = 32;

/// A tree as a flat sequence of these. Words that are all white space are left out.
struct TreeStep {
  enum class Kind : uint8_t { Open, Word, Close };

  Kind kind = Kind::Close;
  /// A rule; for a word its terminal, or nothing where the tree does not say.
  std::string_view label;
  std::string_view word;

  auto operator<=>(const TreeStep&) const = default;
};

bool is_all_space(std::string_view word) { return std::ranges::all_of(word, is_space); }

/// Besides the plain form, it reads [NUMBER 1] as a token, [A ε] as an empty rule, and skips brackets with no label.
std::vector<TreeStep> steps_of(const BracketTree& tree, const Grammar& grammar, std::string_view text) {
  std::set<std::string_view> terminals;
  for (const SymbolId terminal : grammar.terminals()) {
    terminals.insert(without_angle_brackets(grammar.symbol(terminal).name));
  }
  const bool has_epsilon = text.find("ε") != std::string_view::npos;
  const auto is_token = [&](uint32_t index) {
    const BracketNode& node = tree.nodes[index];
    return node.end == index + 2 && tree.nodes[index + 1].is_word &&
           terminals.contains(without_angle_brackets(node.text));
  };
  std::vector<TreeStep> steps;
  std::vector<uint32_t> open_until;
  for (uint32_t index = 0; index < tree.nodes.size(); ++index) {
    const BracketNode& node = tree.nodes[index];
    if (node.is_word && !is_all_space(node.text) && (has_epsilon || node.text != "ε")) {
      const std::string_view terminal =
          is_token(node.parent) ? without_angle_brackets(tree.nodes[node.parent].text) : "";
      steps.push_back({TreeStep::Kind::Word, terminal, node.text});
    } else if (!node.is_word && !node.text.empty() && !is_token(index)) {
      steps.push_back({TreeStep::Kind::Open, without_angle_brackets(node.text)});
      open_until.push_back(node.end);
    }
    for (; !open_until.empty() && open_until.back() == index + 1; open_until.pop_back()) steps.emplace_back();
  }
  return steps;
}

/// A forest is itself a grammar, whose sentences are its trees. So the parser can tell whether a tree is among them,
/// however many they are.
class ForestMembership {
 public:
  ForestMembership(const Forest& forest, std::string_view text, std::span<const TreeStep> steps)
      : forest_(forest), text_(text), symbol_of_(forest.packings.size(), kNone) {
    for (const TreeStep& step : steps) {
      const auto [entry, is_new] = terminals_.try_emplace(step, kNone);
      if (is_new) entry->second = builder_.add_symbol({.kind = Symbol::Kind::Terminal});
      sentence_.push_back(entry->second);
    }
  }

  Parse::Outcome test() && {
    const std::vector<NodeId> nodes = bottom_up(forest_).nodes;
    for (const NodeId node : nodes) symbol_of_[node] = builder_.add_symbol({});
    for (const NodeId node : nodes) {
      for (NodeId packing = node; packing != kNone; packing = forest_.packings[packing].next) {
        add_packing(node, packing);
      }
    }
    const Grammar trees = std::move(builder_).build();
    const ParseOptions options{.step_limit = kMaxSampleSteps, .explain_rejection = false};
    return Parser(trees).parse(TokenStream::of(sentence_), symbol_of_[forest_.root], options).outcome;
  }

 private:
  SymbolId terminal_of(const TreeStep& step) const {
    const auto found = terminals_.find(step);
    return found == terminals_.end() ? kNone : found->second;
  }

  void add_if_possible(SymbolId lhs, std::span<const SymbolId> rhs) {
    if (std::ranges::find(rhs, kNone) == rhs.end()) builder_.add_production({.lhs = lhs}, rhs);
  }

  SymbolId symbol_of_token(uint32_t index) {
    const auto [entry, is_new] = token_symbols_.try_emplace(index, kNone);
    if (!is_new) return entry->second;
    const SymbolId symbol = entry->second = builder_.add_symbol({});
    const Token& token = forest_.tokens[index];
    const std::string_view word = token.span.in(text_);
    if (is_all_space(word)) add_if_possible(symbol, {});
    for (const std::string_view label :
         {std::string_view(), without_angle_brackets(forest_.grammar->symbol(token.terminal).name)}) {
      add_if_possible(symbol, std::array{terminal_of({TreeStep::Kind::Word, label, word})});
    }
    return symbol;
  }

  void add_packing(NodeId node, NodeId packing) {
    const Production& production = forest_.grammar->production(forest_.production(packing));
    const Symbol& symbol = forest_.grammar->symbol(production.lhs);
    const bool is_shown = !forest_.is_prefix(node) && !symbol.is_helper() && production.written != kNone;
    std::vector<SymbolId> rhs;
    if (is_shown) rhs.push_back(terminal_of({TreeStep::Kind::Open, without_angle_brackets(symbol.name)}));
    for (const Child child : {forest_.packings[packing].left, forest_.packings[packing].right}) {
      if (!child.is_none()) rhs.push_back(child.is_node() ? symbol_of_[child.node()] : symbol_of_token(child.token()));
    }
    if (is_shown) rhs.push_back(terminal_of({}));
    add_if_possible(symbol_of_[node], rhs);
  }

  const Forest& forest_;
  std::string_view text_;
  GrammarBuilder builder_;
  std::map<TreeStep, SymbolId> terminals_;
  std::vector<SymbolId> sentence_;
  std::vector<SymbolId> symbol_of_;
  std::map<uint32_t, SymbolId> token_symbols_;
};

struct Bracketing {
  std::vector<std::string> words;
  std::vector<Constituent> constituents;

  explicit Bracketing(std::span<const TreeStep> steps) {
    std::vector<size_t> open;
    for (size_t index = 0; index < steps.size(); ++index) {
      const auto position = static_cast<uint32_t>(words.size());
      if (steps[index].kind == TreeStep::Kind::Word) {
        words.emplace_back(steps[index].word);
      } else if (steps[index].kind == TreeStep::Kind::Open) {
        open.push_back(constituents.size());
        const bool has_one_word =
            steps[index + 1].kind == TreeStep::Kind::Word && steps[index + 2].kind == TreeStep::Kind::Close;
        constituents.push_back({position, position, std::string(steps[index].label), has_one_word});
      } else {
        constituents[open.back()].end = position;
        open.pop_back();
      }
    }
  }

  std::string describe(std::span<const Constituent> some) const {
    std::vector<std::string> shown;
    for (const Constituent& each : some.first(std::min<size_t>(some.size(), 4))) {
      const std::string inside =
          fmt::format("{}", fmt::join(std::span(words).subspan(each.begin, each.end - each.begin), " "));
      shown.push_back(fmt::format("[{} {}]", excerpt(each.label), inside.empty() ? "ε" : excerpt(inside)));
    }
    shown.resize(some.size());
    return listed(shown, "and", 4);
  }
};

std::string describe_other_words(const Bracketing& gold, const Bracketing& test) {
  const auto [in_gold, in_test] = std::ranges::mismatch(gold.words, test.words);
  return fmt::format("the tree has {} where the sample has {}",
                     in_gold == gold.words.end() ? "no more words" : quoted_excerpt(*in_gold),
                     in_test == test.words.end() ? "no more tokens" : "the token " + quoted_excerpt(*in_test));
}

std::string describe_match(const Bracketing& gold, const ConstituentMatch& match, const Count& count) {
  std::string message = count.clamped == 1 ? "the parse differs from this tree" : "no parse has this tree";
  const std::string_view parse = count.clamped == 1                ? "it"
                                 : count.clamped <= kTreesCompared ? "the closest"
                                                                   : "a close one";
  if (match.only_gold.empty() && match.only_test.empty()) {
    return message + fmt::format(": {} has the same constituents, but nests them or names a token differently", parse);
  }
  std::vector<std::string> differences;
  if (!match.only_gold.empty()) differences.push_back("lacks " + gold.describe(match.only_gold));
  if (!match.only_test.empty()) differences.push_back("has " + gold.describe(match.only_test));
  const Parseval& figures = match.figures;
  return fmt::format("{}: {} {} (precision {:.2f}, recall {:.2f}, F1 {:.2f}, {} crossing)", message, parse,
                     fmt::join(differences, ", and "), figures.precision(), figures.recall(), figures.f1(),
                     figures.crossing);
}

std::string describe_mismatch(const Grammar& grammar, const SampleResult& result, const Bracketing& gold) {
  const Trees trees(result.parse.forest);
  const auto faults = [](const ConstituentMatch& match) { return match.only_gold.size() + match.only_test.size(); };
  std::optional<ConstituentMatch> closest;
  std::string other_words;
  for (uint64_t index = 0; index < std::min(result.count.clamped, kTreesCompared); ++index) {
    const BracketTree tree = bracket_tree_of(grammar, trees.at(index), words_in(result.text));
    const Bracketing test(steps_of(tree, grammar, result.text));
    if (test.words != gold.words) {
      if (other_words.empty()) other_words = describe_other_words(gold, test);
      continue;
    }
    ConstituentMatch match = match_constituents(gold.constituents, test.constituents);
    if (!closest || faults(match) < faults(*closest)) closest = std::move(match);
  }
  return closest ? describe_match(gold, *closest, result.count) : other_words;
}

}  // namespace

std::optional<Diagnostic> check_expected_tree(const Language& language, const SampleResult& result) {
  const ExpectedTree& expected = *result.sample->tree;
  const Location where{kMainFile, expected.tag.whole};
  const Forest& forest = result.parse.forest;
  const std::vector<TreeStep> steps = steps_of(expected.tree, language.grammar(), result.text);
  const Parse::Outcome outcome = forest.packings.size() > kMaxForestForExpectedTree
                                     ? Parse::Outcome::OverLimit
                                     : ForestMembership(forest, result.text, steps).test();
  if (outcome == Parse::Outcome::Accepted) return std::nullopt;
  if (outcome == Parse::Outcome::OverLimit) {
    return Diagnostic{where, Severity::Warning, "limit",
                      "The sample's forest is too large to look for this tree in it."};
  }
  return Diagnostic{where, Severity::Error, "tree-mismatch",
                    as_sentence(describe_mismatch(language.grammar(), result, Bracketing(steps)))};
}

}  // namespace earley::inline analysis
