#include "engine/analysis/readings.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>
#include <tuple>
#include <utility>

#include "engine/frontend/wording.h"
#include "engine/text/display.h"

namespace earley::inline analysis {
namespace {

constexpr size_t kReadingWidth = 64;
constexpr size_t kLongestReadingWord = 24;

/// How much is told of the nodes that differ. The first that tells all trees apart is used.
enum class Detail : uint8_t {
  Phrases,  ///< Bare brackets around rules.
  Names,    ///< Rules and tokens by name.
  Parts,    ///< Groups and repetitions too.
  Choices,  ///< Each with the number of its alternative.
};

/// How much of a long reading is kept: the largest marks, and the words around their ends.
struct Brevity {
  size_t marks;
  size_t context;
};
constexpr std::array<Brevity, 5> kBrevities{{{6, 32}, {4, 2}, {4, 1}, {2, 1}, {2, 0}}};
constexpr Brevity kWholeReading{256, 32};
/// So many characters count as one word of context, where each is a token.
constexpr size_t kCharactersPerWord = 4;

bool is_word(const TreeNode& node) { return node.is_token() && node.symbol != kEndOfInput; }

bool same_step(const TreeNode& one, const TreeNode& other) {
  return one.symbol == other.symbol && one.production == other.production && one.span == other.span;
}

class Contrast {
 public:
  Contrast(const Syntax& syntax, const Grammar& grammar, std::span<const Tree> trees, const WordOf& word_of)
      : syntax_(syntax), grammar_(grammar), trees_(trees), word_of_(word_of) {
    find_common_ends();
    choose_brackets();
  }

  std::vector<Reading> readings(ReadingLength length) const {
    const bool is_short = length == ReadingLength::Short;
    std::vector<Reading> best;
    for (const Detail detail : {Detail::Phrases, Detail::Names, Detail::Parts, Detail::Choices}) {
      if (detail == Detail::Phrases && !same_cuts()) continue;
      const PerTree differing = differing_nodes(detail);
      // A reading with no bracket is just the text again.
      if (detail == Detail::Phrases && !all_marked(differing) && all_marked(differing_nodes(Detail::Names))) continue;
      best = tell(differing, detail, is_short ? kBrevities[0] : kWholeReading);
      if (!all_differ(best)) continue;
      for (size_t next = 1; is_short && next < kBrevities.size() && !all_fit(best); ++next) {
        std::vector<Reading> shorter = tell(differing, detail, kBrevities[next]);
        if (all_differ(shorter)) best = std::move(shorter);
      }
      return best;
    }
    for (size_t index = 0; index < best.size(); ++index) best[index].text += fmt::format(" (reading {})", index + 1);
    return best;
  }

 private:
  using PerTree = std::vector<std::vector<uint32_t>>;
  using Key = std::tuple<Span, SymbolId, ProductionId>;

  static bool all_differ(const std::vector<Reading>& readings) {
    std::set<std::string_view> texts;
    return std::ranges::all_of(readings, [&](const Reading& each) { return texts.insert(each.text).second; });
  }

  static bool all_marked(const PerTree& differing) {
    return std::ranges::none_of(differing, [](const auto& nodes) { return nodes.empty(); });
  }

  static bool all_fit(const std::vector<Reading>& readings) {
    return std::ranges::all_of(readings, [](const Reading& each) { return display_width(each.text) <= kReadingWidth; });
  }

  /// Bare brackets say nothing of tokens, so they serve only where the text is cut in one way.
  bool same_cuts() const {
    const auto cuts_of = [](const Tree& tree) {
      std::vector<Span> cuts;
      for (const TreeNode& node : tree.nodes) {
        if (is_word(node)) cuts.push_back(node.span);
      }
      return cuts;
    };
    return std::ranges::all_of(trees_,
                               [&, first = cuts_of(trees_[0])](const Tree& tree) { return cuts_of(tree) == first; });
  }

  /// In preorder the trees agree up to `fork_`, and in the text outside `contested_`.
  void find_common_ends() {
    const std::vector<TreeNode>& first = trees_[0].nodes;
    size_t head = first.size();
    size_t tail = first.size();
    for (const Tree& tree : trees_) {
      head = std::min<size_t>(head, std::ranges::mismatch(first, tree.nodes, same_step).in1 - first.begin());
      const auto from_end =
          std::mismatch(first.rbegin(), first.rend(), tree.nodes.rbegin(), tree.nodes.rend(), same_step);
      tail = std::min<size_t>(tail, from_end.first - first.rbegin());
    }
    const bool all_go_on = std::ranges::all_of(trees_, [&](const Tree& tree) { return head < tree.nodes.size(); });
    fork_ = all_go_on ? static_cast<uint32_t>(head) : 0;
    contested_ = first[fork_].span;
    for (const Tree& tree : trees_) {
      for (size_t index = head; index + tail < tree.nodes.size(); ++index) {
        contested_ = {std::min(contested_.begin, tree.nodes[index].span.begin),
                      std::max(contested_.end, tree.nodes[index].span.end)};
      }
    }
  }

  /// Ones that the sentence does not have, so that they cannot be taken for its own.
  void choose_brackets() {
    const auto has = [&](std::string_view characters) {
      return std::ranges::any_of(trees_[0].nodes, [&](const TreeNode& node) {
        return is_word(node) && word_of_(node).find_first_of(characters) != std::string_view::npos;
      });
    };
    if (has("[]")) labelled_brackets_ = {"⟦", "⟧"};
    if (has("()")) bare_brackets_ = labelled_brackets_;
  }

  ProductionId deciding_production(const Tree& tree) const {
    const TreeNode& fork = tree.nodes[fork_];
    const bool same_place = std::ranges::all_of(trees_, [&](const Tree& other) {
      return other.nodes[fork_].symbol == fork.symbol && other.nodes[fork_].span == fork.span;
    });
    return same_place || fork.parent == kNone ? fork.production : tree.nodes[fork.parent].production;
  }

  /// What must be the same for a node to count as the same, or nothing if this detail does not show it.
  std::optional<Key> key_of(const Tree& tree, uint32_t index, Detail detail) const {
    const TreeNode& node = tree.nodes[index];
    if (!contested_.contains(node.span) || node.symbol == kEndOfInput) return std::nullopt;
    const Symbol& symbol = grammar_.symbol(node.symbol);
    if (detail == Detail::Choices) return Key{node.span, node.symbol, node.production};
    if (detail == Detail::Phrases) {
      if (symbol.is_helper() || node.span.empty()) return std::nullopt;
      return Key{node.span, kNone, kNone};
    }
    if (symbol.is_helper()) {
      // The inner steps of a repetition are no parts of their own.
      const bool is_step = grammar_.symbol(tree.nodes[node.parent].symbol).expression == symbol.expression;
      if (detail == Detail::Names || is_step) return std::nullopt;
    }
    return Key{node.span, node.symbol, kNone};
  }

  /// Sorted. Bare brackets around one span count once.
  std::vector<Key> keys_in(const Tree& tree, Detail detail) const {
    std::vector<Key> keys;
    for (uint32_t index = 0; index < tree.nodes.size(); ++index) {
      if (const auto key = key_of(tree, index, detail)) keys.push_back(*key);
    }
    std::ranges::sort(keys);
    if (detail == Detail::Phrases) keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
    return keys;
  }

  /// For each tree, the nodes that not all trees have equally often, the largest first.
  PerTree differing_nodes(Detail detail) const {
    const std::vector<Key> first = keys_in(trees_[0], detail);
    std::vector<Key> unequal;
    for (const Tree& tree : trees_.subspan(1)) {
      std::ranges::set_symmetric_difference(first, keys_in(tree, detail), std::back_inserter(unequal));
    }
    std::ranges::sort(unequal);
    PerTree differing;
    for (const Tree& tree : trees_) {
      std::vector<uint32_t>& found = differing.emplace_back();
      for (uint32_t index = 0; index < tree.nodes.size(); ++index) {
        const auto key = key_of(tree, index, detail);
        if (!key || !std::ranges::binary_search(unequal, *key) || is_only_shifted(tree, index, detail)) continue;
        if (found.empty() || !repeats(tree, found.back(), index, detail)) found.push_back(index);
      }
      std::ranges::stable_sort(found, std::greater{}, [&](uint32_t index) { return tree.nodes[index].span.size(); });
    }
    return differing;
  }

  /// Roots differ in their spans only where a token at an end does, and that token tells more.
  bool is_only_shifted(const Tree& tree, uint32_t index, Detail detail) const {
    return index == 0 && detail != Detail::Choices &&
           std::ranges::any_of(trees_, [&](const Tree& other) { return other.nodes[0].span != tree.nodes[0].span; });
  }

  /// Whether a node says nothing more than the marked one above it, as down a chain of unit rules.
  static bool repeats(const Tree& tree, uint32_t marked, uint32_t index, Detail detail) {
    const TreeNode& above = tree.nodes[marked];
    if (detail == Detail::Choices || index >= above.end || above.span != tree.nodes[index].span) return false;
    return detail == Detail::Phrases || above.symbol != tree.nodes[index].symbol;
  }

  std::string label_of(const TreeNode& node, Detail detail) const {
    const Symbol& symbol = grammar_.symbol(node.symbol);
    std::string label = symbol.name;
    if (symbol.is_helper()) {
      label = symbol.expression == nullptr ? "{…}" : spelling_at(syntax_, symbol.expression->where);
    }
    label = excerpt(label, kLongestReadingWord);
    if (detail != Detail::Choices || node.is_token()) return label;
    const IdRange<ProductionId> choices = grammar_.productions_of(node.symbol);
    return choices.size() > 1 ? fmt::format("{}#{}", label, node.production - choices.first + 1) : label;
  }

  std::vector<Reading> tell(const PerTree& differing, Detail detail, Brevity brevity) const {
    std::vector<Reading> readings(trees_.size());
    std::set<uint32_t> begins{trees_[0].nodes[0].span.begin};
    std::set<uint32_t> ends{trees_[0].nodes[0].span.end};
    for (size_t tree = 0; tree < trees_.size(); ++tree) {
      for (const uint32_t index : std::span(differing[tree]).first(std::min(differing[tree].size(), brevity.marks))) {
        const TreeNode& node = trees_[tree].nodes[index];
        readings[tree].marks.push_back({index, label_of(node, detail)});
        begins.insert(node.span.begin);
        ends.insert(node.span.end);
      }
      std::ranges::sort(readings[tree].marks, {}, &Mark::node);
    }
    const size_t context = brevity.context * (grammar_.terminals_are_characters ? kCharactersPerWord : 1);
    for (size_t tree = 0; tree < trees_.size(); ++tree) {
      const std::vector<bool> shown = words_near(trees_[tree], begins, ends, context);
      readings[tree].text = line_of(trees_[tree], readings[tree].marks, shown, detail);
      readings[tree].production = deciding_production(trees_[tree]);
    }
    return readings;
  }

  /// By word: whether it is within `context` words of one that starts or ends a mark of any reading.
  static std::vector<bool> words_near(const Tree& tree, const std::set<uint32_t>& begins,
                                      const std::set<uint32_t>& ends, size_t context) {
    std::vector<bool> shown(std::ranges::count_if(tree.nodes, is_word));
    size_t word = 0;
    for (const TreeNode& node : tree.nodes) {
      if (!is_word(node)) continue;
      if (begins.contains(node.span.begin) || ends.contains(node.span.end)) {
        for (size_t at = word - std::min(word, context); at < shown.size() && at <= word + context; ++at) {
          shown[at] = true;
        }
      }
      ++word;
    }
    for (word = 1; word + 1 < shown.size(); ++word) {
      if (shown[word - 1] && shown[word + 1]) shown[word] = true;
    }
    return shown;
  }

  std::string line_of(const Tree& tree, std::span<const Mark> marks, const std::vector<bool>& shown,
                      Detail detail) const {
    const bool is_bare = detail == Detail::Phrases;
    const Pair brackets = is_bare ? bare_brackets_ : labelled_brackets_;
    std::string line;
    bool needs_blank = false;
    const auto append = [&](std::string_view piece) {
      if (std::exchange(needs_blank, !grammar_.terminals_are_characters)) line += ' ';
      line += piece;
    };
    std::vector<uint32_t> open_until;
    size_t word = 0;
    for (uint32_t index = 0; index < tree.nodes.size(); ++index) {
      const TreeNode& node = tree.nodes[index];
      if (!marks.empty() && marks.front().node == index) {
        const auto words = std::ranges::count_if(std::span(tree.nodes).subspan(index, node.end - index), is_word);
        if (!is_bare || words > 1) {
          append(brackets.first);
          needs_blank = false;
          const bool holds_nothing = words == 0 && (marks.size() == 1 || marks[1].node >= node.end);
          if (!is_bare) {
            append(holds_nothing ? marks.front().label + " ε" : marks.front().label);
            needs_blank = true;
          }
          open_until.push_back(node.end);
        }
        marks = marks.subspan(1);
      }
      if (is_word(node)) {
        if (shown[word]) {
          append(shown_word(grammar_.symbol(node.symbol).name, word_of_(node), kLongestReadingWord));
        } else if (word == 0 || shown[word - 1]) {
          append("…");
        }
        ++word;
      }
      for (; !open_until.empty() && open_until.back() == index + 1; open_until.pop_back()) line += brackets.second;
    }
    return line.empty() ? "ε" : line;
  }

  using Pair = std::pair<std::string_view, std::string_view>;

  const Syntax& syntax_;
  const Grammar& grammar_;
  std::span<const Tree> trees_;
  const WordOf& word_of_;
  uint32_t fork_ = 0;
  Span contested_;
  Pair bare_brackets_{"(", ")"};
  Pair labelled_brackets_{"[", "]"};
};

}  // namespace

std::vector<Reading> contrast(const Syntax& syntax, const Grammar& grammar, std::span<const Tree> trees,
                              const WordOf& word_of, ReadingLength length) {
  return trees.empty() ? std::vector<Reading>{} : Contrast(syntax, grammar, trees, word_of).readings(length);
}

std::string side_by_side(std::span<const Reading> readings) {
  std::string line;
  for (const Reading& reading : readings) line += (line.empty() ? "" : " | ") + reading.text;
  return line;
}

}  // namespace earley::inline analysis
