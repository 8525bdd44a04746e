#include <algorithm>
#include <array>
#include <map>

#include "server/render/diagrams/drawing.h"

namespace earley::inline render {

namespace {

/// By the arms up, down, left and right, as digits of base 3: none, light or heavy. Each takes three bytes.
constexpr std::string_view kJunctions =
    "∙╶╺╴─╼╸╾━╷╭┍╮┬┮┑┭┯╻┎┏┒┰┲┓┱┳"
    "╵╰┕╯┴┶┙┵┷│├┝┤┼┾┥┽┿╽┟┢┧╁╆┪╅╈"
    "╹┖┗┚┸┺┛┹┻╿┞┡┦╀╄┩╃╇┃┠┣┨╂╊┫╉╋";

/// By Sign::Kind.
constexpr std::array<std::string_view, 6> kSignGlyphs{"├", "┤", "←", "→", "①", "②"};

struct TextCell {
  enum Arm : uint8_t { Up, Down, Left, Right };

  std::array<uint8_t, 4> arms{};
  PathSet paths = 0;

  std::string_view glyph() const {
    size_t index = 0;
    for (const uint8_t arm : arms) index = index * 3 + arm;
    return index == 0 ? " " : kJunctions.substr(index * 3, 3);
  }
};

Look look_of_paths(PathSet paths) {
  return paths == kFirstPath ? Look::First : paths == kSecondPath ? Look::Second : Look::Code;
}

class TextCanvas {
 public:
  explicit TextCanvas(const Drawing& drawing) : cells_(drawing.rows), covers_(drawing.rows) {
    for (const Drawing::Track& track : drawing.tracks) {
      for (size_t index = 1; index < track.points.size(); ++index)
        add_stretch(track.points[index - 1], track.points[index], track.paths);
    }
    for (const Drawing::Label& label : drawing.labels) {
      const Phrases text =
          label.is_box ? Phrases{{" ", Look::Code}, label.phrase, {" ", Look::Code}} : Phrases{label.phrase};
      covers_[label.at.row][label.at.column] = {text, label.width()};
    }
    for (const Drawing::Sign& sign : drawing.signs) add_sign(sign);
  }

  Phrases line(uint32_t row) const {
    Phrases line;
    uint32_t column = 0;
    const auto add_cells_up_to = [&](size_t end) {
      for (; column < end; ++column) {
        const TextCell cell = column < cells_[row].size() ? cells_[row][column] : TextCell();
        const Look look = look_of_paths(cell.paths);
        if (line.empty() || line.back().look != look || line.back().link) line.push_back({.look = look});
        line.back().text += cell.glyph();
      }
    };
    for (const auto& [start, cover] : covers_[row]) {
      add_cells_up_to(start);
      append(line, cover.text);
      column += cover.width;
    }
    add_cells_up_to(cells_[row].size());
    return line;
  }

 private:
  /// What hides the tracks.
  struct Cover {
    Phrases text;
    uint32_t width = 0;
  };

  void add_sign(const Drawing::Sign& sign) {
    using Kind = Drawing::Sign::Kind;
    std::string glyph(kSignGlyphs[static_cast<size_t>(sign.kind)]);
    const PathSet path = sign.kind == Kind::FirstPath ? kFirstPath : sign.kind == Kind::SecondPath ? kSecondPath : 0;
    // Many fonts draw a circled digit wider than its cell.
    if (path != 0) glyph += ' ';
    covers_[sign.at.row][sign.at.column] = {{{glyph, look_of_paths(path)}}, path == 0 ? 1U : 2U};
  }

  void add_arm(Drawing::Point at, TextCell::Arm arm, PathSet paths) {
    std::vector<TextCell>& row = cells_[at.row];
    row.resize(std::max<size_t>(row.size(), at.column + 1));
    row[at.column].arms[arm] = std::max<uint8_t>(row[at.column].arms[arm], paths == 0 ? 1 : 2);
    row[at.column].paths |= paths;
  }

  void add_stretch(Drawing::Point from, Drawing::Point to, PathSet paths) {
    for (uint32_t column = std::min(from.column, to.column); column < std::max(from.column, to.column); ++column) {
      add_arm({column, from.row}, TextCell::Right, paths);
      add_arm({column + 1, from.row}, TextCell::Left, paths);
    }
    for (uint32_t row = std::min(from.row, to.row); row < std::max(from.row, to.row); ++row) {
      add_arm({from.column, row}, TextCell::Down, paths);
      add_arm({from.column, row + 1}, TextCell::Up, paths);
    }
  }

  std::vector<std::vector<TextCell>> cells_;
  /// By row, then by column.
  std::vector<std::map<uint32_t, Cover>> covers_;
};

}  // namespace

std::vector<Phrases> drawing_lines(const Drawing& drawing) {
  const TextCanvas canvas(drawing);
  std::vector<Phrases> lines;
  for (uint32_t row = 0; row < drawing.rows; ++row) lines.push_back(canvas.line(row));
  return lines;
}

std::string drawing_text(const Drawing& drawing) {
  std::string text;
  for (const Phrases& line : drawing_lines(drawing)) {
    for (const Phrase& phrase : line) text += phrase.text;
    text += '\n';
  }
  return text;
}

}  // namespace earley::inline render
