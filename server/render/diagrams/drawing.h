// A picture, laid out once on a grid of character cells. Text shows it cell for cell. SVG gives each row the height
// that it needs, and rounds the corners.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/theme.h"
#include "server/render/diagrams/phrase.h"

namespace earley::inline render {

/// Which of a flaw's two paths pass.
using PathSet = uint8_t;
inline constexpr PathSet kFirstPath = 1;
inline constexpr PathSet kSecondPath = 2;
inline constexpr PathSet kBothPaths = kFirstPath | kSecondPath;

struct Drawing {
  struct Point {
    uint32_t column = 0;
    uint32_t row = 0;

    bool operator==(const Point&) const = default;
  };

  /// Printable text, from a cell to the right.
  struct Label {
    Phrase phrase;
    Point at;
    /// It stands on a track, and takes a cell more on each side.
    bool is_box = false;
    PathSet paths = 0;

    uint32_t width() const;
  };

  /// Takes one cell.
  struct Sign {
    enum class Kind : uint8_t { Start, End, Leftwards, Rightwards, FirstPath, SecondPath };

    Kind kind = Kind::Start;
    Point at;
  };

  /// From the middle of a cell to that of the next, along rows and columns.
  struct Track {
    std::vector<Point> points;
    PathSet paths = 0;

    /// Keeps only the corners.
    void go_to(Point point);
  };

  uint32_t columns = 0;
  uint32_t rows = 0;
  std::vector<Label> labels;
  std::vector<Sign> signs;
  std::vector<Track> tracks;

  /// It joins the last track if it goes on from there.
  void add_track(const std::vector<Point>& points, PathSet paths = 0);
  /// Grows to hold it.
  void add_label(Label label);
  /// "① words", for one of the paths.
  void add_note(PathSet path, std::string words, Point at);
  /// Grows to hold it.
  void place(Drawing part, Point corner);
};

/// A line for each row.
std::vector<Phrases> drawing_lines(const Drawing& drawing);
std::string drawing_text(const Drawing& drawing);

/// The attributes of the `<a>` for a link, or nothing if the page has no such link.
using LinkAttributes = std::function<std::string(const Link& link)>;

/// For a page, which has the style sheet. It grows with the page's font.
std::string inline_svg(const Drawing& drawing, std::string_view title, const LinkAttributes& attributes_of);
/// A file of its own, with no background.
std::string drawing_svg(const Drawing& drawing, std::string_view title, lsp::Theme theme);

}  // namespace earley::inline render
