#include "engine/treebank/word_vectors.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "engine/text/characters.h"
#include "engine/text/display.h"
#include "engine/text/numbers.h"
#include "engine/text/words.h"

namespace earley::inline treebank {

namespace {

/// In the vectors of the words that the trees lack.
constexpr size_t kMostSpareNumbers = 2'000'000;
/// The length that each vector is scaled to: about that of a word's learnt embedding.
constexpr double kVectorLength = 3;

std::optional<double> component_in(std::string_view text) {
  const std::optional<double> number = number_in<double>(text);
  return number && std::abs(*number) < 1e100 ? number : std::nullopt;
}

Vocabulary words_of_trees(std::span<const TreebankTree> trees) {
  Vocabulary words;
  for (const TreebankTree& entry : trees) {
    for (const BracketNode& node : entry.tree.nodes) {
      if (!node.is_word) continue;
      words.add(node.text);
      words.add(in_lower_case(node.text));
    }
  }
  return words;
}

}  // namespace

VectorFile read_word_vectors(const SourceFile& file, std::span<const TreebankTree> trees) {
  const auto failure = [](Span span, std::string message) {
    return VectorFile{.error = Diagnostic{{kMainFile, span}, Severity::Error, "syntax", std::move(message)}};
  };
  const std::string_view text = file.text();
  const Vocabulary wanted = words_of_trees(trees);
  WordVectors vectors;
  size_t spare_numbers = 0;
  for (uint32_t index = 0; index < file.line_count(); ++index) {
    Span line = file.line(index);
    if (index == 0 && text.starts_with(kByteOrderMark)) line.begin = kByteOrderMark.size();
    const std::string word(line.in(text).substr(0, line.in(text).find_first_of(" \t")));
    const bool is_wanted = wanted.find(word) != kNone;
    if (!is_wanted && spare_numbers >= kMostSpareNumbers) continue;
    const std::vector<Span> fields = blank_separated(text, {line.begin + static_cast<uint32_t>(word.size()), line.end});
    const bool is_heading = index == 0 && fields.size() == 1 && std::ranges::all_of(word, is_digit);
    if (is_heading || (word.empty() && fields.empty())) continue;
    if (vectors.width == 0) vectors.width = fields.size();
    if (vectors.width == 0 || vectors.width > kMaxModelWidth)
      return failure(line,
                     fmt::format("Expected a word and from 1 to {} numbers, such as `dog 0.1 -0.7`.", kMaxModelWidth));
    // GloVe has a few words with blanks in them, which no sentence can have.
    if (fields.size() > vectors.width && !component_in(fields.front().in(text))) continue;
    if (fields.size() != vectors.width) {
      return failure(line, fmt::format("This word has {}, but the first has {}.", counted(fields.size(), "number"),
                                       vectors.width));
    }
    std::vector<double> numbers;
    double squares = 0;
    for (const Span field : fields) {
      const std::optional<double> number = component_in(field.in(text));
      if (!number)
        return failure(field, "Expected a number. The vectors must be text: a word and its numbers on each line.");
      squares += numbers.emplace_back(*number) * *number;
    }
    if (vectors.words.find(word) != kNone) continue;
    vectors.words.add(word);
    const double scale = squares > 0 ? kVectorLength / std::sqrt(squares) : 0;
    for (const double number : numbers) vectors.values.push_back(static_cast<float>(number * scale));
    if (!is_wanted) spare_numbers += vectors.width;
  }
  if (vectors.width == 0) return failure({}, "There is no vector here. A line looks like `dog 0.1 -0.7`.");
  return {std::move(vectors)};
}

}  // namespace earley::inline treebank
