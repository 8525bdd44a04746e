#include "server/render/diagrams/rail_lists.h"

#include <algorithm>
#include <optional>
#include <span>
#include <utility>

namespace earley::inline render {

namespace {

using RailKind = RailShape::Kind;
using RailParts = std::span<const RailShape>;

bool look_alike(RailParts one, RailParts other) {
  return std::ranges::equal(one, other, [](const RailShape& left, const RailShape& right) {
    return left.kind == right.kind && left.label.text == right.label.text && left.label.look == right.label.look &&
           look_alike(left.children, right.children);
  });
}

RailParts parts_of(const RailShape& shape) {
  return shape.kind == RailKind::Sequence ? RailParts(shape.children) : RailParts(&shape, 1);
}

RailShape sequence_of(RailParts parts) { return RailShape::sequence({parts.begin(), parts.end()}); }

RailShape loop_of(RailShape forward, RailShape back = {}) {
  return {.kind = RailKind::Loop, .children = {std::move(forward), std::move(back)}};
}

/// The way back runs from right to left, so it takes only what reads the same both ways.
bool is_separator(const RailShape& shape) {
  if (shape.kind != RailKind::Choice) return shape.kind == RailKind::Station && shape.label.look != Look::Faint;
  return std::ranges::all_of(shape.children,
                             [](const RailShape& each) { return each.is_bare() || is_separator(each); });
}

/// The parts of `x`, if the shape is `x*`.
RailParts starred_parts(const RailShape& shape) {
  if (shape.kind != RailKind::Choice || shape.children.size() != 2 || !shape.children[0].is_bare()) return {};
  const RailShape& loop = shape.children[1];
  return loop.kind == RailKind::Loop && loop.children[1].is_bare() ? parts_of(loop.children[0]) : RailParts();
}

/// One round of a list, and the side on which it has its separator.
struct ListRound {
  RailParts parts;
  bool separator_is_first;

  /// The round without a separator of that many parts.
  RailParts item(size_t separators) const {
    return separator_is_first ? parts.subspan(separators) : parts.first(parts.size() - separators);
  }
  RailParts separator(size_t separators) const {
    return separator_is_first ? parts.first(separators) : parts.last(separators);
  }
  bool can_have(size_t separators) const {
    return parts.size() > separators && std::ranges::all_of(separator(separators), is_separator);
  }
};

/// Joins `x (s x)*` or `(x s)* x`, where the star is `parts[star]` and `done` is all before it. Returns how many parts
/// from the star on are used up.
size_t join_list(RailParts parts, size_t star, std::vector<RailShape>& done) {
  const RailParts round_parts = starred_parts(parts[star]);
  for (const bool item_is_before : {true, false}) {
    for (const size_t separators : {0, 1}) {
      const ListRound round{round_parts, item_is_before};
      if (!round.can_have(separators)) continue;
      const RailParts item = round.item(separators);
      const RailParts beside = item_is_before ? RailParts(done) : parts.subspan(star + 1);
      if (beside.size() < item.size()) continue;
      if (!look_alike(item_is_before ? beside.last(item.size()) : beside.first(item.size()), item)) continue;
      if (item_is_before) done.resize(done.size() - item.size());
      done.push_back(loop_of(sequence_of(item), sequence_of(round.separator(separators))));
      return 1 + (item_is_before ? 0 : item.size());
    }
  }
  return 0;
}

RailShape with_joined_lists(RailShape shape) {
  for (RailShape& child : shape.children) child = with_joined_lists(std::move(child));
  if (shape.kind != RailKind::Sequence || shape.paths != 0) return shape;
  std::vector<RailShape> done;
  for (size_t index = 0; index < shape.children.size();) {
    const size_t used = join_list(shape.children, index, done);
    if (used == 0) done.push_back(std::move(shape.children[index]));
    index += std::max<size_t>(used, 1);
  }
  return RailShape::sequence(std::move(done));
}

bool is_use_of(const RailShape& shape, RuleId rule) {
  const std::optional<Link>& link = shape.label.link;
  return link && link->page && link->page->rule == rule;
}

size_t count_uses(const RailShape& shape, RuleId rule) {
  size_t uses = is_use_of(shape, rule) ? 1 : 0;
  for (const RailShape& child : shape.children) uses += count_uses(child, rule);
  return uses;
}

/// `R → x | R s x | R t x` and `R → ε | R x`, or on the right their mirror images.
std::optional<RailShape> recursive_list(const RailShape& choice, RuleId rule, bool is_on_the_left) {
  std::vector<ListRound> rounds;
  std::vector<RailParts> bases;
  for (const RailShape& branch : choice.children) {
    const RailParts parts = parts_of(branch);
    if (parts.size() > 1 && is_use_of(is_on_the_left ? parts.front() : parts.back(), rule)) {
      rounds.push_back({parts.subspan(is_on_the_left ? 1 : 0, parts.size() - 1), is_on_the_left});
    } else {
      bases.push_back(parts);
    }
  }
  if (bases.size() != 1 || rounds.size() != count_uses(choice, rule)) return std::nullopt;
  const RailParts base = bases[0];
  std::vector<RailShape> ways;
  for (const ListRound& round : rounds) {
    const size_t separators = round.parts.size() > base.size() ? 1 : 0;
    if (!base.empty() && !(round.can_have(separators) && look_alike(round.item(separators), base))) return std::nullopt;
    ways.push_back(sequence_of(base.empty() ? round.parts : round.separator(separators)));
  }
  RailShape way = RailShape::choice(std::move(ways));
  return base.empty() ? RailShape::choice({{}, loop_of(std::move(way))}) : loop_of(sequence_of(base), std::move(way));
}

}  // namespace

RailShape with_lists_as_loops(RailShape shape, RuleId rule) {
  if (shape.kind == RailKind::Choice && shape.paths == 0) {
    for (const bool is_on_the_left : {true, false}) {
      if (auto list = recursive_list(shape, rule, is_on_the_left)) return with_joined_lists(std::move(*list));
    }
  }
  return with_joined_lists(std::move(shape));
}

}  // namespace earley::inline render
