// A grammar that is read straight off a treebank has too little context, rules that are too long, and no word that it
// has not seen. These mend that (after Klein and Manning 2003).
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/treebank/name_marks.h"

namespace earley::inline treebank {

/// Trees whose labels say more, and whose rules say less. With parents, and one sibling remembered,
///
///     (S (NP (DT a) (JJ big) (NN dog)) …)    becomes    (S (NP^S (DT a) (NP^S~DT (JJ big) (NP^S~JJ (NN dog)))) …)
std::vector<TreebankTree> refined_trees(std::span<const TreebankTree> trees, const InduceOptions& options,
                                        const NameMarks& marks);

/// Words that the treebank lacks, told by their look.
struct WordClass {
  /// "lower-ing".
  std::string name;
  std::string regex;
};

/// A share of an occurrence that a part of speech is credited with.
struct Credit {
  std::string tag;
  /// A word, or the name of a class.
  std::string what;
  bool is_class = false;
  double count = 0;
};

struct Smoothing {
  /// Each word is in exactly one.
  std::vector<WordClass> classes;
  std::vector<Credit> credits;
};

/// What the refined trees might have had as well: new words, and known words with other parts of speech.
Smoothing smoothing_of(std::span<const TreebankTree> refined, const InduceOptions& options, const NameMarks& marks);

}  // namespace earley::inline treebank
