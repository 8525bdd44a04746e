#pragma once

#include <string>
#include <string_view>

#include "server/render/exploration.h"

namespace earley::inline render {

/// An exploration as a page of text. Its first line is the sentence, and its second the title.
struct ExplorationText {
  std::string text;
  /// Counting from 0. Each ruling and each choice has one line.
  uint32_t first_ruling_line = 0;
  uint32_t first_choice_line = 0;
};

/// `notice` may be empty.
ExplorationText exploration_text(const ReadingList& readings, const Exploration& exploration, std::string_view title,
                                 std::string_view notice);

}  // namespace earley::inline render
