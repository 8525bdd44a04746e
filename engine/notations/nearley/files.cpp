#include "engine/notations/nearley/files.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "engine/frontend/refusals.h"
#include "engine/notations/nearley/body.h"
#include "engine/notations/nearley/builtins.h"
#include "engine/notations/nearley/macros.h"
#include "engine/notations/nearley/source.h"
#include "engine/syntax/import_paths.h"
#include "engine/text/display.h"
#include "engine/text/limits.h"

namespace earley::nearley {

namespace {

/// Includes inside includes.
constexpr size_t kDeepestInclude = 50;

/// What all the files of a grammar add to.
struct Compilation {
  Syntax& syntax;
  const FileLoader& loader;
  std::vector<Diagnostic>& objections;
  Directives directives;
  Macros macros{syntax, objections};
  std::unordered_map<std::string_view, RuleId> rule_ids;
  size_t included_bytes = 0;
};

/// nearley compiles each file by itself, from the top. It sees the macros and the `@lexer` that it or its own includes
/// have had so far, and none of the file that includes it.
class FileReader {
 public:
  FileReader(Compilation& all, FileId file, size_t depth)
      : all_(all),
        syntax_(all.syntax),
        cursor_(all.syntax, file, kComments),
        body_(cursor_, all.objections),
        depth_(depth) {}

  void read() {
    for (skip_gap(cursor_); !cursor_.at_end(); skip_gap(cursor_)) {
      if (!read_statement()) cursor_.skip_to_rule([&] { return cursor_.peek() == '@' || take_head(cursor_); });
    }
  }

 private:
  bool read_statement() {
    if (cursor_.peek() == '@') return read_directive();
    if (const std::optional<Head> head = take_head(cursor_)) return read_rule(*head);
    return expected("a rule's name and `->`");
  }

  bool expected(std::string_view what) {
    cursor_.error(cursor_.next_word(), fmt::format("Expected {}, found {}.", what, cursor_.describe_next()));
    return false;
  }

  bool read_rule(const Head& head) {
    const std::string_view name = head.name.in(cursor_.text());
    const bool is_macro = !head.parameters.empty();
    const RuleId id =
        is_macro ? RuleId(syntax_.rules.size()) : all_.rule_ids.try_emplace(name, syntax_.rules.size()).first->second;
    if (id == syntax_.rules.size()) syntax_.rules.push_back({.name = std::string(name)});
    Rule& rule = syntax_.rules[id];
    for (const Span parameter : head.parameters) {
      rule.parameters.push_back({.kind = Expression::Kind::Name,
                                 .where = cursor_.at(parameter),
                                 .text = "$" + std::string(parameter.in(cursor_.text()))});
    }
    const size_t first = rule.alternatives.size();
    // A macro is compiled where it is used.
    const Span body = body_.read(rule, !has_lexer_ && !is_macro);
    rule.definitions.push_back({cursor_.at(head.name), {head.name.begin, body.end}, body, head.arrow});
    if (is_macro) {
      all_.macros.define(id, macros_);
    } else {
      all_.macros.note_calls(std::span(rule.alternatives).subspan(first), macros_);
      if (!syntax_.start && cursor_.file() == kMainFile) syntax_.start = {cursor_.at(head.name), rule.name};
    }
    return !body_.failed();
  }

  bool read_directive() {
    const uint32_t begin = cursor_.offset();
    cursor_.advance();
    const std::string_view word = cursor_.take_while(is_in_word);
    skip_gap(cursor_);
    if (word == "include" || word == "builtin") return read_include(word == "builtin");
    if (word.empty() && cursor_.sees("{%")) {
      const std::optional<Location> block = body_.has_unclosed_code ? std::nullopt : take_code(cursor_);
      body_.has_unclosed_code = !block;
      if (block) all_.directives.blocks.push_back(*block);
      if (!block) cursor_.error({cursor_.offset(), cursor_.offset() + 2}, "This `{%` has no closing `%}`.");
      return block.has_value();
    }
    if (word.empty()) return expected("`{%` or a directive after the `@`");
    const uint32_t value_begin = cursor_.offset();
    const std::string value(cursor_.take_while(is_in_word));
    if (value.empty()) return expected("a name");
    if (word == "lexer" || word == "preprocessor") {
      (word == "lexer" ? all_.directives.lexer : all_.directives.preprocessor) = {cursor_.since(value_begin), value};
      has_lexer_ |= word == "lexer";
    } else {
      all_.objections.push_back(no_effect(
          cursor_.since(begin),
          fmt::format("nearley has no directive {}, and passes over it.", quoted_excerpt("@" + std::string(word)))));
    }
    return true;
  }

  bool read_include(bool is_builtin) {
    const uint32_t begin = cursor_.offset();
    const char quote = cursor_.peek();
    const auto name = quote == '"' || quote == '`' ? cursor_.take_quoted(quote) : std::nullopt;
    if (!name) return expected("the name of a file in double quotes");
    const Location where = cursor_.since(begin);
    if (!cursor_.check_encoding(where.span)) return false;
    const SharedFile builtin = is_builtin ? builtin_file(*name) : nullptr;
    const std::string path = builtin ? builtin->path() : path_beside(syntax_, cursor_.file(), unescape(*name));
    FileId file = file_at(syntax_, path);
    const bool is_new = file == kNone;
    if (is_builtin && !builtin) {
      all_.objections.push_back(
          refusal(where, fmt::format("nearley has no such builtin. It has {}.", builtin_names())));
      return true;
    }
    if (is_new) file = add_file(builtin ? LoadedFile{builtin} : load_import(all_.loader, path), where);
    syntax_.imports.push_back({where, file});
    if (!is_new || file == kNone) return true;
    FileReader included(all_, file, depth_ + 1);
    included.read();
    has_lexer_ |= included.has_lexer_;
    for (const auto& [macro, id] : included.macros_.visible) macros_.visible[macro] = id;
    return true;
  }

  FileId add_file(const LoadedFile& loaded, Location where) {
    std::string problem = fmt::format("{} {}.", printable(syntax_.text_at(where)), loaded.problem);
    if (loaded.file) {
      all_.included_bytes += loaded.file->text().size();
      if (syntax_.files.size() <= kMaxImports && all_.included_bytes <= kMaxGrammarBytes && depth_ < kDeepestInclude) {
        syntax_.files.push_back(loaded.file);
        return static_cast<FileId>(syntax_.files.size() - 1);
      }
      problem = depth_ < kDeepestInclude ? import_limit_message()
                                         : fmt::format("Includes may nest {} deep.", kDeepestInclude);
    }
    cursor_.report(where.span, Severity::Error, "import", std::move(problem));
    return kNone;
  }

  Compilation& all_;
  Syntax& syntax_;
  Cursor cursor_;
  BodyParser body_;
  size_t depth_;
  Macros::Scope macros_;
  bool has_lexer_ = false;
};

}  // namespace

Directives read_files(Syntax& syntax, const FileLoader& loader, std::vector<Diagnostic>& objections) {
  Compilation all{syntax, loader, objections};
  FileReader(all, kMainFile, 0).read();
  all.macros.finish();
  for (Rule& rule : syntax.rules) std::ranges::stable_sort(rule.definitions, {}, &Definition::name);
  std::ranges::stable_sort(syntax.comments, {}, &Comment::where);
  return std::move(all.directives);
}

}  // namespace earley::nearley
