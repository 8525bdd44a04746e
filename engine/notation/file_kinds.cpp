#include "engine/notation/file_kinds.h"

#include <algorithm>
#include <array>
#include <filesystem>

#include "engine/notation/bnf/dialect.h"

namespace earley {
namespace {

constexpr std::string_view kPeg = "a parsing expression grammar (PEG), whose choices are ordered";

constexpr std::array<CommentMarks, 3> kCommonComments{{{"//", ""}, {"/*", "*/"}, {"#", ""}}};

/// What the starts of a file's lines show, outside comments.
struct LineSigns {
  uint32_t separators = 0;
  uint32_t yacc_declarations = 0;
  uint32_t lark_marks = 0;
  uint32_t peg_arrows = 0;
  std::string_view other_tool;
};

bool sees_any_word(const Cursor& cursor, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](std::string_view word) { return cursor.sees_word(word); });
}

std::string_view next_name(Cursor& cursor) {
  const std::string_view name = cursor.take_name();
  cursor.skip_space();
  return name;
}

/// `grammar X;`, which is the first thing in every ANTLR 3 and 4 file.
bool has_antlr_header(Cursor cursor) {
  cursor.skip_space();
  std::string_view word = next_name(cursor);
  if (word == "lexer" || word == "parser" || word == "tree") word = next_name(cursor);
  return word == "grammar" && (cursor.at_end() || !next_name(cursor).empty()) && cursor.peek() != '=' &&
         !cursor.sees_word("with") && !cursor.sees_word("rule");
}

void look_at_directive(const Cursor& cursor, LineSigns& signs) {
  if (cursor.sees("%%")) ++signs.separators;
  if (cursor.sees("%{") || sees_any_word(cursor, {"%token", "%left", "%right", "%nonassoc", "%precedence", "%union",
                                                  "%type", "%define", "%expect", "%code", "%nterm"})) {
    ++signs.yacc_declarations;
  }
  if (sees_any_word(cursor, {"%import", "%ignore", "%declare", "%override", "%extend"})) ++signs.lark_marks;
  if (cursor.sees("%lex") && is_space(cursor.peek(4))) signs.other_tool = "a Jison grammar";
  if (cursor.sees_word("%tokentype")) signs.other_tool = "a Happy grammar";
  if (cursor.sees_word("%token_type")) signs.other_tool = "a Lemon grammar";
}

void look_at_line(Cursor& cursor, LineSigns& signs) {
  if (cursor.peek() == '%') return look_at_directive(cursor, signs);
  if (cursor.sees("<?TOKENS?>")) signs.other_tool = "a REx grammar";
  const bool has_modifier = cursor.accept("?") || cursor.accept("!");
  const std::string_view word = cursor.take_name();
  cursor.skip_blanks();
  if (word.empty()) return;
  if (has_modifier && cursor.peek() == ':') ++signs.lark_marks;
  if (cursor.sees("<-") || cursor.sees("←")) ++signs.peg_arrows;
  if (word == "class" && !next_name(cursor).empty() && next_name(cursor) == "extends" &&
      sees_any_word(cursor, {"Parser", "Lexer", "TreeParser"})) {
    signs.other_tool = "an ANTLR 2 grammar";
  }
}

LineSigns line_signs(Cursor cursor) {
  LineSigns signs;
  for (cursor.skip_space(); !cursor.at_end(); cursor.skip_space()) {
    look_at_line(cursor, signs);
    cursor.skip_rest_of_line();
  }
  return signs;
}

/// Also true at the start of a line, which may be inside a block comment.
bool follows_comment_mark(std::string_view text, size_t offset) {
  constexpr size_t kFarthestMark = 200;
  std::string_view before = text.substr(offset - std::min(offset, kFarthestMark), std::min(offset, kFarthestMark));
  before.remove_prefix(before.find_last_of("\r\n") + 1);
  while (!before.empty() && is_blank(before.back())) before.remove_suffix(1);
  const bool is_in_quotes = std::ranges::count(before, '"') % 2 != 0 || std::ranges::count(before, '\'') % 2 != 0;
  return before.empty() || (!is_in_quotes && std::string_view("/#;*-%").find(before.back()) != std::string_view::npos);
}

}  // namespace

std::string extension_of(const SourceFile& file) {
  std::string extension = std::filesystem::path(file.path()).extension().string();
  std::ranges::transform(extension, extension.begin(), to_lower);
  return extension;
}

std::optional<Notation> notation_of_extension(const SourceFile& file) {
  const std::string extension = extension_of(file);
  if (extension == ".bnf" || extension == ".ebnf" || extension == ".cfg" || extension == ".pcfg") return Notation::Bnf;
  if (extension == ".y" || extension == ".yy" || extension == ".ypp") return Notation::Yacc;
  if (extension == ".lark") return Notation::Lark;
  if (extension == ".g4") return Notation::Antlr;
  return std::nullopt;
}

std::optional<Notation> tagged_notation(std::string_view text) {
  constexpr std::string_view kTag = "@notation";
  for (size_t at = text.find(kTag); at != std::string_view::npos; at = text.find(kTag, at + 1)) {
    const size_t begin = std::min(text.find_first_not_of(" \t", at + kTag.size()), text.size());
    const size_t end = std::find_if_not(text.begin() + begin, text.end(), is_name_part) - text.begin();
    if (begin == at + kTag.size() || !follows_comment_mark(text, at)) continue;
    if (const auto notation = notation_named(text.substr(begin, end - begin))) return notation;
  }
  return std::nullopt;
}

std::optional<Signature> signature_of(const SharedFile& file, const bnf::Dialect& dialect) {
  Syntax scratch{.files = {file}};
  const Cursor start(scratch, kMainFile, kCommonComments);
  if (has_antlr_header(start)) return Signature{Notation::Antlr};

  const LineSigns signs = line_signs(start);
  if (!signs.other_tool.empty()) return Signature{Notation::Other, signs.other_tool};
  if (signs.separators > 2) return Signature{Notation::Other, "a grammar with its lexer in further `%%` sections"};
  if (signs.separators > 0 && signs.yacc_declarations > 0) return Signature{Notation::Yacc};
  if (signs.lark_marks > 0) return Signature{Notation::Lark};
  if (signs.separators > 0 && dialect.mark == ":") return Signature{Notation::Yacc};
  if (signs.peg_arrows > (dialect.mark.empty() ? 0 : 1)) return Signature{Notation::Other, kPeg};
  if (dialect.style == bnf::Style::Quoted && dialect.look_aheads > 1) return Signature{Notation::Other, kPeg};
  if (dialect.style == bnf::Style::Quoted && dialect.ordered_choices > dialect.bars) {
    return Signature{Notation::Other, "a PEG or ABNF grammar, with `/` between its choices"};
  }
  return std::nullopt;
}

}  // namespace earley
