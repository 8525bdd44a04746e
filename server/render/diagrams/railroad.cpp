#include "server/render/diagrams/railroad.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "engine/text/display.h"
#include "server/render/diagrams/rail_layout.h"
#include "server/render/diagrams/rail_lists.h"
#include "server/render/tool_view.h"

namespace earley::inline render {

namespace {

constexpr size_t kLeastBranchesShown = 2;
/// More branches than this never fit in a row.
constexpr size_t kMostBranchesInARow = 16;

/// Both or none.
std::vector<RulePath> paths_of_flaw(const Language& language, RuleId rule, const Flaw& flaw) {
  std::vector<RulePath> paths;
  for (const Tree& tree : flaw.trees) {
    std::optional<RulePath> path = path_of(language.syntax(), language.grammar(), tree, flaw.words);
    if (!path || language.grammar().symbol(tree.nodes[0].symbol).rule != rule) return {};
    paths.push_back(std::move(*path));
  }
  return paths;
}

size_t longest_list_in(const RailShape& shape) {
  size_t longest = shape.children.size();
  for (const RailShape& child : shape.children) longest = std::max(longest, longest_list_in(child));
  return longest;
}

Drawing fitted_railroad(const RailShape& shape, const RailroadOptions& options) {
  size_t branches = std::clamp(longest_list_in(shape), kLeastBranchesShown, options.rows * kMostBranchesInARow);
  for (;; branches = std::max(branches * 4 / 5, kLeastBranchesShown)) {
    Drawing drawing = lay_out_railroad(shortened(shape, branches), options.columns);
    if (drawing.rows <= options.rows) return drawing;
    if (branches > kLeastBranchesShown) continue;
    if (drawing.rows <= kMaxDiagramRows) return drawing;
    return lay_out_railroad(RailShape::station({"too large to draw", Look::Faint}), options.columns);
  }
}

void add_legend(Drawing& drawing, const Language& language, const Flaw& flaw, uint32_t columns) {
  ++drawing.rows;
  for (size_t side = 0; side < 2; ++side) {
    const std::string mark = flaw.chosen == side ? "  " + tool_mark(language) : "";
    const size_t room = std::max<size_t>(columns, 2 * mark.size() + 8) - mark.size() - 4;
    drawing.add_note(side == 0 ? kFirstPath : kSecondPath, excerpt(flaw.readings[side], room) + mark,
                     {1, drawing.rows});
  }
}

}  // namespace

Drawing railroad_of(const Language& language, const RuleFinder& rules, RuleId rule, const RailroadOptions& options) {
  const Flaw* const flaw = options.flaw;
  RailShape shape =
      shape_of(rules, rule, flaw == nullptr ? std::vector<RulePath>() : paths_of_flaw(language, rule, *flaw));
  // A template may use itself with other arguments.
  const bool is_template = !language.syntax().rules[rule].parameters.empty();
  if (!options.as_written) shape = with_lists_as_loops(std::move(shape), is_template ? RuleId(kNone) : rule);
  Drawing drawing = fitted_railroad(shape, options);
  if (flaw != nullptr && options.has_legend) add_legend(drawing, language, *flaw, options.columns);
  return drawing;
}

std::vector<std::vector<const Flaw*>> flaws_by_rule(const Language& language, const Verdicts& verdicts) {
  const Grammar& grammar = language.grammar();
  std::vector<std::vector<const Flaw*>> flaws(language.syntax().rules.size());
  for (const Flaw& flaw : verdicts.flaws) flaws[grammar.symbol(flaw.rule()).rule].push_back(&flaw);
  // A source whose flaws are all told at other rules still has one to show.
  for (SymbolId symbol = 0; symbol < verdicts.rules.size(); ++symbol) {
    const std::optional<Flaw>& flaw = verdicts.rules[symbol].flaw;
    if (flaw && flaws[grammar.symbol(symbol).rule].empty()) flaws[grammar.symbol(symbol).rule].push_back(&*flaw);
  }
  return flaws;
}

std::string flaw_title(const Flaw& flaw) { return flaw.cause.title + (flaw.is_accepted() ? ", accepted" : ""); }

std::string flaw_sentence(const Flaw& flaw) {
  return as_sentence(flaw.cause.explanation + (flaw.settled.empty() ? "" : "; " + flaw.settled));
}

}  // namespace earley::inline render
