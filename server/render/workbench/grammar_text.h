// What `cnf` and `compare` print, in the terminal and in the editor.
#pragma once

#include <array>

#include "engine/workbench/compare.h"
#include "engine/workbench/normal_form.h"

namespace earley::inline render {

/// As `--step` spells it.
std::string_view name_of(NormalStep step);

/// Those that the bnf notation can spell: all from the first that has no EOF.
std::span<const NormalStage> writable_stages(const NormalForm& form);
/// One of those as a bnf file. Comments say what it does not carry over from the language.
std::string normal_form_text(const Language& language, const NormalForm& form, const NormalStage& stage);
/// Each stage that changed something, under a comment that names its step.
std::string normal_steps_text(const Language& language, const NormalForm& form);
std::string normal_form_limit();

struct ComparedFile {
  const Language& language;
  /// What the report calls it.
  std::string name;
};

/// By side: the tree of Difference::readings in labelled brackets, or nothing where there is none.
std::array<std::string, 2> compared_trees(const std::array<ComparedFile, 2>& files, const Difference& difference);
/// In a corpus file: where the other grammar stops, or where the trees first differ.
Position place_of_difference(const std::array<ComparedFile, 2>& files, const Difference& difference);

std::string comparison_text(const std::array<ComparedFile, 2>& files, const Comparison& comparison);

}  // namespace earley::inline render
