// The best tree by an outside model's scores for labelled spans, as a neural span parser gives them.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <unordered_map>

#include "engine/earley/node_spans.h"
#include "engine/earley/tree.h"

namespace earley::inline treebank {

/// Steps spent where rules can derive each other over the same text.
inline constexpr uint64_t kMaxSpanScoreSteps = 20'000'000;

/// A rule over the tokens [begin, end).
struct LabelledSpan {
  uint32_t begin = 0;
  uint32_t end = 0;
  SymbolId label = kNone;

  auto operator<=>(const LabelledSpan&) const = default;
};

/// For one sentence. A span that is not listed scores 0.
struct SpanScores {
  std::map<LabelledSpan, double> scores;
  /// The greatest end, and where it is written.
  uint32_t last_end = 0;
  Span last_end_at;
};

struct SpanScoreFile {
  std::vector<SpanScores> sentences;
  /// Labels that are no rule of the grammar, in the order met. Their scores are left out.
  std::vector<std::string> unknown_labels;
  std::optional<Diagnostic> error;
};

/// Lines of `BEGIN END LABEL SCORE`, with a blank line between sentences. A line that starts with `#` is a comment.
SpanScoreFile read_span_scores(const SourceFile& file, const Grammar& grammar);

struct ScoredTree {
  Tree tree;
  double score = 0;
};

/// The score of a rule over some tokens.
using SpanScorer = std::function<double(const LabelledSpan&)>;

/// Gives a forest's packings the scores of the rules that they finish. It refers to the forest.
class PackingScorer {
 public:
  explicit PackingScorer(const Forest& forest);

  /// Where a lexer cuts in several ways, they are those of the first tree.
  const std::vector<Token>& tokens() const { return tokens_; }
  double score(NodeId packing, const SpanScorer& scorer);

 private:
  const Forest& forest_;
  NodeSpans spans_;
  std::vector<Token> tokens_;
  std::unordered_map<uint32_t, uint32_t> token_beginning_at_;
  std::unordered_map<uint32_t, uint32_t> token_ending_at_;
};

/// The tree whose rules' scores have the greatest sum, and of those the smallest. So that a cycle cannot gain without
/// end, no span with a positive score occurs twice in it. The forest has a root. Nothing past kMaxSpanScoreSteps.
std::optional<ScoredTree> best_scored_tree(const Forest& forest, const SpanScorer& scorer);
std::optional<ScoredTree> best_scored_tree(const Forest& forest, const SpanScores& scores);

}  // namespace earley::inline treebank
