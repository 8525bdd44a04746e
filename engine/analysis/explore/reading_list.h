#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "engine/analysis/best_readings.h"
#include "engine/analysis/readings.h"

namespace earley::inline analysis {

/// A text's readings, in the one order and with the one caption that every view gives them. The likeliest comes first,
/// or the one that the author's tool takes. It refers to all that it is given.
class ReadingList {
 public:
  /// The forest has a root. `tools` is the tool's reading, if that is known.
  ReadingList(const Language& language, const Forest& forest, std::string_view text, LexerKind lexer,
              const std::optional<ToolReading>& tools);

  const Language& language() const { return language_; }
  const Forest& forest() const { return forest_; }
  std::string_view text() const { return text_; }
  const std::optional<ToolReading>& tools_reading() const { return tools_; }

  /// The first few, and at least two if there are that many.
  const BestReadings& first() const { return first_; }
  /// The first `count` among some of the trees. `has_tools` tells whether the tool's is one of them.
  BestReadings first_of(const Forest& some, bool has_tools, size_t count) const;

  /// It does not depend on what is shown beside the tree: the first few are told from each other, and any other tree
  /// from the very first. Empty if there is only one reading.
  Reading caption_of(const Tree& tree) const;

 private:
  const Language& language_;
  const Forest& forest_;
  std::string_view text_;
  LexerKind lexer_;
  const std::optional<ToolReading>& tools_;
  BestReadings first_;
  /// One for each of `first_`.
  std::vector<Reading> captions_;
};

}  // namespace earley::inline analysis
