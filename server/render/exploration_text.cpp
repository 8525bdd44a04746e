#include "server/render/exploration_text.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/text/display.h"
#include "server/render/text.h"

namespace earley::inline render {

namespace {

constexpr size_t kLongestSentenceLine = 200;
constexpr size_t kTrackCells = 16;
/// A forest with more ambiguous nodes says more as choices.
constexpr size_t kMostListedAmbiguousNodes = 12;

/// Where the words are in the sentence: "···━━━━·········".
std::string track_of(Span span, size_t length) {
  const size_t whole = std::max<size_t>(length, 1);
  const size_t first = std::min(span.begin * kTrackCells / whole, kTrackCells - 1);
  const size_t limit = std::max((span.end * kTrackCells + whole - 1) / whole, first + 1);
  std::string track;
  for (size_t cell = 0; cell < kTrackCells; ++cell) track += first <= cell && cell < limit ? "━" : "·";
  return track;
}

std::string bracketed_choice(const ShownChoice& choice) {
  return fmt::format("[{} {}]{}{}", choice.label, choice.words, choice.detail.empty() ? "" : "  by ", choice.detail);
}

std::string choice_lines(const Exploration& exploration, size_t length) {
  size_t width = 0;
  for (const ExploredChoice& choice : exploration.choices) width = std::max(width, display_width(choice.leaves));
  std::string lines;
  for (const ExploredChoice& choice : exploration.choices) {
    lines +=
        fmt::format("{} {} {}{}  {}\n", choice.is_taken ? "•" : " ", track_of(choice.shown.about.span, length),
                    padded_to("", width - display_width(choice.leaves)), choice.leaves, bracketed_choice(choice.shown));
  }
  if (exploration.choices_left_out > 0) {
    lines += fmt::format("  … and {} more, which show as you decide these\n", exploration.choices_left_out);
  }
  return lines;
}

std::string reading_lines(const Exploration& exploration) {
  std::vector<TreeView> views;
  for (const ExploredReading& reading : exploration.readings) views.push_back(reading.view);
  if (views.empty()) return "";
  if (views.front().reading.empty()) return '\n' + tree_text(views.front());
  const std::string_view heading = exploration.remaining.clamped == 1 ? "The reading that is left" : "Readings";
  return fmt::format("\n{}\n{}\n{}", heading, readings_text(views, exploration.first),
                     trees_text(views, kTreesColumns, exploration.first));
}

}  // namespace

ExplorationText exploration_text(const ReadingList& readings, const Exploration& exploration, std::string_view title,
                                 std::string_view notice) {
  ExplorationText page{fmt::format("{}\n{}\n", excerpt(readings.text(), kLongestSentenceLine), title)};
  std::string& text = page.text;
  const auto next_line = [&] { return static_cast<uint32_t>(std::ranges::count(text, '\n')); };
  if (!notice.empty()) text += fmt::format("\n{}\n", notice);

  if (!exploration.rulings.empty()) text += "\nDecided\n";
  page.first_ruling_line = next_line();
  for (const ExploredRuling& ruling : exploration.rulings) {
    text += fmt::format("{} {}{}\n", ruling.keeps ? "✓" : "✗", bracketed_choice(ruling.shown),
                        ruling.applies ? "" : "  (passed over: it would leave no reading)");
  }

  if (!exploration.choices.empty()) text += "\nChoices, with the readings that each leaves\n";
  page.first_choice_line = next_line();
  text += choice_lines(exploration, readings.text().size()) + reading_lines(exploration);

  const size_t ambiguous = std::ranges::count_if(exploration.graph.nodes, &ForestViewNode::is_ambiguous);
  if (ambiguous > 0 && ambiguous <= kMostListedAmbiguousNodes) {
    text += "\nThe shared forest\n" + forest_text(readings.language(), exploration.graph, readings.text());
  }
  return page;
}

}  // namespace earley::inline render
