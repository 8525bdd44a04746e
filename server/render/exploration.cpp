#include "server/render/exploration.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/analysis/ranking.h"
#include "engine/frontend/wording.h"
#include "engine/text/display.h"

namespace earley::inline render {

namespace {

constexpr size_t kLongestChoiceWords = 56;

/// "16,796", without the noun.
std::string bare_count(const Count& count) {
  if (count.is_unknown()) return "very many";
  const std::string phrase = describe_count(count);
  return phrase.substr(0, phrase.rfind(' '));
}

std::string choice_words(std::string_view text, Span span, size_t most) {
  if (span.empty()) return "ε";
  const std::string words = with_single_blanks(span.in(text));
  return words.empty() ? "␣" : excerpt(words, most);
}

ShownChoice shown_choice(const ReadingList& readings, const Discriminant& about) {
  const Grammar& grammar = readings.language().grammar();
  const std::string_view text = readings.text();
  ShownChoice shown{about, about.symbol == kNone ? "?" : excerpt(grammar.symbol(about.symbol).name),
                    choice_words(text, about.span, kLongestChoiceWords)};
  if (!about.is_step()) return shown;
  if (about.dot > 1 && !about.span.empty()) {
    shown.words = choice_words(text, {about.span.begin, about.split}, kLongestChoiceWords / 2) + " ¦ " +
                  choice_words(text, {about.split, about.span.end}, kLongestChoiceWords / 2);
  }
  // Alternatives can be spelled alike, and a repetition's always are.
  const IdRange<ProductionId> siblings = grammar.productions_of(about.symbol);
  shown.detail = excerpt(alternative_spelling(readings.language().syntax(), grammar, about.production));
  if (siblings.size() > 1) shown.detail += fmt::format(" #{}", about.production - siblings.first + 1);
  return shown;
}

class TextExplorer {
 public:
  TextExplorer(const ReadingList& readings, const Count& count, const ExploreOptions& options)
      : readings_(readings), count_(count), options_(options), part_(options.part) {
    part_.words = options.choices.selection;
    // Choices among only some of the trees would have the wrong counts.
    const Forest& whole = readings.forest();
    const bool is_too_large = whole.omission || whole.packings.size() > kMaxExploredPackings;
    if (is_too_large && count.text != "1") result_.obstacle = "This forest is too large for a list of choices.";
    if (!is_too_large && (count.clamped > 1 || part_.words || !options.rulings.empty())) {
      narrowed_.emplace(readings.forest());
    }
  }

  Exploration explore() && {
    apply_rulings();
    if (narrowed_ && result_.remaining.clamped > 1) list_choices();
    add_readings();
    mark_taken_choices();
    if (narrowed_ && part_.words) narrowed_->descend_to(*part_.words);
    result_.graph = view_of(forest());
    return std::move(result_);
  }

 private:
  const Forest& forest() const { return narrowed_ ? narrowed_->forest() : readings_.forest(); }

  void apply_rulings() {
    for (const Ruling& ruling : options_.rulings) {
      const bool applies = narrowed_ && !options_.choices.stop.stop_requested() && narrowed_->apply(ruling);
      result_.rulings.push_back({shown_choice(readings_, ruling.about), ruling.keeps, applies});
      if (applies) applied_.push_back(ruling);
    }
    result_.remaining = applied_.empty() ? count_ : count_trees(forest(), options_.choices.stop);
    result_.headline = describe_count(count_);
    if (result_.remaining.text != count_.text) {
      result_.headline = fmt::format("{} of {} parses", bare_count(result_.remaining), bare_count(count_));
    }
  }

  /// The part that is shown takes in the choices that are listed.
  void list_choices() {
    const OpenChoices open = open_choices(*narrowed_, options_.choices);
    result_.choices_left_out = open.left_out;
    for (const OpenChoice& choice : open.listed) {
      result_.choices.push_back({shown_choice(readings_, choice.about), bare_count(choice.trees), choice.share});
      const Span span = choice.about.span;
      if (part_.words)
        part_.words = Span{std::min(part_.words->begin, span.begin), std::max(part_.words->end, span.end)};
    }
  }

  bool is_left(const Tree& tree) const {
    std::vector<Discriminant> ruled_on;
    for (const Ruling& ruling : applied_) ruled_on.push_back(ruling.about);
    return std::ranges::equal(found_in(tree, ruled_on), applied_, {}, {}, &Ruling::keeps);
  }

  void add_readings() {
    result_.first = options_.first;
    const size_t limit = std::min(options_.first, kMaxRankedTrees) + options_.count;
    if (options_.count == 0 || options_.first >= result_.remaining.clamped) return;
    const std::optional<ToolReading>& tools = readings_.tools_reading();
    const size_t known = readings_.first().trees.size();
    BestReadings best = applied_.empty() && (limit <= known || known == count_.clamped)
                            ? readings_.first()
                            : readings_.first_of(forest(), tools && is_left(tools->tree), limit);
    if (!best.obstacle.empty()) result_.obstacle = best.obstacle;
    for (size_t index = options_.first; index < std::min(limit, best.trees.size()); ++index) {
      TreeView view = part_view_of(readings_, best.trees[index], best.standings[index], part_);
      const uint32_t top = top_of_part(readings_.language().grammar(), best.trees[index], part_);
      result_.readings.push_back({std::move(best.trees[index]), std::move(view), top});
    }
  }

  void mark_taken_choices() {
    if (result_.readings.empty()) return;
    std::vector<Discriminant> listed;
    for (const ExploredChoice& choice : result_.choices) listed.push_back(choice.shown.about);
    const std::vector<bool> found = found_in(result_.readings.front().tree, listed);
    for (size_t index = 0; index < found.size(); ++index) result_.choices[index].is_taken = found[index];
  }

  const ReadingList& readings_;
  const Count& count_;
  const ExploreOptions& options_;
  TreePart part_;
  std::optional<NarrowedForest> narrowed_;
  std::vector<Ruling> applied_;
  Exploration result_;
};

}  // namespace

Exploration explore(const ReadingList& readings, const Count& count, const ExploreOptions& options) {
  return TextExplorer(readings, count, options).explore();
}

}  // namespace earley::inline render
