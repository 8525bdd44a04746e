#include "engine/edit/rename.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "engine/edit/reread.h"
#include "engine/edit/tool_check.h"
#include "engine/text/display.h"
#include "engine/workbench/lexer_comparison.h"

namespace earley::editing {
namespace {

constexpr uint64_t kLexerComparisonSteps = 100'000'000;

bool is_same_name(const NameIndex& index, std::string_view one, std::string_view other) {
  return index.syntax().notation->style.names_ignore_case ? std::ranges::equal(one, other, {}, to_lower, to_lower)
                                                          : one == other;
}

/// Whether it is written like none of its definitions, because an import named it.
bool is_alias(const NameIndex& index, const Occurrence& occurrence) {
  return std::ranges::none_of(index.definitions(index.name_of(occurrence)), [&](Location definition) {
    return is_same_name(index, index.syntax().text_at(definition), index.syntax().text_at(occurrence.where));
  });
}

/// Keeps out what could never be a name. Whether this notation takes it shows when the file is read again.
bool could_be_name(std::string_view text, const FileStyle& style) {
  const std::string_view signs = style.angle_brackets ? "-.' " : "-.'/^";
  return !text.empty() && is_name_part(text.front()) && text.back() != ' ' && std::ranges::all_of(text, [&](char byte) {
    return is_name_part(byte) || signs.find(byte) != std::string::npos;
  });
}

std::string objection_to_name(const NameIndex& index, const Name& name, std::string_view old_name,
                              const std::string& text) {
  const FileStyle& style = index.style();
  if (!could_be_name(text, style)) return fmt::format("`{}` is not a valid name.", excerpt(text));
  if (style.case_tells_tokens && name.kind != Name::Kind::Parameter &&
      looks_like_token(text) != (name.kind != Name::Kind::Rule)) {
    return fmt::format(
        fmt::runtime(name.kind == Name::Kind::Rule ? "`{}` would make the rule a token. Start it with a small letter."
                                                   : "`{}` would make the token a rule. Start it with a capital."),
        text);
  }
  const std::string_view hide = style.shaping.hide;
  if (!hide.empty() && name.kind != Name::Kind::Parameter && text.starts_with(hide) != old_name.starts_with(hide)) {
    return fmt::format("{} leaves a name that starts with `{}` out of its trees, so they would change.",
                       index.syntax().notation->title, hide);
  }
  const auto has_label = [&](const Rule& rule) {
    return std::ranges::count(rule.alternatives, text, &Alternative::label) > 0;
  };
  if (!hide.empty() && name.kind == Name::Kind::Rule && text != old_name &&
      std::ranges::any_of(index.syntax().rules, has_label)) {
    return fmt::format("`{}` already names an alternative, so the trees would not tell the two apart.", text);
  }
  return "";
}

/// By path. Thousands of grammars may import the name, and each should look only at its own files.
using PlacesByFile = std::map<std::string_view, std::vector<Span>>;

Edits edits_in(const NameIndex& index, const PlacesByFile& places, const std::string& text) {
  Edits edits;
  for (const SharedFile& file : index.syntax().files) {
    const auto found = places.find(file->path());
    if (found == places.end()) continue;
    for (const Span span : found->second) edits.push_back({{index.file_at(file->path()), span}, text});
  }
  return edits;
}

/// A lexer can settle a tie by the tokens' names, or know a token by its name.
std::string objection_of_lexer(const Language& before, const Language& after, const std::stop_token& stop) {
  const auto has_same_name = [&](SymbolId id) {
    return before.grammar().symbol(id).name == after.grammar().symbol(id).name;
  };
  TerminalPairing pairing;
  for (const SymbolId id : before.grammar().terminals()) pairing.old_to_new.push_back(id);
  pairing.new_to_old = pairing.old_to_new;
  if (before.grammar().terminal_count() != after.grammar().terminal_count())
    return "The lexer would have other tokens.";
  if (std::ranges::all_of(pairing.old_to_new, has_same_name)) return "";
  StepBudget budget(kLexerComparisonSteps, stop);
  const LexerComparison lexers =
      compare_lexers({before, before.grammar().start}, {after, after.grammar().start}, pairing, budget);
  if (lexers.are_alike) return "";
  if (lexers.texts.empty()) return "The lexer goes by this token's name, so it might cut some text into other tokens.";
  return fmt::format("The lexer goes by this token's name, so {} could become another token.",
                     quoted_excerpt(lexers.texts.front().text));
}

std::string objection_in(const NameIndex& index, const Renaming& renaming, const PlacesByFile& places,
                         const std::stop_token& stop) {
  const Edits edits = edits_in(index, places, renaming.text);
  if (edits.empty()) return "";
  const std::unique_ptr<Language> renamed = reload(index.language(), edits);
  const Syntax& before = index.syntax();
  const Syntax& after = renamed->syntax();
  if (same_grammar(before, after) && same_tags(before, after)) {
    const std::string refusal = check_with_tool(index.language(), *renamed, edits, stop).refusal;
    return refusal.empty() ? objection_of_lexer(index.language(), *renamed, stop) : refusal;
  }
  const std::string& path = index.language().file().path();
  const std::string file = printable(path.substr(path.rfind('/') + 1));
  if (index.find(renaming.text) != nullptr) return fmt::format("`{}` is already a name in {}.", renaming.text, file);
  if (before.start.has_value() != after.start.has_value()) {
    return fmt::format("That would change the start symbol of {}, which is known by its name.", file);
  }
  return fmt::format("With `{}` as the name, {} would no longer be the same grammar.", renaming.text, file);
}

}  // namespace

std::string rename_obstacle(const NameIndex& index, const Occurrence& occurrence) {
  const Name& name = index.name_of(occurrence);
  const std::string shown = excerpt(index.syntax().text_at(occurrence.where));
  if (occurrence.role == Occurrence::Role::Literal || name.kind == Name::Kind::BareTerminal) {
    return fmt::format("`{}` is a terminal's own text, so renaming it would change the sentences.", shown);
  }
  if (name.kind == Name::Kind::Undefined) return fmt::format("`{}` is not defined.", shown);
  const Rule& rule = index.syntax().rules[name.rule];
  if (rule.implicit) return fmt::format("`{}` is built in.", shown);
  if (index.syntax().files[rule.where().file]->is_built_in() && !is_alias(index, occurrence)) {
    const bool has_aliases = !index.style().library_import.empty();
    return fmt::format("`{}` is built in.{}", shown, has_aliases ? " Give it another name where it is imported." : "");
  }
  return "";
}

Renaming rename(const NameIndex& index, const Occurrence& occurrence, std::string_view new_name, Neighbours neighbours,
                const std::stop_token& stop) {
  new_name = without_angle_brackets(new_name);
  const Name& name = index.name_of(occurrence);
  const std::string_view old_name = index.syntax().text_at(occurrence.where);
  Renaming renaming{.text = std::string(new_name), .refusal = rename_obstacle(index, occurrence)};
  if (renaming.refusal.empty()) renaming.refusal = objection_to_name(index, name, old_name, renaming.text);
  if (!renaming.refusal.empty() || new_name == old_name) return renaming;

  const bool alias = is_alias(index, occurrence);
  renaming.places = references(index, name, neighbours);
  std::erase_if(renaming.places, [&](const Reference& place) {
    return !is_same_name(index, place.text(), old_name) ||
           (alias && place.index->file_at(index.language().file().path()) == kNone);
  });
  PlacesByFile places;
  for (const Reference& place : renaming.places) places[place.file().path()].push_back(place.occurrence->where.span);
  renaming.refusal = objection_in(index, renaming, places, stop);
  for (const NameIndex* neighbour : neighbours) {
    if (renaming.refusal.empty()) renaming.refusal = objection_in(*neighbour, renaming, places, stop);
  }
  if (!renaming.refusal.empty()) renaming.places.clear();
  return renaming;
}

}  // namespace earley::editing
