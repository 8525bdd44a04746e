#include "engine/notations/antlr/checks/review.h"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "engine/syntax/import_place.h"
#include "engine/text/characters.h"

namespace earley::antlr {

namespace {

bool has_syntax_error(const Syntax& syntax) {
  return std::ranges::any_of(syntax.rules, &Rule::damaged) ||
         std::ranges::count(syntax.diagnostics, "syntax", &Diagnostic::code) > 0;
}

}  // namespace

bool is_partly_read(const Syntax& syntax) { return has_syntax_error(syntax) || misses_an_import(syntax); }

bool is_only_imported(const Syntax& syntax) {
  const std::filesystem::path folder = std::filesystem::path(syntax.files[kMainFile]->path()).parent_path();
  return folder.filename() == "imports" && folder.parent_path().filename().string().starts_with("antlr");
}

Review::Review(const LoadedGrammar& loaded, std::vector<Diagnostic>& found)
    : Objections(outline_of(loaded.syntax()).version, found),
      syntax(loaded.syntax()),
      grammar(loaded.grammar()),
      outline(outline_of(syntax)),
      is_four(outline.version == Version::Four),
      is_whole(!misses_an_import(syntax) && !is_only_imported(syntax)) {
  for (const Rule& rule : syntax.rules) names_.add(rule.name);
}

const Rule* Review::find(std::string_view name) const {
  const RuleId id = id_of(name);
  return id == kNone ? nullptr : &syntax.rules[id];
}

const Rule* Review::find_parser_rule(std::string_view name) const { return is_token_name(name) ? nullptr : find(name); }

Diagnostic& Review::warn_of_no_effect(Location where, std::string message, Span needless) {
  if (where.file != kMainFile) return unseen_ = {};
  Diagnostic& warning = warn(where, std::move(message));
  if (needless.empty()) return warning;
  // One of the gaps around it goes too.
  const std::string_view all = syntax.files[kMainFile]->text();
  const bool ends_word = needless.end == all.size() || is_space(all[needless.end]) || all[needless.end] == ';';
  while (ends_word && needless.begin > 0 && is_blank(all[needless.begin - 1])) --needless.begin;
  if (const SourceFile& file = *syntax.files[kMainFile];
      file.line(file.line_of(needless.begin)).begin == needless.begin &&
      all.substr(needless.end).starts_with(file.line_end())) {
    needless.end += file.line_end().size();
  }
  warning.fixes.push_back({"Remove it", {TextEdit::remove(needless)}});
  return warning;
}

std::vector<Diagnostic> review_grammar(const LoadedGrammar& loaded) {
  const Syntax& syntax = loaded.syntax();
  const Outline& outline = outline_of(syntax);
  std::vector<Diagnostic> found;
  // After a syntax error, the rest would be guesses at what was meant.
  if (has_syntax_error(syntax) || outline.files[kMainFile].name.empty()) return found;
  const auto add = [&](const std::vector<Diagnostic>& more) { found.insert(found.end(), more.begin(), more.end()); };
  for (const FileOutline& file : outline.files) add(file.objections);
  if (outline.files[kMainFile].version != outline.version) return found;
  for (const Rule& rule : syntax.rules) add(outline.of(rule).objections);

  Review review(loaded, found);
  if (review.is_whole) add(outline.unmatched_literals);
  for (const auto check :
       {check_structure, check_modes, check_labels, check_attributes, check_rewrites, check_recursion, check_options}) {
    check(review);
  }
  return found;
}

}  // namespace earley::antlr
