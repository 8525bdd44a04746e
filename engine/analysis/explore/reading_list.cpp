#include "engine/analysis/explore/reading_list.h"

#include <algorithm>
#include <array>

namespace earley::inline analysis {

namespace {

/// How many readings are told from each other. Lenses need them on every keystroke, so a long text has just two.
constexpr size_t kReadingsToldTogether = 8;
constexpr size_t kLongTextBytes = 2'000;

}  // namespace

ReadingList::ReadingList(const Language& language, const Forest& forest, std::string_view text, LexerKind lexer,
                         const std::optional<ToolReading>& tools)
    : language_(language), forest_(forest), text_(text), lexer_(lexer), tools_(tools) {
  first_ = first_of(forest, true, text.size() > kLongTextBytes ? 2 : kReadingsToldTogether);
  if (first_.trees.size() > 1)
    captions_ = contrast(language.syntax(), language.grammar(), first_.trees, words_in(text));
}

BestReadings ReadingList::first_of(const Forest& some, bool has_tools, size_t count) const {
  const OutsideRanker* const model = language_.model().ranker.get();
  BestReadings ranked = model != nullptr ? model->best(some, text_, count) : BestReadings{};
  if (!ranked.trees.empty()) return ranked;
  if (const ReadingRanker ranker(language_); ranker.is_weighted()) ranked = *ranker.best(some, lexer_, count);
  if (!ranked.trees.empty()) return ranked;
  // The tool is not asked again, since it would take some other tree where its own is ruled out.
  BestReadings plain = readings_by_preference(some, has_tools ? tools_ : std::nullopt, count);
  if (!ranked.obstacle.empty()) plain.obstacle = std::move(ranked.obstacle);
  return plain;
}

Reading ReadingList::caption_of(const Tree& tree) const {
  if (captions_.empty()) return {};
  const auto known = std::ranges::find(first_.trees, tree);
  if (known != first_.trees.end()) return captions_[known - first_.trees.begin()];
  const std::array pair{first_.trees.front(), tree};
  return contrast(language_.syntax(), language_.grammar(), pair, words_in(text_), ReadingLength::Whole).back();
}

}  // namespace earley::inline analysis
