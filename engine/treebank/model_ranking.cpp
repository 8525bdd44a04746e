#include "engine/treebank/model_ranking.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <mutex>
#include <utility>

#include "engine/analysis/ranking.h"
#include "engine/text/display.h"
#include "engine/treebank/model_file.h"
#include "engine/treebank/name_marks.h"
#include "engine/treebank/span_scores.h"

namespace earley::inline treebank {

namespace {

/// Phrases that are less likely than this are not asked whether they cross or hold a span.
constexpr double kLeastPhraseThatCounts = 0.001;
/// A harmless bracket still costs a little, so that a reading gains nothing by adding some.
constexpr double kHarmlessShare = 0.99;

/// By symbol. Names match in any case, since Lark and ANTLR want a rule's in lower case.
std::vector<RuleMeaning> meanings_of_rules(const SpanModel& model, const Language& language) {
  std::map<std::string, RuleMeaning> by_name;
  for (uint32_t label = 0; label < model.labels.size(); ++label) {
    for (const std::string& name : model.labels[label]) {
      std::vector<uint32_t>& labels = by_name[in_lower_case(name)].labels;
      if (labels.empty() || labels.back() != label) labels.push_back(label);
    }
  }
  for (uint32_t tag = 0; tag < model.tags.size(); ++tag) by_name[in_lower_case(model.tags.names()[tag])].tag = tag;
  const Grammar& grammar = language.grammar();
  const NameMarks marks = NameMarks::of(language).value_or(NameMarks{});
  std::vector<RuleMeaning> meanings(grammar.symbol_count());
  for (const SymbolId id : grammar.nonterminals()) {
    const Symbol& symbol = grammar.symbol(id);
    meanings[id] = symbol.is_helper() || marks.is_part(symbol.name)
                       ? RuleMeaning{.is_hidden = true}
                       : by_name[in_lower_case(marks.label_of(symbol.name))];
  }
  return meanings;
}

/// What a model expects of one sentence.
class Expectations {
 public:
  Expectations(const SpanModel& model, const Words& words)
      : label_count_(model.labels.size()), tag_count_(model.tags.size()) {
    const SentenceInput input = model.input_for(words);
    scores_ = std::move(model.network().score({&input, 1}).front());
    for (uint32_t length = 1; length <= words.size(); ++length) {
      for (uint32_t begin = 0; begin + length <= words.size(); ++begin) {
        const WordRange range{begin, begin + length};
        double probability = 0;
        for (uint32_t label = 0; label < label_count_; ++label) probability += probability_of(range, label);
        if (probability >= kLeastPhraseThatCounts) phrases_.push_back({range, probability});
      }
    }
  }

  /// From -1 to 1: the probability that the phrase is right, less the probability that it is wrong.
  ///
  /// It may be neither. A treebank has (VP saw stars (PP with ears)) where a grammar has VP → VP PP. The grammar's
  /// inner VP is then some children of a right VP, which is harmless. A name that the model lacks is wrong only by
  /// crossing.
  double score(WordRange range, const RuleMeaning& meaning) const {
    const bool is_word = range.begin + 1 == range.end;
    const bool is_known = !meaning.labels.empty() || (is_word && meaning.tag != kNone);
    double right = probability_of(range, meaning);
    if (is_word && meaning.tag != kNone) right += scores_.tags[range.begin * tag_count_ + meaning.tag];
    right = std::min(right, 1.0);
    double uncrossed = 1;
    double has_same_parent = 0;
    double has_no_parent_yet = 1;
    for (const auto& [other, probability] : phrases_) {
      const bool holds = other.begin <= range.begin && range.end <= other.end;
      const bool is_held = range.begin <= other.begin && other.end <= range.end;
      if (holds && !is_held) {
        has_same_parent += has_no_parent_yet * probability_of(other, meaning);
        has_no_parent_yet *= std::max(1 - probability, 0.0);
      } else if (!is_held && other.begin < range.end && range.begin < other.end) {
        uncrossed *= std::max(1 - probability, 0.0);
      }
    }
    const double harmless = kHarmlessShare * uncrossed * (is_known ? has_same_parent : 1);
    return right - (1 - right) * (1 - harmless);
  }

 private:
  double probability_of(WordRange range, uint32_t label) const {
    return scores_.labels[span_index(range.begin, range.end) * label_count_ + label];
  }
  double probability_of(WordRange range, const RuleMeaning& meaning) const {
    double sum = 0;
    for (const uint32_t label : meaning.labels) sum += probability_of(range, label);
    return sum;
  }

  size_t label_count_;
  size_t tag_count_;
  SentenceScores scores_;
  /// Shortest first, with the probability that each is a phrase of any label.
  std::vector<std::pair<WordRange, double>> phrases_;
};

/// An editor loads a grammar on every keystroke, so the last model is kept for as long as its file stays the same.
std::shared_ptr<const SpanModel> remembered_model(const SharedFile& file, std::string& problem) {
  static std::mutex mutex;
  static SharedFile last_file;
  static std::shared_ptr<const SpanModel> last_model;
  const std::lock_guard lock(mutex);
  if (last_file && last_file->text() == file->text()) return last_model;
  ReadModel read = read_model(file->text());
  problem = std::move(read.problem);
  if (!read.model) return nullptr;
  last_file = file;
  return last_model = std::make_shared<const SpanModel>(std::move(*read.model));
}

}  // namespace

ModelRanker::ModelRanker(std::shared_ptr<const SpanModel> model, const Language& language)
    : model_(std::move(model)), meanings_(meanings_of_rules(*model_, language)) {}

BestReadings ModelRanker::best(const Forest& forest, std::string_view text, size_t count) const {
  PackingScorer packings(forest);
  Words words;
  for (const Token& token : packings.tokens()) words.push_back(token.span.in(text));
  if (words.empty()) return {};
  if (words.size() > kMaxModelWords)
    return {.obstacle = fmt::format("A model ranks sentences of at most {} words.", kMaxModelWords)};
  const Expectations expectations(*model_, words);
  std::map<LabelledSpan, double> known;
  const SpanScorer scorer = [&](const LabelledSpan& span) {
    if (meanings_[span.label].is_hidden) return 0.0;
    const auto [entry, is_new] = known.try_emplace(span);
    if (is_new) entry->second = expectations.score({span.begin, span.end}, meanings_[span.label]);
    return entry->second;
  };

  if (bottom_up(forest).has_cycle) {
    std::optional<ScoredTree> first = best_scored_tree(forest, scorer);
    if (!first) return {.obstacle = fmt::format("Scoring the cycles takes more than {} steps.", kMaxSpanScoreSteps)};
    // Going round a cycle could gain without end, so there is no second best. The others follow with no score.
    BestReadings best = readings_by_preference(forest, ToolReading{std::move(first->tree)}, count);
    best.standings.front() = {.score = first->score};
    return best;
  }
  BestReadings best;
  Ranking ranking = rank_trees(
      forest, [&](NodeId packing) { return packings.score(packing, scorer); }, count);
  for (RankedTree& ranked : ranking.trees) {
    best.trees.push_back(std::move(ranked.tree));
    best.standings.push_back({.score = ranked.log_probability});
  }
  best.obstacle = std::move(ranking.obstacle);
  return best;
}

TaggedModel load_tagged_model(const Language& language, const FileLoader& loader) {
  const PathTag& tag = *language.tags().model;
  LoadedFile loaded =
      loader((std::filesystem::path(language.file().path()).parent_path() / tag.path).lexically_normal());
  const std::shared_ptr<const SpanModel> model = loaded.file ? remembered_model(loaded.file, loaded.problem) : nullptr;
  if (model) return {std::make_shared<const ModelRanker>(model, language)};
  return {.warning = Diagnostic{tag.where, Severity::Warning, "unusable-model",
                                fmt::format("{} {}. The readings are ranked without it.", quoted_excerpt(tag.path, 120),
                                            loaded.problem)}};
}

}  // namespace earley::inline treebank
