#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "engine/text/display.h"
#include "server/render/diagrams/drawing.h"
#include "server/render/diagrams/palette.h"

namespace earley::inline render {

namespace {

// In pixels. A character of a fixed-pitch font is 0.6 of the font's size wide.
constexpr int kDrawingFontSize = 13;
constexpr int kCellWidth = 8;
constexpr int kTrackRowHeight = 16;
constexpr int kTextRowHeight = 18;
constexpr int kBoxRowHeight = 32;
constexpr int kBoxHeight = 22;
constexpr int kCornerRadius = 8;
constexpr int kDrawingMargin = 6;
/// From the middle of a row.
constexpr int kBaseline = 4;

class SvgWriter {
 public:
  SvgWriter(const Drawing& drawing, const LinkAttributes& attributes_of)
      : drawing_(drawing), attributes_of_(attributes_of) {
    std::vector<int> heights(drawing.rows, kTrackRowHeight);
    for (const Drawing::Label& label : drawing.labels) {
      const bool has_outline = label.is_box && label.phrase.look != Look::Faint;
      heights[label.at.row] = std::max(heights[label.at.row], has_outline ? kBoxRowHeight : kTextRowHeight);
      has_paths_ |= label.paths != 0;
    }
    for (const int height : heights) {
      middles_.push_back(height_ + height / 2);
      height_ += height;
    }
    height_ += kDrawingMargin;
  }

  int width() const { return static_cast<int>(drawing_.columns) * kCellWidth + 2 * kDrawingMargin; }
  int height() const { return height_; }

  /// `size` is the attributes for the width and the height.
  std::string write(std::string_view size, std::string_view title, std::string_view style) && {
    add(R"(<svg xmlns="http://www.w3.org/2000/svg" class="earley-picture" {} viewBox="0 0 {} {}">)", size, width(),
        height_);
    add("<title>{}</title>\n", xml_escaped(printable(title)));
    if (!style.empty()) add("<style>{}</style>\n", style);
    add_tracks(R"(class="tracks")", 0);
    // Side by side where they share a track.
    add_tracks(R"x(class="path first" transform="translate(-1.5 -1.5)")x", kFirstPath);
    add_tracks(R"x(class="path second" transform="translate(1.5 1.5)")x", kSecondPath);
    for (const Drawing::Label& label : drawing_.labels) add_label(label);
    for (const Drawing::Sign& sign : drawing_.signs) add_sign(sign);
    return std::move(svg_ += "</svg>\n");
  }

 private:
  template <typename... Values>
  void add(fmt::format_string<Values...> format, Values&&... values) {
    fmt::format_to(std::back_inserter(svg_), format, std::forward<Values>(values)...);
  }

  static int left_of(Drawing::Point point) { return kDrawingMargin + static_cast<int>(point.column) * kCellWidth; }
  static int x_of(Drawing::Point point) { return left_of(point) + kCellWidth / 2; }
  int y_of(Drawing::Point point) const { return middles_[point.row]; }

  /// Those of one path, or those of none.
  void add_tracks(std::string_view attributes, PathSet path) {
    Drawing joined;
    for (const Drawing::Track& track : drawing_.tracks) {
      const bool is_wanted = path == 0 ? track.paths == 0 : (track.paths & path) != 0;
      if (is_wanted && track.points.size() > 1) joined.add_track(track.points);
    }
    if (joined.tracks.empty()) return;
    add(R"(<path {} d=")", attributes);
    for (const Drawing::Track& track : joined.tracks) add_line(track.points);
    svg_ += "\"/>\n";
  }

  void add_line(const std::vector<Drawing::Point>& points) {
    add("M{} {}", x_of(points[0]), y_of(points[0]));
    for (size_t index = 1; index + 1 < points.size(); ++index) {
      const int x = x_of(points[index]);
      const int y = y_of(points[index]);
      const auto towards = [](int from, int to) { return from + std::clamp(to - from, -kCornerRadius, kCornerRadius); };
      add("L{} {}Q{} {} {} {}", towards(x, x_of(points[index - 1])), towards(y, y_of(points[index - 1])), x, y,
          towards(x, x_of(points[index + 1])), towards(y, y_of(points[index + 1])));
    }
    add("L{} {}", x_of(points.back()), y_of(points.back()));
  }

  void add_label(const Drawing::Label& label) {
    const Phrase& phrase = label.phrase;
    const std::string link = phrase.link ? attributes_of_(*phrase.link) : "";
    const std::string_view element = link.empty() ? "g" : "a";
    const int width = static_cast<int>(label.width()) * kCellWidth;
    const int left = left_of(label.at);
    const int y = y_of(label.at);
    const bool has_outline = label.is_box && phrase.look != Look::Faint;
    add(R"(<{}{}{} class="{}{}{}">)", element, link.empty() ? "" : " ", link, label.is_box ? "box " : "",
        class_of(phrase.look), has_outline && has_paths_ && label.paths == 0 ? " aside" : "");
    if (has_outline) {
      // As is the custom, what stands for itself is round, and what stands for a rule is square.
      const bool is_round = phrase.look == Look::Token || phrase.look == Look::Literal || phrase.look == Look::Pattern;
      add(R"(<rect x="{}" y="{}" width="{}" height="{}" rx="{}"/>)", left, y - kBoxHeight / 2, width, kBoxHeight,
          is_round ? kBoxHeight / 2 : 3);
    }
    add("<text x=\"{}\" y=\"{}\">{}</text></{}>\n", left + (label.is_box ? width / 2 : 0), y + kBaseline,
        xml_escaped(phrase.text), element);
  }

  void add_sign(const Drawing::Sign& sign) {
    using Kind = Drawing::Sign::Kind;
    const int x = x_of(sign.at);
    const int y = y_of(sign.at);
    const bool is_first = sign.kind == Kind::FirstPath;
    switch (sign.kind) {
      case Kind::Start: return add("<circle class=\"signs\" cx=\"{}\" cy=\"{}\" r=\"4\"/>\n", x, y);
      case Kind::End: return add("<path class=\"signs\" d=\"M{} {}h3v14h-3z\"/>\n", x - 1, y - 7);
      case Kind::Leftwards: return add("<path class=\"signs\" d=\"M{} {}l8-4v8z\"/>\n", x - 4, y);
      case Kind::Rightwards: return add("<path class=\"signs\" d=\"M{} {}l-8-4v8z\"/>\n", x + 7, y);
      case Kind::FirstPath:
      case Kind::SecondPath:
        return add(
            "<g class=\"badge {0}\"><circle cx=\"{1}\" cy=\"{2}\" r=\"7.5\"/><text x=\"{1}\" "
            "y=\"{3}\">{4}</text></g>\n",
            class_of(is_first ? Look::First : Look::Second), x, y, y + kBaseline, is_first ? 1 : 2);
    }
  }

  const Drawing& drawing_;
  const LinkAttributes& attributes_of_;
  /// By row.
  std::vector<int> middles_;
  int height_ = kDrawingMargin;
  bool has_paths_ = false;
  std::string svg_;
};

}  // namespace

std::string inline_svg(const Drawing& drawing, std::string_view title, const LinkAttributes& attributes_of) {
  SvgWriter writer(drawing, attributes_of);
  const std::string size = fmt::format(R"(width="{:.2f}em" height="{:.2f}em")", 1.0 * writer.width() / kDrawingFontSize,
                                       1.0 * writer.height() / kDrawingFontSize);
  return std::move(writer).write(size, title, "");
}

std::string drawing_svg(const Drawing& drawing, std::string_view title, lsp::Theme theme) {
  const LinkAttributes no_links = [](const Link&) { return std::string(); };
  SvgWriter writer(drawing, no_links);
  const std::string size = fmt::format(R"(width="{}" height="{}")", writer.width(), writer.height());
  return std::move(writer).write(size, title, picture_style(theme));
}

}  // namespace earley::inline render
