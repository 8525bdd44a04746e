#include "server/render/diagrams/rail_shape.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "engine/frontend/wording.h"
#include "engine/text/display.h"

namespace earley::inline render {

namespace {

constexpr size_t kLongestStation = 64;
constexpr size_t kLongestNote = 28;
/// A row has room for several parts of a sequence.
constexpr size_t kPartsForABranch = 4;

RailShape flattened(RailShape::Kind kind, std::vector<RailShape> children, PathSet paths) {
  RailShape whole{kind, paths};
  for (RailShape& child : children) {
    if (child.kind == kind) {
      std::ranges::move(child.children, std::back_inserter(whole.children));
    } else {
      whole.children.push_back(std::move(child));
    }
  }
  if (whole.children.size() == 1) return std::move(whole.children[0]);
  return whole;
}

RailShape remark(std::string text, PathSet paths) { return RailShape::station({std::move(text), Look::Faint}, paths); }

/// Empty for a plain `*` or `+`.
std::string rounds_in_words(const Expression& repeat) {
  if (repeat.least == repeat.most) return fmt::format("{} times", repeat.least);
  if (repeat.most == kUnbounded) return repeat.least > 1 ? fmt::format("{} or more times", repeat.least) : "";
  return repeat.least > 1 ? fmt::format("{} to {} times", repeat.least, repeat.most)
                          : fmt::format("up to {} times", repeat.most);
}

/// Numbers each branch that one path takes where the other does not.
void add_badges(RailShape& shape) {
  if (shape.paths != kBothPaths) return;
  for (RailShape& child : shape.children) {
    add_badges(child);
    const PathSet path = child.paths;
    if (shape.kind == RailShape::Kind::Sequence || path == 0 || path == kBothPaths) continue;
    child = RailShape::sequence({{RailShape::Kind::Badge, path}, child}, path);
  }
}

class RuleShaper {
 public:
  RuleShaper(const RuleFinder& rules, RuleId rule, std::span<const RulePath> paths)
      : rules_(rules), syntax_(rules.syntax()), rule_(syntax_.rules[rule]), paths_(paths) {}

  RailShape whole() const {
    std::vector<RailShape> branches;
    for (uint32_t index = 0; index < rule_.alternatives.size(); ++index) {
      const Alternative& alternative = rule_.alternatives[index];
      const PathSet paths = paths_that([&](const RulePath& path) { return path.alternative == index; });
      std::vector<RailShape> parts = shapes_of(alternative.items);
      if (!alternative.label.empty()) parts.push_back(remark("#" + excerpt(alternative.label), paths));
      branches.push_back(RailShape::sequence(std::move(parts), paths));
    }
    if (rule_.damaged) branches.push_back(remark("a syntax error hides the rest", 0));
    RailShape shape = RailShape::choice(std::move(branches), paths_.empty() ? 0 : kBothPaths);
    add_badges(shape);
    return shape;
  }

 private:
  template <typename Holds>
  PathSet paths_that(Holds holds) const {
    return paths_.empty() ? 0 : (holds(paths_[0]) ? kFirstPath : 0) | (holds(paths_[1]) ? kSecondPath : 0);
  }

  PathSet paths_through(const Expression& expression, bool RulePath::Visit::*manner = nullptr) const {
    return paths_that([&](const RulePath& path) {
      const auto visit = path.visits.find(&expression);
      return visit != path.visits.end() && (manner == nullptr || visit->second.*manner);
    });
  }

  std::vector<RailShape> shapes_of(const std::vector<Expression>& expressions) const {
    std::vector<RailShape> shapes;
    shapes.reserve(expressions.size());
    for (const Expression& expression : expressions) shapes.push_back(shape(expression));
    return shapes;
  }

  RailShape shape(const Expression& expression) const {
    using Kind = Expression::Kind;
    const PathSet paths = paths_through(expression);
    switch (expression.kind) {
      case Kind::Sequence: return RailShape::sequence(shapes_of(expression.children), paths);
      case Kind::Choice: return RailShape::choice(shapes_of(expression.children), paths);
      case Kind::Repeat: return repetition(expression, paths);
      case Kind::Name: return named(expression, paths);
      case Kind::Literal:
        return expression.text.empty() ? RailShape{.paths = paths}
                                       : station(expression, as_typed(expression), Look::Literal);
      case Kind::Regex:
      case Kind::CharacterSet: return station(expression, as_typed(expression), Look::Pattern);
      case Kind::Any:
      case Kind::Not: return station(expression, spelling_at(syntax_, expression.where), Look::Pattern);
      case Kind::EndOfInput: return station(expression, "EOF", Look::Token);
      case Kind::Predicate: return station(expression, with_single_blanks(excerpt(typed(expression))), Look::Faint);
      case Kind::Difference: break;
    }
    return RailShape::sequence(
        {shape(expression.children[0]), remark("but not " + spelling_at(syntax_, expression.children[1].where), paths)},
        paths);
  }

  /// What a reader has made up is written nowhere.
  std::string typed(const Expression& expression) const {
    if (expression.where.span.empty()) return expression.text;
    const std::string_view text = syntax_.text_at(expression.where);
    return text.find_first_of("\r\n") == std::string_view::npos ? std::string(text) : with_single_blanks(text);
  }

  std::string as_typed(const Expression& expression) const { return excerpt(typed(expression), kLongestStation); }

  RailShape repetition(const Expression& repeat, PathSet paths) const {
    if (repeat.most == 0) return {.paths = paths};
    RailShape body = shape(repeat.children[0]);
    if (repeat.most > 1) {
      const PathSet repeating = paths_through(repeat, &RulePath::Visit::repeats);
      std::vector<RailShape> back;
      if (std::string rounds = rounds_in_words(repeat); !rounds.empty())
        back.push_back(remark(std::move(rounds), repeating));
      if (repeat.lazy) back.push_back(remark("non-greedy", repeating));
      RailShape loop{RailShape::Kind::Loop, body.paths};
      loop.children.push_back(std::move(body));
      loop.children.push_back(RailShape::sequence(std::move(back), repeating));
      body = std::move(loop);
    }
    if (repeat.least > 0) return body;
    std::vector<RailShape> branches{{.paths = paths_through(repeat, &RulePath::Visit::skips)}};
    branches.push_back(std::move(body));
    return RailShape::choice(std::move(branches), paths);
  }

  RailShape named(const Expression& name, PathSet paths) const {
    const std::string text =
        name.children.empty() ? excerpt(name.text, kLongestStation) : spelling_at(syntax_, name.where);
    const RuleId id = rules_.used_by(rule_, name);
    if (id == kNone) {
      const bool is_word = syntax_.conventions.bare_names_are_terminals;
      return station(name, text, is_word ? Look::Literal : Look::Pattern);
    }
    const Rule& used = syntax_.rules[id];
    // An action in the middle of a rule.
    if (used.implicit && used.kind == Rule::Kind::Rule) return {.paths = paths};
    RailShape shape = station(name, text, used.kind == Rule::Kind::Rule ? Look::Rule : Look::Token);
    if (has_diagram(used)) shape.label.link->page = PageAddress{.rule = id};
    return shape;
  }

  RailShape station(const Expression& expression, std::string text, Look look) const {
    RailShape shape =
        RailShape::station({std::move(text), look, Link{.where = expression.where}}, paths_through(expression));
    // A token on one path alone needs no note: the track shows it.
    if (shape.paths == 0 || (look != Look::Rule && shape.paths != kBothPaths)) return shape;
    for (size_t side = 0; side < paths_.size(); ++side) {
      const auto visit = paths_[side].visits.find(&expression);
      if (visit != paths_[side].visits.end())
        shape.notes[side] = fmt::format("{}", fmt::join(visit->second.words, " · "));
    }
    if (shape.notes[0] == shape.notes[1]) shape.notes = {};
    for (std::string& note : shape.notes) note = excerpt(note, kLongestNote);
    return shape;
  }

  const RuleFinder& rules_;
  const Syntax& syntax_;
  const Rule& rule_;
  std::span<const RulePath> paths_;
};

}  // namespace

RailShape RailShape::station(Phrase label, PathSet paths) {
  return {.kind = Kind::Station, .paths = paths, .label = std::move(label)};
}

RailShape RailShape::sequence(std::vector<RailShape> parts, PathSet paths) {
  return flattened(Kind::Sequence, std::move(parts), paths);
}

RailShape RailShape::choice(std::vector<RailShape> branches, PathSet paths) {
  return branches.empty() ? RailShape{.paths = paths} : flattened(Kind::Choice, std::move(branches), paths);
}

RuleFinder::RuleFinder(const Syntax& syntax) : syntax_(syntax) {
  for (RuleId id = 0; id < syntax.rules.size(); ++id) {
    if (names_.add(syntax.rules[id].name).is_new) rules_.push_back(id);
  }
}

RuleId RuleFinder::find(std::string_view name) const {
  const uint32_t number = names_.find(name);
  return number == kNone ? RuleId(kNone) : rules_[number];
}

RuleId RuleFinder::used_by(const Rule& user, const Expression& name) const {
  return std::ranges::count(user.parameters, name.text, &Expression::text) > 0 ? RuleId(kNone) : find(name.text);
}

bool has_diagram(const Rule& rule) { return !rule.implicit && (!rule.alternatives.empty() || rule.damaged); }

RailShape shape_of(const RuleFinder& rules, RuleId rule, std::span<const RulePath> paths) {
  return RuleShaper(rules, rule, paths).whole();
}

RailShape shortened(const RailShape& shape, size_t most_branches) {
  const bool is_choice = shape.kind == RailShape::Kind::Choice;
  const size_t most = is_choice ? most_branches : most_branches * kPartsForABranch;
  // The station for the rest takes the room of one.
  const size_t kept = shape.children.size() <= most + 1 ? shape.children.size() : most;
  RailShape copy{shape.kind, shape.paths, {}, shape.label, shape.notes};
  for (size_t index = 0; index < shape.children.size(); ++index) {
    const RailShape& child = shape.children[index];
    if (index < kept || (is_choice && child.paths != 0)) copy.children.push_back(shortened(child, most_branches));
  }
  if (const size_t left_out = shape.children.size() - copy.children.size(); left_out > 0) {
    copy.children.push_back(remark(fmt::format("… {} more", left_out), is_choice ? 0 : shape.paths));
  }
  return copy;
}

}  // namespace earley::inline render
