// A trained span scorer: its network, and the words and labels that the network knows by number.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "engine/syntax/bracket_tree.h"
#include "engine/treebank/network.h"

namespace earley::inline treebank {

inline constexpr size_t kMaxModelWords = 400;
/// Of phrase labels, and of parts of speech.
inline constexpr size_t kMaxModelLabels = 2'000;
inline constexpr size_t kMaxModelFeatures = 50'000;
inline constexpr uint32_t kMaxModelWidth = 1'024;

/// Numbers distinct names in the order in which they are first added.
class Vocabulary {
 public:
  uint32_t add(const std::string& name);
  /// kNone if it is not there.
  uint32_t find(const std::string& name) const;
  const std::vector<std::string>& names() const { return names_; }
  uint32_t size() const { return static_cast<uint32_t>(names_.size()); }

 private:
  std::vector<std::string> names_;
  std::unordered_map<std::string, uint32_t> numbers_;
};

/// Vectors from elsewhere. Training does not change them, so they also serve for words that the treebank lacks.
struct WordVectors {
  uint32_t width = 0;
  Vocabulary words;
  /// By word, `width` numbers.
  std::vector<float> values;

  /// Of the word, or else of the word in lower case. Empty if there is none.
  std::span<const float> of(std::string_view word) const;
};

using Words = std::vector<std::string_view>;

struct SpanModel {
  uint32_t width = 0;
  /// The first stands for any word that is not among them.
  Vocabulary features;
  /// The empty one is for a word with no part of speech.
  Vocabulary tags;
  /// Phrases over the same words have one label: in (S (VP …)) it is {"S", "VP"}.
  std::vector<std::vector<std::string>> labels;
  WordVectors vectors;
  std::vector<float> weights;

  Network network() const;
  SentenceInput input_for(const Words& words) const;
  /// A tree for each sentence: the one in which most phrases can be expected to be right. A sentence has from 1 to
  /// kMaxModelWords words.
  std::vector<BracketTree> parse(std::span<const Words> sentences, const SideBySide& side_by_side = {}) const;
};

inline constexpr uint32_t kUnknownWordFeature = 0;

std::string in_lower_case(std::string_view word);

/// The word first, then its shape and its first and last characters. `Re-run` has the word `re-run`, the shape `Aa-a`,
/// the beginnings `R`, `Re` and `Re-`, and the endings `n`, `un`, `run` and `-run`.
std::vector<std::string> features_of(std::string_view word);

}  // namespace earley::inline treebank
