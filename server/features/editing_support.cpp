#include "server/features/editing_support.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "engine/text/characters.h"
#include "engine/text/display.h"

namespace earley::inline features {

const editing::Occurrence* occurrence_at(const Context& context, const editing::NameIndex& names,
                                         lsp::Position position) {
  return names.at(context.offset_of(names.language().file(), position));
}

Neighbourhood::Neighbourhood(const Context& context, const editing::NameIndex& names, const editing::Name& name) {
  if (name.rule == kNone || name.kind == editing::Name::Kind::Parameter) return;
  if (names.syntax().notation->import_words.empty()) return;
  // A grammar that knows the name spells it, or imports its file. Most need not be analysed to rule that out.
  std::set<std::string> clues{name.text};
  for (const Location& definition : names.definitions(name)) {
    clues.emplace(names.syntax().text_at(definition));
    clues.insert(std::filesystem::path(names.syntax().files[definition.file]->path()).stem().string());
  }
  const std::vector<std::string> found = context.grammar_paths();
  std::set<std::string> paths(found.begin(), found.end());
  for (const SharedFile& imported : names.syntax().files) paths.insert(imported->path());
  paths.erase(names.language().file().path());

  for (const std::string& path : paths) {
    context.throw_if_cancelled();
    const SharedDocument document = context.document_at(path);
    const auto is_in_text = [&](const std::string& clue) {
      return document->file().text().find(clue) != std::string::npos;
    };
    if (!document || std::ranges::none_of(clues, is_in_text)) continue;
    if (names.file_at(path) == kNone && !editing::may_import(*names.syntax().notation, document->file().text()))
      continue;
    snapshots_.push_back(context.fresh_snapshot_of(*document));
    indexes_.push_back(&snapshots_.back()->names());
  }
}

std::string doubt_about_columns(const Context& context, const SourceFile& file, Span span) {
  const uint32_t line = file.line_of(span.end);
  std::string_view rest = Span{file.line(line).begin, span.end}.in(file.text());
  for (size_t stray = 0; (stray = valid_utf8_prefix(rest)) < rest.size(); rest.remove_prefix(stray + 1)) {
    // As Latin-1 or as U+FFFD, a lone byte is one character, though of two bytes or of three.
    const bool is_lone = stray + 1 == rest.size() || !is_continuation_byte(rest[stray + 1]);
    if (is_lone && context.client.column_unit != ColumnUnit::Byte) continue;
    return fmt::format("Line {} of {} is not UTF-8, so the edit could land in the wrong columns. Open that file first.",
                       line + 1, printable(file.path()));
  }
  return "";
}

std::vector<lsp::TextEdit> text_edits_for_client(const Context& context, const SourceFile& file, editing::Edits edits) {
  editing::sort_edits(edits);
  std::vector<lsp::TextEdit> converted;
  for (TextEdit& edit : edits) converted.push_back({context.range_of(file, edit.where.span), std::move(edit.text)});
  return converted;
}

uint32_t symbol_kind_of(const Rule& rule) {
  constexpr uint32_t kFunction = 12;
  constexpr uint32_t kVariable = 13;
  constexpr uint32_t kConstant = 14;
  return rule.kind == Rule::Kind::Rule ? kFunction : rule.kind == Rule::Kind::Token ? kConstant : kVariable;
}

}  // namespace earley::inline features
