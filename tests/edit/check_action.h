#pragma once

#include "engine/edit/actions/offer.h"
#include "tests/edit/marked_files.h"

namespace earley::testing {

/// A file as the server knows it after a save.
struct Analysed {
  explicit Analysed(const MarkedFiles& files);

  std::vector<SampleResult> samples;
  editing::EditContext context;
};

/// The outcome of the first offer whose title contains `title`. With none, the refusal is "not offered".
editing::Change outcome_of(std::string_view title, const MarkedFiles& files);
void check_action(std::string_view title, std::string_view before, std::string_view expected);
std::string refusal_of(std::string_view title, std::string_view marked);

}  // namespace earley::testing
