// Fixes for a name with no definition.
#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "engine/edit/actions/declarations.h"
#include "engine/edit/actions/rule_writer.h"
#include "engine/text/display.h"

namespace earley::editing {
namespace {

constexpr size_t kMostSuggestions = 3;
/// No one misspells a longer name, and comparing two takes the square of their length.
constexpr size_t kLongestMisspelling = 100;

/// Insertions, deletions, replacements and swaps of neighbours. Case is free.
size_t typing_distance(std::string_view one, std::string_view other) {
  std::vector<size_t> older(other.size() + 1);
  std::vector<size_t> old(other.size() + 1);
  std::vector<size_t> row(other.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  const auto same = [&](size_t i, size_t j) { return to_lower(one[i - 1]) == to_lower(other[j - 1]); };
  for (size_t i = 1; i <= one.size(); ++i) {
    std::swap(older, old);
    std::swap(old, row);
    row[0] = i;
    for (size_t j = 1; j <= other.size(); ++j) {
      row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + (same(i, j) ? 0 : 1)});
      if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j)) row[j] = std::min(row[j], older[j - 2] + 1);
    }
  }
  return row.back();
}

std::vector<const Name*> similar_names(const EditContext& context, const Occurrence& at) {
  const std::string& typed = context.index.name_of(at).text;
  if (typed.size() > kLongestMisspelling) return {};
  const size_t most = std::min<size_t>((typed.size() + 1) / 3, 3);
  const bool in_token = at.owner != kNone && context.syntax.rules[at.owner].kind != Rule::Kind::Rule;
  std::multimap<size_t, const Name*> by_distance;
  for (const Name& name : context.index.names()) {
    const bool fits = name.kind == Name::Kind::Token ||
                      name.kind == (in_token ? Name::Kind::Fragment : Name::Kind::Rule) ||
                      (name.kind == Name::Kind::Parameter && name.rule == at.owner);
    if (!fits || name.occurrences.empty() || name.text.size() > typed.size() + most ||
        name.text.size() + most < typed.size())
      continue;
    if (const size_t distance = typing_distance(typed, name.text); distance <= most)
      by_distance.emplace(distance, &name);
  }
  std::vector<const Name*> names;
  for (const auto& [distance, name] : by_distance) {
    if (names.size() < kMostSuggestions) names.push_back(name);
  }
  return names;
}

Promise to_define(const EditContext& context, const std::string& name) {
  return {.objection = [&context, &name](const Language& after) {
    const bool is_defined = std::ranges::count(after.syntax().rules, name, &Rule::name) == 1 &&
                            after.syntax().diagnostics.size() <= context.syntax.diagnostics.size();
    return is_defined ? "" : fmt::format("{} cannot be defined there.", quoted_excerpt(name));
  }};
}

/// A rule goes below the one that uses it, and a token below the last token.
const WrittenRule* place_for(const EditContext& context, const Occurrence& at, bool is_token) {
  const WrittenRule* anchor = nullptr;
  for (const WrittenRule& written : context.file.rules()) {
    const Rule& rule = context.syntax.rules[written.rule];
    const bool is_like = (rule.kind != Rule::Kind::Rule) == is_token && rule.mode.empty();
    if (anchor == nullptr || (is_like && (is_token || written.whole.begin <= at.where.span.begin))) anchor = &written;
  }
  return anchor;
}

void offer_definition(const EditContext& context, const Occurrence& at, Offers& offers) {
  const std::string& name = context.index.name_of(at).text;
  const FileStyle& style = context.style;
  const bool is_token = looks_like_token(name) && (style.case_tells_tokens || style.has_declarations());
  const auto offer = [&](std::string_view title, TextEdit edit) {
    offers.push_back({fmt::format(fmt::runtime(title), excerpt(name)), Offer::Kind::Fix, at.where.span,
                      "undefined-symbol", ready({std::move(edit)}), to_define(context, name)});
  };
  const auto end = static_cast<uint32_t>(context.file.text().size());
  if (is_token && !style.library_import.empty()) {
    const std::string line = fmt::format("{}{}{}", style.library_import, name, style.line_end);
    offer("Import `{}` from common",
          TextEdit::insert(end, (context.file.line_at(end).empty() ? "" : style.line_end) + line));
  }
  if (is_token && style.has_declarations())
    offer("Declare the token `{}`", declare_last(context, style.declarations.token, name));

  // Until now the name was matched as its own text, so the samples stay as they are.
  const bool makes_token = is_token && style.case_tells_tokens;
  const NewRule rule{name, {{style.has_declarations() ? style.empty : style.literal(name)}}};
  if (const WrittenRule* anchor = place_for(context, at, makes_token)) {
    offer(makes_token ? "Create the token `{}`" : "Create the rule `{}`", add_rules(context, *anchor, {&rule, 1}));
  }
}

}  // namespace

void offer_symbol_fixes(const EditContext& context, Span selection, Offers& offers) {
  const Occurrence* at = context.index.at(selection.begin);
  if (at == nullptr || context.index.name_of(*at).kind != Name::Kind::Undefined) return;
  const std::vector<const Name*> similar = similar_names(context, *at);
  for (const Name* name : similar) {
    Edits edits;
    for (const Occurrence* use : context.index.name_of(*at).occurrences) {
      if (use->where.file == kMainFile) edits.push_back(TextEdit::replace(use->where.span, name->text));
    }
    const std::string everywhere = edits.size() > 1 ? fmt::format(" in all {} places", edits.size()) : "";
    offers.push_back({.title = fmt::format("Change to `{}`{}", excerpt(name->text), everywhere),
                      .subject = at->where.span,
                      .code = "undefined-symbol",
                      .draft = ready(std::move(edits)),
                      .is_preferred = name == similar.front()});
  }
  offer_definition(context, *at, offers);
}

}  // namespace earley::editing
