// Penn-style treebanks: reading them, inducing a grammar from one, and scoring one against another.
#pragma once

#include <optional>
#include <set>

#include "engine/analysis/parseval.h"
#include "engine/grammar/grammar.h"
#include "engine/syntax/bracket_tree.h"
#include "engine/text/source_file.h"

namespace earley::inline treebank {

inline constexpr size_t kMaxTreebankBytes = size_t{64} << 20;

enum class FunctionTags : uint8_t { Strip, Keep };

struct TreebankTree {
  /// With no traces (-NONE-) and none of the constituents that held only traces, so it may have no node at all. The
  /// root's label is empty only if its brackets hold several trees.
  BracketTree tree;
  /// Where it starts, and where its last label or word does.
  Location where;
  uint32_t last_offset = 0;
  /// The brackets with no label that were taken off around it.
  uint32_t outer_brackets = 0;
};

/// Whether a node's only child is a word.
inline bool is_part_of_speech(const BracketTree& tree, uint32_t index) {
  return tree.nodes[index].end == index + 2 && tree.nodes[index + 1].is_word;
}

struct Treebank {
  std::vector<TreebankTree> trees;
  std::optional<Diagnostic> error;
};

/// Stripped, NP-SBJ-1 and NP=2 are NP, and -LRB- is itself. Locations name the file as `id`.
Treebank read_treebank(std::string_view text, FileId id, FunctionTags tags = FunctionTags::Strip);

/// evalb pairs trees by their lines, so a blank line is a sentence with no tree. Where that makes two files of one tree
/// a line equally long, it adds those sentences.
void pair_by_lines(const SourceFile& gold_file, Treebank& gold, const SourceFile& test_file, Treebank& test);

struct InduceOptions {
  /// Adds classes for the words that the trees lack.
  bool unknown_words = false;
  /// Adds its parent's label to each label.
  bool parents = false;
  /// Cuts each rule into steps of one child, which depends on so many children before it.
  std::optional<uint64_t> markov;
};

struct InducedGrammar {
  /// A terminal's name is its word. Each rule's productions are in order of falling weight. Where the trees have
  /// several roots, a rule TOP is added above them.
  Grammar grammar;
  /// By production: how often it occurs, as a share of its rule's. Smoothing adds to the weights, not to the counts.
  std::vector<double> weights;
  std::vector<size_t> counts;
  /// So many of the last terminals are classes of words, and their names are regexes.
  uint32_t class_count = 0;
  /// The comments that its file starts with.
  std::vector<std::string> tags;
};

/// Some tree has a node.
InducedGrammar induce_grammar(std::span<const TreebankTree> trees, const InduceOptions& options = {});

/// The defaults are those of evalb's COLLINS.prm.
struct EvalOptions {
  /// Constituents with these labels do not count, and words with these parts of speech are left out.
  std::set<std::string, std::less<>> ignored{"TOP", ",", ":", "``", "''", "."};
};

struct SentenceScore {
  /// Where the test tree starts.
  Location where;
  ConstituentMatch match;
  size_t words = 0;
  /// Words that have the same part of speech in both.
  size_t tags_matched = 0;
};

struct Evaluation {
  std::vector<SentenceScore> sentences;
  /// Test trees with no word, as a parser gives for a sentence that it rejects.
  size_t skipped = 0;
  /// A warning for each test tree with other words than its gold tree.
  std::vector<Diagnostic> mismatches;
  /// The constituents of those two kinds of sentence, none of them matched. evalb leaves them out.
  Parseval failed;
  /// The two do not have equally many sentences.
  std::optional<Diagnostic> error;
};

Evaluation evaluate(std::span<const TreebankTree> gold, std::span<const TreebankTree> test,
                    const EvalOptions& options = {});

}  // namespace earley::inline treebank
