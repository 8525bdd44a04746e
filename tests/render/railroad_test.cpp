#include "server/render/diagrams/railroad.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <map>
#include <random>
#include <set>
#include <tuple>

#include "engine/analysis/text_parser.h"
#include "engine/earley/count.h"
#include "tests/support/fixtures.h"

namespace earley::testing {
namespace {

Drawing first_railroad(const Language& language, const RailroadOptions& options = {}) {
  return railroad_of(language, RuleFinder(language.syntax()), language.grammar().symbol(language.grammar().start).rule,
                     options);
}

std::string railroad_text(const std::string& name, const std::string& grammar, const RailroadOptions& options = {}) {
  return '\n' + drawing_text(first_railroad(*load(grammar, name), options));
}

/// Runs a train over a drawing's geometry, as a reader's eye would. It goes straight on, or takes a curve.
class Train {
 public:
  /// Only on the tracks of `path`, if that is one.
  Train(const Drawing& drawing, PathSet path) {
    for (const Drawing::Track& track : drawing.tracks) {
      if ((track.paths & path) == path) add_track(track.points);
    }
    for (const Drawing::Label& label : drawing.labels) {
      if (!label.is_box) continue;
      const Cell left = cell_of(label.at);
      const Cell right{left.first + static_cast<int>(label.width()) - 1, left.second};
      const std::string letter = label.phrase.look == Look::Literal ? label.phrase.text.substr(1, 1) : "";
      boxes_[{left, {1, 0}}] = {right, letter};
      boxes_[{right, {-1, 0}}] = {left, letter};
    }
    start_ = cell_of(drawing.signs[0].at);
    end_ = cell_of(drawing.signs[1].at);
  }

  std::set<std::string> sentences(size_t longest) const {
    std::set<std::string> found;
    std::set<std::tuple<Cell, Cell, std::string>> seen;
    std::vector<std::tuple<Cell, Cell, std::string>> pending{{start_, {1, 0}, ""}};
    while (!pending.empty()) {
      auto [cell, heading, read] = pending.back();
      pending.pop_back();
      if (read.size() > longest || !seen.emplace(cell, heading, read).second) continue;
      if (cell == end_) found.insert(read);
      if (const auto box = boxes_.find({cell, heading}); box != boxes_.end()) {
        cell = box->second.first;
        read += box->second.second;
      }
      for (const Cell& next : {Cell{1, 0}, Cell{-1, 0}, Cell{0, 1}, Cell{0, -1}}) {
        if (next == heading ? steps_.contains({cell, next}) : curves_.contains({cell, heading, next})) {
          pending.emplace_back(Cell{cell.first + next.first, cell.second + next.second}, next, read);
        }
      }
    }
    return found;
  }

  bool runs_through(Drawing::Point point) const {
    return steps_.contains({cell_of(point), {0, 1}}) || steps_.contains({cell_of(point), {1, 0}});
  }

 private:
  /// A place, or a heading.
  using Cell = std::pair<int, int>;

  static Cell cell_of(Drawing::Point point) { return {point.column, point.row}; }
  static Cell reversed(Cell heading) { return {-heading.first, -heading.second}; }

  void add_track(const std::vector<Drawing::Point>& points) {
    Cell before{0, 0};
    for (size_t index = 1; index < points.size(); ++index) {
      Cell at = cell_of(points[index - 1]);
      const Cell to = cell_of(points[index]);
      const Cell heading{std::clamp(to.first - at.first, -1, 1), std::clamp(to.second - at.second, -1, 1)};
      REQUIRE((heading.first == 0 || heading.second == 0));
      curves_.insert({{at, before, heading}, {at, reversed(heading), reversed(before)}});
      while (at != to) {
        steps_.emplace(at, heading);
        at = {at.first + heading.first, at.second + heading.second};
        steps_.emplace(at, reversed(heading));
      }
      before = heading;
    }
  }

  std::set<std::pair<Cell, Cell>> steps_;
  std::set<std::tuple<Cell, Cell, Cell>> curves_;
  std::map<std::pair<Cell, Cell>, std::pair<Cell, std::string>> boxes_;
  Cell start_;
  Cell end_;
};

/// In Lark, over the letters a and b. It has lists of every shape, and choices long enough to stand in columns.
std::string random_rail_expression(std::mt19937& random, int depth) {
  const auto part = [&] { return random_rail_expression(random, depth - 1); };
  const auto letter = [&] { return std::string(random() % 2 == 0 ? "\"a\"" : "\"b\""); };
  if (depth == 0) return letter();
  const std::string one = part();
  switch (random() % 10) {
    case 0: return "(" + one + ")?";
    case 1: return "(" + one + ")*";
    case 2: return "(" + one + ")+";
    case 3: return "(" + one + " | " + part() + ")";
    case 4: return one + " (" + letter() + " " + one + ")*";
    case 5: return "(" + one + " " + letter() + ")* " + one;
    case 6: return "(" + one + ")? (" + part() + ")? (" + part() + ")?";
    case 7: {
      std::string choice = "(" + one;
      for (int count = 0; count < 15; ++count) choice += " | " + letter() + (random() % 2 == 0 ? letter() : "");
      return choice + ")";
    }
    default: return one + " " + part();
  }
}

std::vector<std::string> short_rail_texts(size_t longest) {
  std::vector<std::string> texts{""};
  for (size_t index = 0; texts[index].size() < longest; ++index) {
    for (const char letter : {'a', 'b'}) texts.push_back(texts[index] + letter);
  }
  return texts;
}

void check_labels_stand_free(const Drawing& drawing) {
  const Train train(drawing, 0);
  std::set<std::pair<uint32_t, uint32_t>> taken;
  bool is_free = true;
  for (const Drawing::Label& label : drawing.labels) {
    for (uint32_t offset = 0; offset < label.width(); ++offset) {
      const bool is_edge = label.is_box && (offset == 0 || offset + 1 == label.width());
      const Drawing::Point at{label.at.column + offset, label.at.row};
      is_free = is_free && taken.emplace(at.column, at.row).second && (is_edge || !train.runs_through(at));
    }
  }
  CHECK(is_free);
}

}  // namespace

TEST_CASE("a diagram has what is optional below the line, and the way back above it") {
  CHECK(railroad_text("a.lark", "start: \"if\" NAME (\"else\" start)? x+\nx: NAME\nNAME: /x/\n") == R"(
                                          ╭──←──╮
├── "if" ── NAME ──┬───────────────────┬──┴─ x ─┴──┤
                   ╰─ "else" ── start ─╯
)");
}

TEST_CASE("a list is one loop, however it is written") {
  const std::string loop = railroad_text("a.g4", "grammar a; s: x (',' x)*; x: 'x';");
  CHECK(loop == R"(
   ╭─ ',' ─╮
├──┴── x ──┴──┤
)");
  CHECK(railroad_text("a.g4", "grammar a; s: (x ',')* x; x: 'x';") == loop);
  CHECK(railroad_text("a.y", "%%\ns: x | s { act(); } ',' x; x: 'x';") == loop);
  CHECK(railroad_text("a.bnf", "<s> ::= <x> ',' <s> | <x>\n<x> ::= 'x'\n") == loop);
  CHECK(railroad_text("a.y", "%%\ns: x | s ',' x; x: 'x';", {.as_written = true}) == R"(
├──┬─ x ─────────────┬──┤
   ╰─ s ── ',' ── x ─╯
)");
}

TEST_CASE("a long sequence wraps evenly, and many short branches stand in columns") {
  CHECK(railroad_text("a.g", "s -> one two three four five six seven eight\n", {.columns = 44}) == R"(
├──── one ── two ── three ── four ──╮
   ╭────────────────────────────────╯
   ╰─ five ── six ── seven ── eight ────┤
)");
  CHECK(railroad_text("a.g", "s -> a | b | c | d | e | f | g | h | i | j | k | l | m | n | o\n") == R"(
├──┬────────┬────────╮
   ├─ a ─╮  ├─ f ─╮  ├─ k ─╮
   ├─ b ─┤  ├─ g ─┤  ├─ l ─┤
   ├─ c ─┤  ├─ h ─┤  ├─ m ─┤
   ├─ d ─┤  ├─ i ─┤  ├─ n ─┤
   ╰─ e ─┤  ╰─ j ─┤  ╰─ o ─┤
         ╰────────┴────────┴───┤
)");
}

TEST_CASE("a huge rule says how much is left out") {
  std::string grammar = "s -> w0";
  for (int word = 1; word < 2000; ++word) grammar += " | w" + std::to_string(word);
  const Language language(std::make_shared<const SourceFile>("a.g", grammar + '\n'));
  CHECK(first_railroad(language).labels.size() == 2000);
  const Drawing brief = first_railroad(language, {.rows = 10});
  CHECK(brief.rows <= 10);
  CHECK(brief.labels.back().phrase.text == "… " + std::to_string(2000 - (brief.labels.size() - 1)) + " more");
}

TEST_CASE("the tracks of a random rule spell its sentences, and each path of a flaw spells the witness") {
  constexpr size_t kLongest = 4;
  std::mt19937 random(16);
  size_t flaws = 0;
  for (int round = 0; round < 40; ++round) {
    const std::string item =
        round % 4 == 0 ? "(" + random_rail_expression(random, 1) + ")+" : random_rail_expression(random, 3);
    const std::string list = round % 8 == 0 ? " | start \"b\" " + item : " | " + item + " \"a\" start";
    const std::string grammar = "// @lexer dynamic\nstart: " + item + (round % 4 == 0 ? list : "") + "\n";
    CAPTURE(grammar);
    const Language language(std::make_shared<const SourceFile>("a.lark", grammar));
    const uint32_t columns = round % 3 == 0 ? 100 : 40;
    const Drawing drawing = first_railroad(language, {.columns = columns});
    check_labels_stand_free(drawing);

    TextParser parser(language);
    std::set<std::string> sentences;
    std::optional<Flaw> flaw;
    std::string witness;
    for (const std::string& text : short_rail_texts(kLongest)) {
      const Parse parse = parser.parse(text);
      if (parse.accepted()) sentences.insert(text);
      if (!parse.accepted() || round % 4 == 0 || count_trees(parse.forest).clamped < 2) continue;
      flaw = Flaw{.trees = {Trees(parse.forest).at(0), Trees(parse.forest).at(1)}};
      for (const char letter : witness = text) flaw->words.emplace_back(1, letter);
    }
    CHECK(Train(drawing, 0).sentences(kLongest) == sentences);
    if (!flaw) continue;

    ++flaws;
    const Drawing marked = first_railroad(language, {.columns = columns, .flaw = &*flaw});
    CAPTURE(drawing_text(marked));
    check_labels_stand_free(marked);
    CHECK(Train(marked, 0).sentences(kLongest) == sentences);
    CHECK(Train(marked, kFirstPath).sentences(kLongest).contains(witness));
    CHECK(Train(marked, kSecondPath).sentences(kLongest).contains(witness));
  }
  CHECK(flaws > 5);
}

}  // namespace earley::testing
