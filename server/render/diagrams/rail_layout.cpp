#include "server/render/diagrams/rail_layout.h"

#include <algorithm>
#include <span>
#include <utility>

#include "engine/text/display.h"

namespace earley::inline render {

namespace {

/// The columns that a choice, a loop or a wrapped sequence adds: a junction and a piece of track on each side.
constexpr uint32_t kJunctionColumns = 4;
/// Deep nesting gets this much even where the room has run out.
constexpr uint32_t kLeastRoom = 28;
/// A run of narrow branches stands in columns from this length on, with at least so many in each.
constexpr size_t kLeastBranchesForColumns = 14;
constexpr size_t kLeastBranchesInAColumn = 5;
constexpr uint32_t kTallestBranchInAColumn = 3;

/// A part that is laid out. Its track runs from column 0 of row `entry` to the column after its last, in row `exit`.
/// The track that ends there is its last, so that a curve can go on from it.
struct RailPiece : Drawing {
  uint32_t entry = 0;
  uint32_t exit = 0;
  PathSet paths = 0;
};

using RailPieces = std::span<RailPiece>;

uint32_t room_less(uint32_t room, uint32_t taken) { return std::max(room, kLeastRoom + taken) - taken; }

uint32_t notes_width(const RailShape& station) {
  const size_t widest = std::max(display_width(station.notes[0]), display_width(station.notes[1]));
  return widest == 0 ? 0 : widest + 3;
}

/// With no wrapping.
uint32_t natural_width(const RailShape& shape) {
  if (shape.kind == RailShape::Kind::Badge) return 4;
  if (shape.kind == RailShape::Kind::Station) {
    return std::max<uint32_t>(display_width(shape.label.text) + 2, notes_width(shape)) + 2;
  }
  const bool is_sequence = shape.kind == RailShape::Kind::Sequence;
  uint32_t width = 0;
  for (const RailShape& child : shape.children) {
    width = is_sequence ? width + natural_width(child) : std::max(width, natural_width(child));
  }
  return is_sequence ? width : width + kJunctionColumns;
}

uint32_t widest_of(RailPieces pieces) {
  uint32_t width = 0;
  for (const RailPiece& piece : pieces) width = std::max(width, piece.columns);
  return width;
}

RailPiece empty_piece(uint32_t columns, uint32_t rows, PathSet paths) { return {{columns, rows}, 0, 0, paths}; }

RailPiece station_piece(const RailShape& station) {
  RailPiece piece = empty_piece(natural_width(station), 1, station.paths);
  Drawing::Label box{station.label, {}, true, station.paths};
  box.at.column = (piece.columns - box.width()) / 2;
  piece.add_track({{0, 0}, box.at}, piece.paths);
  piece.add_track({{box.at.column + box.width() - 1, 0}, {piece.columns, 0}}, piece.paths);
  piece.add_label(std::move(box));
  const uint32_t left = (piece.columns - notes_width(station)) / 2 + 1;
  if (!station.notes[0].empty()) piece.add_note(kFirstPath, station.notes[0], {left, piece.rows});
  if (!station.notes[1].empty()) piece.add_note(kSecondPath, station.notes[1], {left, piece.rows});
  return piece;
}

RailPiece badge_piece(const RailShape& badge) {
  using Sign = Drawing::Sign;
  RailPiece piece = empty_piece(natural_width(badge), 1, badge.paths);
  piece.add_track({{0, 0}, {piece.columns, 0}}, piece.paths);
  piece.signs.push_back({badge.paths == kFirstPath ? Sign::Kind::FirstPath : Sign::Kind::SecondPath, {2, 0}});
  return piece;
}

/// Each starts in the row where the one before it ends.
RailPiece in_a_line(RailPieces pieces, PathSet paths) {
  RailPiece line = empty_piece(0, 1, paths);
  int64_t descent = 0;
  for (const RailPiece& piece : pieces) {
    line.entry = std::max<int64_t>(line.entry, piece.entry - descent);
    descent += int64_t{piece.exit} - piece.entry;
  }
  line.exit = line.entry;
  for (RailPiece& piece : pieces) {
    const uint32_t top = line.exit - piece.entry;
    line.exit = top + piece.exit;
    line.place(std::move(piece), {line.columns, top});
  }
  return line;
}

/// As many pieces in each line as fit.
std::vector<RailPieces> lines_within(RailPieces pieces, uint32_t room) {
  std::vector<RailPieces> lines;
  while (!pieces.empty()) {
    size_t count = 1;
    for (uint32_t width = pieces[0].columns; count < pieces.size() && (width += pieces[count].columns) <= room;)
      ++count;
    lines.push_back(pieces.first(count));
    pieces = pieces.subspan(count);
  }
  return lines;
}

/// As few lines as the room allows, and those as even as can be.
std::vector<RailPieces> even_lines(RailPieces pieces, uint32_t room) {
  const size_t count = lines_within(pieces, room).size();
  for (uint32_t too_narrow = std::min(room, widest_of(pieces)) - 1; too_narrow + 1 < room;) {
    const uint32_t middle = (too_narrow + room) / 2;
    (lines_within(pieces, middle).size() == count ? room : too_narrow) = middle;
  }
  return lines_within(pieces, room);
}

RailPiece wrapped(RailPieces pieces, uint32_t room, PathSet paths) {
  std::vector<RailPiece> lines;
  for (const RailPieces line : even_lines(pieces, room_less(room, kJunctionColumns)))
    lines.push_back(in_a_line(line, paths));
  RailPiece whole = empty_piece(widest_of(lines) + kJunctionColumns, 0, paths);
  whole.entry = lines[0].entry;
  whole.add_track({{0, whole.entry}, {2, whole.entry}}, paths);
  for (size_t index = 0; index < lines.size(); ++index) {
    const uint32_t top = whole.rows;
    const Drawing::Point end{2 + lines[index].columns, top + lines[index].exit};
    whole.exit = end.row;
    whole.place(std::move(lines[index]), {2, top});
    if (index + 1 == lines.size()) {
      whole.add_track({end, {whole.columns, end.row}}, paths);
    } else {
      const uint32_t back = whole.rows++;
      const uint32_t next = whole.rows + lines[index + 1].entry;
      whole.add_track({end, {end.column + 1, end.row}, {end.column + 1, back}, {1, back}, {1, next}, {2, next}}, paths);
    }
  }
  return whole;
}

/// Stacks the branches from `corner` down, between a junction in its column and one on their right. They hang from the
/// row of the whole's entry, and lead to that of its exit.
void add_branches(RailPiece& whole, RailPieces branches, Drawing::Point corner) {
  const uint32_t left = corner.column;
  const uint32_t right = left + widest_of(branches) + 1;
  uint32_t top = corner.row;
  for (RailPiece& branch : branches) {
    const PathSet paths = branch.paths;
    const Drawing::Point start{left + 1, top + branch.entry};
    const Drawing::Point end{start.column + branch.columns, top + branch.exit};
    // Only the farthest branch draws all of the line that they share, and a path draws all of its way.
    const bool is_last = &branch == &branches.back();
    if (paths != 0 || is_last || start.row <= whole.entry + 1) {
      whole.add_track({{paths != 0 ? 0 : left - 1, whole.entry}, {left, whole.entry}, {left, start.row}, start}, paths);
    } else {
      whole.add_track({{left, start.row - 1}, {left, start.row}, start});
    }
    const uint32_t branch_top = std::exchange(top, top + branch.rows);
    const bool leads_down = end.row < whole.exit;
    const uint32_t next_row = leads_down ? end.row + 1 : std::max(end.row, whole.exit + 1) - 1;
    const bool is_farthest = leads_down ? &branch == &branches.front() : is_last;
    whole.place(std::move(branch), {start.column, branch_top});
    if (paths != 0 || is_farthest || next_row == whole.exit) {
      whole.add_track(
          {end, {right, end.row}, {right, whole.exit}, {paths != 0 ? whole.columns - 1 : right + 1, whole.exit}},
          paths);
    } else {
      whole.add_track({end, {right, end.row}, {right, next_row}});
    }
  }
}

RailPiece with_last_stretch(RailPiece whole) {
  whole.add_track({{whole.columns - 1, whole.exit}, {whole.columns, whole.exit}}, whole.paths);
  return whole;
}

PathSet paths_among(RailPieces branches) {
  PathSet paths = 0;
  for (const RailPiece& branch : branches) paths |= branch.paths;
  return paths;
}

RailPiece stacked(RailPieces branches) {
  RailPiece whole = empty_piece(widest_of(branches) + kJunctionColumns, 0, paths_among(branches));
  whole.entry = branches[0].entry;
  whole.exit = branches[0].exit;
  add_branches(whole, branches, {1, 0});
  return with_last_stretch(std::move(whole));
}

/// The columns of one stack among several: its junctions, and a gap.
uint32_t stack_width(RailPieces stack) { return widest_of(stack) + 4; }

/// The branches in order, in as many stacks as fit side by side. Empty if not even two do.
std::vector<RailPieces> stacks_within(RailPieces branches, uint32_t room) {
  for (size_t count = std::min<size_t>(branches.size() / kLeastBranchesInAColumn, room / 8); count > 1; --count) {
    const size_t each = (branches.size() + count - 1) / count;
    std::vector<RailPieces> stacks;
    uint32_t width = 1;
    for (size_t first = 0; first < branches.size(); first += each) {
      width += stack_width(stacks.emplace_back(branches.subspan(first, std::min(each, branches.size() - first))));
    }
    if (width <= room) return stacks;
  }
  return {};
}

/// A line above leads into each stack, and one below leads out.
RailPiece side_by_side_stacks(const std::vector<RailPieces>& stacks) {
  RailPiece whole = empty_piece(1, 0, 0);
  for (const RailPieces stack : stacks) {
    uint32_t rows = 0;
    for (const RailPiece& branch : stack) rows += branch.rows;
    whole.exit = std::max(whole.exit, rows + 1);
    whole.columns += stack_width(stack);
    whole.paths |= paths_among(stack);
  }
  whole.rows = whole.exit + 1;
  whole.add_track({{0, 0}, {whole.columns - stack_width(stacks.back()) - 1, 0}});
  whole.add_track({{stack_width(stacks.front()) - 1, whole.exit}, {whole.columns - 1, whole.exit}});
  uint32_t left = 1;
  for (const RailPieces stack : stacks) add_branches(whole, stack, {std::exchange(left, left + stack_width(stack)), 1});
  return with_last_stretch(std::move(whole));
}

RailPiece piece_of(const RailShape& shape, uint32_t room);

RailPiece sequence_piece(const RailShape& sequence, uint32_t room) {
  const uint32_t total = natural_width(sequence);
  const uint32_t line_room = room_less(room, kJunctionColumns);
  std::vector<RailPiece> pieces;
  uint32_t width = 0;
  for (const RailShape& part : sequence.children) {
    const uint32_t own = natural_width(part);
    const uint32_t others = total - own;
    // A part that has to wrap anyway makes room for short neighbours.
    const bool shares_its_line = total <= room || (own > line_room && others <= room / 3);
    width += pieces.emplace_back(piece_of(part, shares_its_line ? room - others : line_room)).columns;
  }
  return width <= room ? in_a_line(pieces, sequence.paths) : wrapped(pieces, room, sequence.paths);
}

RailPiece choice_piece(const RailShape& choice, uint32_t room) {
  const uint32_t inner_room = room_less(room, kJunctionColumns);
  std::vector<RailPiece> pieces;
  pieces.reserve(choice.children.size());
  for (const RailShape& branch : choice.children) pieces.push_back(piece_of(branch, inner_room));

  const auto is_narrow = [&](const RailPiece& piece) {
    return piece.columns + kJunctionColumns <= inner_room / 2 && piece.rows <= kTallestBranchInAColumn;
  };
  std::vector<RailPiece> branches;
  for (RailPieces rest = pieces; !rest.empty();) {
    const RailPieces run = rest.first(std::max<size_t>(std::ranges::find_if_not(rest, is_narrow) - rest.begin(), 1));
    const std::vector<RailPieces> stacks =
        run.size() < kLeastBranchesForColumns ? std::vector<RailPieces>() : stacks_within(run, inner_room);
    if (stacks.empty()) {
      for (RailPiece& piece : run) branches.push_back(std::move(piece));
    } else {
      branches.push_back(side_by_side_stacks(stacks));
    }
    rest = rest.subspan(run.size());
  }
  return branches.size() == 1 ? std::move(branches[0]) : stacked(branches);
}

RailPiece loop_piece(const RailShape& loop, uint32_t room) {
  constexpr uint32_t kRoomForAnArrow = 3;
  const uint32_t inner_room = room_less(room, kJunctionColumns);
  RailPiece forward = piece_of(loop.children[0], inner_room);
  RailPiece back = piece_of(loop.children[1], inner_room);
  const uint32_t inner = std::max({forward.columns, back.columns, kRoomForAnArrow});
  RailPiece whole = empty_piece(inner + kJunctionColumns, 0, loop.paths);
  whole.entry = back.rows + forward.entry;
  whole.exit = back.rows + forward.exit;

  const uint32_t right = whole.columns - 2;
  const Drawing::Point back_start{2 + (inner - back.columns) / 2, back.entry};
  const Drawing::Point back_end{back_start.column + back.columns, back.exit};
  const PathSet repeating = back.paths;
  if (back.columns == 0) whole.signs.push_back({Drawing::Sign::Kind::Leftwards, back_start});
  whole.add_track({{2, whole.entry}, {1, whole.entry}, {1, back_start.row}, back_start}, repeating);
  whole.place(std::move(back), {back_start.column, 0});
  whole.add_track({back_end, {right, back_end.row}, {right, whole.exit}, {right - 1, whole.exit}}, repeating);

  const Drawing::Point start{2 + (inner - forward.columns) / 2, whole.entry};
  const Drawing::Point end{start.column + forward.columns, whole.exit};
  whole.add_track({{0, whole.entry}, start}, loop.paths);
  whole.place(std::move(forward), {start.column, whole.rows});
  whole.add_track({end, {whole.columns, whole.exit}}, loop.paths);
  return whole;
}

RailPiece piece_of(const RailShape& shape, uint32_t room) {
  switch (shape.kind) {
    case RailShape::Kind::Station: return station_piece(shape);
    case RailShape::Kind::Badge: return badge_piece(shape);
    case RailShape::Kind::Sequence: return sequence_piece(shape, room);
    case RailShape::Kind::Choice: return choice_piece(shape, room);
    case RailShape::Kind::Loop: break;
  }
  return loop_piece(shape, room);
}

}  // namespace

Drawing lay_out_railroad(const RailShape& shape, uint32_t columns) {
  RailPiece piece = piece_of(shape, room_less(columns, kJunctionColumns));
  const Drawing::Point start{0, piece.entry};
  const Drawing::Point end{piece.columns + 3, piece.exit};
  Drawing drawing{.columns = end.column + 1};
  drawing.signs = {{Drawing::Sign::Kind::Start, start}, {Drawing::Sign::Kind::End, end}};
  drawing.add_track({start, {2, start.row}}, shape.paths);
  drawing.place(std::move(piece), {2, 0});
  drawing.add_track({{end.column - 1, end.row}, end}, shape.paths);
  return drawing;
}

}  // namespace earley::inline render
