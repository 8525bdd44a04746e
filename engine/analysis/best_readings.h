// A sentence's trees, best first, by whatever its grammar gives to rank them: weights, priorities or order.
#pragma once

#include "engine/analysis/language.h"
#include "engine/earley/tree.h"

namespace earley::inline analysis {

/// Why a tree stands where it does. All of it is empty for a tree that only follows a preferred one.
struct Standing {
  std::optional<double> log_probability;
  /// Of the sentence's probability, where its trees are finitely many.
  std::optional<double> share;
  /// The sum of its spans' scores.
  std::optional<double> score;
  /// "priority" or "order".
  std::string_view preferred_by;
};

/// "probability 0.0009072 (57%)", "chosen by priority".
std::string describe_standing(const Standing& standing);

struct BestReadings {
  std::vector<Tree> trees;
  /// One for each tree.
  std::vector<Standing> standings;
  /// Why there are fewer trees than were asked for and exist, as a sentence. Otherwise empty.
  std::string obstacle;
};

/// The preferred tree, if there is one, and then the others in the forest's order.
BestReadings readings_by_preference(const Forest& forest, const std::optional<ToolReading>& preferred, size_t count);

/// Ranks a language's trees by something outside its grammar. Threads may share it.
class OutsideRanker {
 public:
  virtual ~OutsideRanker() = default;
  /// The forest has a root, and is of `text`. Where it cannot rank them, there are no trees.
  virtual BestReadings best(const Forest& forest, std::string_view text, size_t count) const = 0;
};

/// It refers to the language.
class ReadingRanker {
 public:
  explicit ReadingRanker(const Language& language);

  bool is_weighted() const { return !log_weights_.empty(); }
  /// Nothing where the grammar does not rank this forest's trees. The forest has a root.
  std::optional<BestReadings> best(const Forest& forest, LexerKind lexer, size_t count) const;

 private:
  const Language* language_;
  std::vector<double> log_weights_;
};

}  // namespace earley::inline analysis
