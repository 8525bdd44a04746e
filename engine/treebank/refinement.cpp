#include "engine/treebank/refinement.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>
#include <string_view>

#include "engine/base/preorder.h"
#include "engine/text/characters.h"
#include "engine/text/regex.h"

namespace earley::inline treebank {

namespace {

/// A part of speech with no more words than this, such as a preposition, says much about its parent.
constexpr double kMostWordsOfClosedTag = 500;
/// In a small treebank all have few words, but only the closed ones repeat them so often.
constexpr double kFewestRepeatsOfClosedTag = 5;
/// Each parent's copy of such a part of speech is credited with so many occurrences, shared among its repeated words.
constexpr double kClosedTagCredit = 2;
/// An ending gets a class of its own if so many rare words have it, and it is no longer than this.
constexpr size_t kFewestWordsWithEnding = 60;
constexpr size_t kLongestClassEnding = 3;
/// In a large treebank it takes more words, so that there are no more classes than this.
constexpr size_t kMostEndings = 150;
/// Rare words occur at most so many times as often as the rarest.
constexpr double kRareWordRatio = 2;
/// A word that occurs so seldom may well have the other parts of speech of its class, and is credited with them.
constexpr double kMostOccurrencesToSmooth = 3;
constexpr double kSeldomWordCredit = 0.3;
/// Smaller shares of a class are left out, to keep the grammar short.
constexpr double kLeastShareForWord = 0.2;
constexpr double kLeastShareForClass = 0.002;

struct WordShape {
  std::string_view name;
  std::string_view regex;
  bool has_endings = false;
};

/// No word has two of them, and each has one.
constexpr auto kWordShapes = std::to_array<WordShape>({
    {"lower", R"((?=.*\p{L})(?!\p{Lu})[^\d-]+)", true},
    {"capitalised", R"((?=.*\p{Ll})\p{Lu}\D*)", true},
    {"capitals", R"(\p{Lu}[^\d\p{Ll}]*)"},
    {"hyphenated", R"((?=.*\p{L})(?=.*-)(?!\p{Lu})\D+)", true},
    {"number", R"((?=.*\d)\P{L}+)"},
    {"mixed", R"((?=.*\d)(?=.*\p{L}).+)"},
    {"symbol", R"([^\d\p{L}]+)"},
});

/// By name, in a fixed order.
using Counts = std::map<std::string_view, double>;

double total_of(const Counts& counts) {
  double total = 0;
  for (const auto& [name, count] : counts) total += count;
  return total;
}

template <typename Visit>
void for_each_tagged_word(std::span<const TreebankTree> trees, const NameMarks& marks, Visit visit) {
  for (const TreebankTree& entry : trees) {
    const std::vector<BracketNode>& nodes = entry.tree.nodes;
    for (uint32_t index = 0; index < nodes.size(); ++index) {
      const std::string& tag = nodes[index].text;
      if (is_part_of_speech(entry.tree, index) && !tag.empty() && !marks.is_part(tag))
        visit(tag, nodes[index + 1].text);
    }
  }
}

std::set<std::string_view> closed_tags(std::span<const TreebankTree> trees, const NameMarks& marks) {
  std::map<std::string_view, Counts> words_of_tag;
  for_each_tagged_word(trees, marks, [&](std::string_view tag, std::string_view word) { ++words_of_tag[tag][word]; });
  std::set<std::string_view> closed;
  for (const auto& [tag, words] : words_of_tag) {
    const auto count = static_cast<double>(words.size());
    if (count > 1 && count <= kMostWordsOfClosedTag && total_of(words) >= kFewestRepeatsOfClosedTag * count)
      closed.insert(tag);
  }
  return closed;
}

class TreeRefiner {
 public:
  TreeRefiner(std::span<const TreebankTree> trees, const InduceOptions& options, const NameMarks& marks)
      : options_(options), marks_(marks), closed_tags_(closed_tags(trees, marks)) {}

  BracketTree refine(const BracketTree& tree) const {
    BracketTree refined;
    std::vector<Phrase> open;
    for (uint32_t index = 0; index < tree.nodes.size(); ++index) {
      const BracketNode& node = tree.nodes[index];
      while (!open.empty() && open.back().end <= index) open.pop_back();
      std::string name = node.text;
      const bool tells_parent = !node.is_word && (!is_part_of_speech(tree, index) || closed_tags_.contains(name));
      if (options_.parents && tells_parent && !open.empty()) (name += marks_.parent) += open.back().label;
      const uint32_t parent = open.empty() ? uint32_t{kNone} : place_child(open.back(), node.text, refined);
      const uint32_t added = refined.add(name, node.is_word, parent);
      if (node.is_word) continue;
      open.push_back({node.text.empty() ? "TOP" : node.text, name.empty() ? "TOP" : name, node.end, added});
    }
    set_subtree_ends(refined.nodes);
    return refined;
  }

 private:
  struct Phrase {
    std::string label;
    std::string name;
    uint32_t end = 0;
    /// The node that took its last child: itself or a part.
    uint32_t last_part = 0;
    std::vector<std::string_view> children;
  };

  /// Returns the node that the child goes under.
  uint32_t place_child(Phrase& phrase, std::string_view child, BracketTree& refined) const {
    if (options_.markov && !phrase.children.empty()) {
      const auto remembered =
          std::span(phrase.children).last(std::min<size_t>(*options_.markov, phrase.children.size()));
      const std::string name = fmt::format("{}{}{}", phrase.name, marks_.part, fmt::join(remembered, marks_.part));
      phrase.last_part = refined.add(name, false, phrase.last_part);
    }
    phrase.children.push_back(child);
    return phrase.last_part;
  }

  const InduceOptions& options_;
  const NameMarks& marks_;
  std::set<std::string_view> closed_tags_;
};

/// New words behave like the rarest that were seen. So those are sorted into classes, and their parts of speech
/// counted.
class WordClassifier {
 public:
  explicit WordClassifier(const std::map<std::string_view, Counts>& tags_of_word) {
    for (const WordShape& shape : kWordShapes) shapes_.emplace_back(shape.regex);
    double rarest = HUGE_VAL;
    for (const auto& [word, tags] : tags_of_word) rarest = std::min(rarest, total_of(tags));
    std::vector<std::string_view> rare;
    for (const auto& [word, tags] : tags_of_word) {
      if (total_of(tags) <= kRareWordRatio * rarest) rare.push_back(word);
    }
    choose_endings(rare);
    for (const std::string_view word : rare) {
      const Class key = class_of(word);
      for (const auto& [tag, count] : tags_of_word.at(word)) {
        for (Counts* counts : {&tags_of_class_[key], &tags_of_shape_[key.first], &tags_of_all_})
          (*counts)[tag] += count;
      }
    }
  }

  void add_classes(Smoothing& smoothing) {
    for (const auto& [key, tags] : tags_of_class_) {
      smoothing.classes.push_back(described(key));
      for (const auto& [tag, share] : shares_of(key)) {
        if (share < kLeastShareForClass) continue;
        smoothing.credits.push_back(
            {std::string(tag), smoothing.classes.back().name, true, share * std::max(total_of(tags), 1.0)});
      }
    }
  }

  Counts shares_of_word(std::string_view word) { return shares_of(class_of(word)); }

 private:
  /// A shape, and an ending that may be empty.
  using Class = std::pair<size_t, std::string_view>;

  size_t shape_of(std::string_view word) {
    size_t shape = 0;
    while (shape + 1 < shapes_.size() && !matcher_.matches_whole(shapes_[shape], word)) ++shape;
    return shape;
  }

  /// Of letters only, longest first.
  std::vector<std::string_view> endings_of(std::string_view word) {
    std::vector<std::string_view> endings;
    for (size_t begin = word.size(); begin-- > 0 && endings.size() < kLongestClassEnding;) {
      if (is_continuation_byte(word[begin])) continue;
      if (!matcher_.matches_whole(letters_, word.substr(begin))) break;
      endings.insert(endings.begin(), word.substr(begin));
    }
    return endings;
  }

  Class class_of(std::string_view word) {
    const size_t shape = shape_of(word);
    for (const std::string_view ending : endings_of(word)) {
      if (tags_of_class_.contains({shape, ending})) return {shape, ending};
    }
    return {shape, ""};
  }

  /// The longest endings first, each among the words that no longer one has taken.
  void choose_endings(std::span<const std::string_view> rare) {
    for (size_t shape = 0; shape < kWordShapes.size(); ++shape) tags_of_class_[{shape, ""}];
    const size_t fewest = std::max(kFewestWordsWithEnding, rare.size() / kMostEndings);
    for (size_t length = kLongestClassEnding; length > 0; --length) {
      std::map<Class, size_t> counts;
      for (const std::string_view word : rare) {
        const auto [shape, taken] = class_of(word);
        const std::vector<std::string_view> endings = endings_of(word);
        if (taken.empty() && kWordShapes[shape].has_endings && endings.size() >= length)
          ++counts[{shape, endings[endings.size() - length]}];
      }
      for (const auto& [key, count] : counts) {
        if (count >= fewest) tags_of_class_[key];
      }
    }
  }

  WordClass described(const Class& key) const {
    const auto [shape, ending] = key;
    WordClass result{std::string(kWordShapes[shape].name), std::string(kWordShapes[shape].regex)};
    if (!ending.empty()) {
      result.name += fmt::format("-{}", ending);
      result.regex += fmt::format("(?<={})", ending);
    }
    std::vector<std::string_view> longer;
    for (const auto& [other, tags] : tags_of_class_) {
      if (other.first == shape && other != key && other.second.ends_with(ending)) longer.push_back(other.second);
    }
    if (!longer.empty()) result.regex += fmt::format("(?<!{})", fmt::join(longer, "|"));
    return result;
  }

  /// A class leans on its shape as on one more word, and the shape likewise on all rare words.
  Counts shares_of(const Class& key) {
    Counts shares;
    for (const Counts* counts : {&tags_of_all_, &tags_of_shape_[key.first], &tags_of_class_[key]}) {
      for (const auto& [tag, count] : *counts) shares[tag] += count;
      const double total = total_of(shares);
      for (auto& [tag, share] : shares) share /= total;
    }
    return shares;
  }

  std::vector<Regex> shapes_;
  Regex letters_{R"(\p{L}+)"};
  RegexMatcher matcher_;
  std::map<Class, Counts> tags_of_class_;
  std::array<Counts, kWordShapes.size()> tags_of_shape_;
  Counts tags_of_all_;
};

void smooth_unknown_words(std::span<const TreebankTree> trees, const NameMarks& marks, Smoothing& smoothing) {
  std::map<std::string_view, Counts> tags_of_word;
  for_each_tagged_word(trees, marks, [&](std::string_view tag, std::string_view word) { ++tags_of_word[word][tag]; });
  if (tags_of_word.empty()) return;
  WordClassifier classifier(tags_of_word);
  classifier.add_classes(smoothing);
  for (const auto& [word, tags] : tags_of_word) {
    if (total_of(tags) > kMostOccurrencesToSmooth) continue;
    for (const auto& [tag, share] : classifier.shares_of_word(word)) {
      if (share >= kLeastShareForWord)
        smoothing.credits.push_back({std::string(tag), std::string(word), false, kSeldomWordCredit * share});
    }
  }
}

/// A word that was only seen as an IN^PP may be an IN^SBAR too.
void smooth_parents_of_tags(std::span<const TreebankTree> trees, const NameMarks& marks, Smoothing& smoothing) {
  std::map<std::string_view, Counts> words_of_label;
  std::set<std::string_view> refined_tags;
  for_each_tagged_word(trees, marks, [&](std::string_view tag, std::string_view word) {
    if (marks.label_of(tag) == tag) return;
    ++words_of_label[marks.label_of(tag)][word];
    refined_tags.insert(tag);
  });
  for (const std::string_view tag : refined_tags) {
    const Counts& words = words_of_label[marks.label_of(tag)];
    const double total = total_of(words);
    for (const auto& [word, count] : words) {
      if (count == 1) continue;
      smoothing.credits.push_back({std::string(tag), std::string(word), false, kClosedTagCredit * count / total});
    }
  }
}

}  // namespace

std::vector<TreebankTree> refined_trees(std::span<const TreebankTree> trees, const InduceOptions& options,
                                        const NameMarks& marks) {
  const TreeRefiner refiner(trees, options, marks);
  std::vector<TreebankTree> refined;
  for (const TreebankTree& entry : trees) refined.push_back({refiner.refine(entry.tree)});
  return refined;
}

Smoothing smoothing_of(std::span<const TreebankTree> refined, const InduceOptions& options, const NameMarks& marks) {
  Smoothing smoothing;
  smooth_parents_of_tags(refined, marks, smoothing);
  if (options.unknown_words) smooth_unknown_words(refined, marks, smoothing);
  return smoothing;
}

}  // namespace earley::inline treebank
