#include "engine/analysis/best_readings.h"

#include <fmt/format.h>

#include <cmath>

#include "engine/analysis/ranking.h"
#include "engine/grammar/weights.h"

namespace earley::inline analysis {
namespace {

BestReadings readings_by_weight(Ranking ranking) {
  BestReadings best{.obstacle = std::move(ranking.obstacle)};
  for (RankedTree& ranked : ranking.trees) {
    best.trees.push_back(std::move(ranked.tree));
    Standing& standing = best.standings.emplace_back(Standing{.log_probability = ranked.log_probability});
    if (ranking.log_total && std::isfinite(*ranking.log_total))
      standing.share = std::exp(ranked.log_probability - *ranking.log_total);
  }
  return best;
}

}  // namespace

BestReadings readings_by_preference(const Forest& forest, const std::optional<ToolReading>& preferred, size_t count) {
  BestReadings best;
  if (preferred) best = {{preferred->tree}, {{.preferred_by = preferred->reason}}};
  const Trees all(forest);
  const uint64_t total = ClampedCounts(forest, bottom_up(forest)).of(Child::of_node(forest.root));
  size_t nodes = 0;
  for (uint64_t index = 0; index < total && best.trees.size() < count; ++index) {
    if (best.trees.size() == kMaxRankedTrees || nodes > kMaxRankedNodes) {
      best.obstacle = ranking_limit();
      break;
    }
    Tree tree = all.at(index);
    nodes += tree.nodes.size();
    if (!preferred || tree != preferred->tree) best.trees.push_back(std::move(tree));
  }
  best.standings.resize(best.trees.size());
  return best;
}

std::string describe_standing(const Standing& standing) {
  if (standing.score) return fmt::format("score {:.6g}", *standing.score);
  if (!standing.preferred_by.empty()) return fmt::format("chosen by {}", standing.preferred_by);
  if (!standing.log_probability) return {};
  const std::string share =
      standing.share && *standing.share < 1 ? fmt::format(" ({:.3g}%)", *standing.share * 100) : "";
  return "probability " + probability_text(*standing.log_probability) + share;
}

ReadingRanker::ReadingRanker(const Language& language) : language_(&language) {
  if (has_weights(language.syntax())) log_weights_ = log_weights(language.syntax(), language.grammar());
}

std::optional<BestReadings> ReadingRanker::best(const Forest& forest, LexerKind lexer, size_t count) const {
  if (is_weighted()) return readings_by_weight(rank_trees(forest, log_weights_, count));
  const std::optional<ToolReading> preferred = language_->tool().reading(forest, lexer);
  if (!preferred) return std::nullopt;
  return readings_by_preference(forest, preferred, count);
}

}  // namespace earley::inline analysis
