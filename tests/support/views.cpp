#include "tests/support/views.h"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>

#include "engine/earley/count.h"
#include "engine/earley/tree.h"
#include "tests/support/fixtures.h"

namespace earley::testing {
namespace {

std::string grouping_of(const Tree& tree, uint32_t node, std::string_view text) {
  if (tree.nodes[node].is_token()) return std::string(tree.nodes[node].span.in(text));
  Strings parts;
  for (const uint32_t child : tree.children(node)) parts.push_back(grouping_of(tree, child, text));
  std::erase(parts, "");
  const bool is_whole = tree.nodes[node].span == tree.nodes[0].span;
  return fmt::format(fmt::runtime(parts.size() < 2 || is_whole ? "{}" : "({})"), fmt::join(parts, " "));
}

}  // namespace

const Rule& rule_named(const Syntax& syntax, std::string_view name) {
  const auto found = std::ranges::find(syntax.rules, name, &Rule::name);
  REQUIRE_MESSAGE(found != syntax.rules.end(), name);
  return *found;
}

Strings texts_at(const Syntax& syntax, std::span<const Location> places) {
  Strings texts;
  for (const Location& where : places) texts.emplace_back(syntax.text_at(where));
  return texts;
}

Strings mentioned(const Syntax& syntax) {
  std::vector<Location> places;
  for (const Mention& mention : syntax.mentions) places.push_back(mention.where);
  std::ranges::sort(places);
  return texts_at(syntax, places);
}

Strings complaints(const Language& language) {
  std::vector<Diagnostic> all = language.diagnostics();
  std::erase_if(all, [](const Diagnostic& diagnostic) { return diagnostic.severity == Severity::Hint; });
  return summary(language, all);
}

std::string grouping(const Language& language, std::string_view text, const TextOptions& options) {
  const Parse parse = TextParser(language).parse(text, options);
  const Count count = count_trees(parse.forest);
  if (count.clamped != 1) return count.text + " parses";
  return grouping_of(Trees(parse.forest).at(0).without_helpers(language.grammar()), 0, text);
}

}  // namespace earley::testing
