#include "server/render/diagrams/drawing.h"

#include <algorithm>
#include <compare>
#include <utility>

#include "engine/text/display.h"

namespace earley::inline render {

uint32_t Drawing::Label::width() const { return display_width(phrase.text) + (is_box ? 2 : 0); }

void Drawing::Track::go_to(Point point) {
  if (!points.empty() && points.back() == point) return;
  const auto direction = [](Point from, Point to) { return std::pair(to.column <=> from.column, to.row <=> from.row); };
  if (points.size() > 1 && direction(points[points.size() - 2], points.back()) == direction(points.back(), point)) {
    points.pop_back();
  }
  points.push_back(point);
}

void Drawing::add_track(const std::vector<Point>& points, PathSet paths) {
  if (tracks.empty() || tracks.back().paths != paths || tracks.back().points.back() != points.front()) {
    tracks.push_back({.paths = paths});
  }
  for (const Point point : points) tracks.back().go_to(point);
}

void Drawing::add_label(Label label) {
  columns = std::max(columns, label.at.column + label.width());
  rows = std::max(rows, label.at.row + 1);
  labels.push_back(std::move(label));
}

void Drawing::add_note(PathSet path, std::string words, Point at) {
  signs.push_back({path == kFirstPath ? Sign::Kind::FirstPath : Sign::Kind::SecondPath, at});
  add_label({{std::move(words), path == kFirstPath ? Look::First : Look::Second}, {at.column + 2, at.row}});
}

void Drawing::place(Drawing part, Point corner) {
  const auto shift = [corner](Point& point) { point = {point.column + corner.column, point.row + corner.row}; };
  columns = std::max(columns, corner.column + part.columns);
  rows = std::max(rows, corner.row + part.rows);
  for (Label& label : part.labels) shift(labels.emplace_back(std::move(label)).at);
  for (const Sign& sign : part.signs) shift(signs.emplace_back(sign).at);
  for (Track& track : part.tracks) {
    std::ranges::for_each(track.points, shift);
    add_track(track.points, track.paths);
  }
}

}  // namespace earley::inline render
