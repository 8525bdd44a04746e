// What a railroad diagram shows, before it has a size.
#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "engine/base/name_table.h"
#include "server/render/diagrams/drawing.h"
#include "server/render/diagrams/rule_path.h"

namespace earley::inline render {

struct RailShape {
  enum class Kind : uint8_t {
    Station,
    /// The number of the one path that takes this branch.
    Badge,
    /// With no children, a bare track.
    Sequence,
    Choice,
    /// The way forward, and the way back.
    Loop,
  };

  Kind kind = Kind::Sequence;
  PathSet paths = 0;
  std::vector<RailShape> children;
  /// Of a station. It is printable.
  Phrase label;
  /// Of a station, by path: the words that it takes, where they tell the paths apart.
  std::array<std::string, 2> notes;

  static RailShape station(Phrase label, PathSet paths = 0);
  /// These two leave out needless nesting.
  static RailShape sequence(std::vector<RailShape> parts, PathSet paths = 0);
  static RailShape choice(std::vector<RailShape> branches, PathSet paths = 0);

  bool is_bare() const { return kind == Kind::Sequence && children.empty(); }
};

/// The rules of a syntax by name. It refers to the syntax.
class RuleFinder {
 public:
  explicit RuleFinder(const Syntax& syntax);

  const Syntax& syntax() const { return syntax_; }
  /// kNone if there is none.
  RuleId find(std::string_view name) const;
  /// What a name in the body of `user` stands for. kNone for a parameter.
  RuleId used_by(const Rule& user, const Expression& name) const;

 private:
  const Syntax& syntax_;
  NameTable names_;
  std::vector<RuleId> rules_;
};

/// A token that is only declared has none.
bool has_diagram(const Rule& rule);

/// The rule as it is written. There are two paths or none.
RailShape shape_of(const RuleFinder& rules, RuleId rule, std::span<const RulePath> paths);

/// With at most that many branches in a choice, besides those on a path, and a few times as many parts in a sequence.
/// A station says how many are left out.
RailShape shortened(const RailShape& shape, size_t most_branches);

}  // namespace earley::inline render
