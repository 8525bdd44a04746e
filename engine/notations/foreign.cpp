#include "engine/notations/foreign.h"

#include <algorithm>
#include <array>

#include "engine/notations/registry.h"
#include "engine/syntax/line_starts.h"

namespace earley::inline notations {
namespace {

constexpr std::string_view kPeg = "a parsing expression grammar (PEG), whose choices are ordered";

struct ForeignExtension {
  std::string_view extension;
  std::string_view looks_like;
};

constexpr auto kForeignExtensions = std::to_array<ForeignExtension>({
    {".atg", "a Coco/R grammar"},
    {".cup", "a CUP grammar"},
    {".fcfg", "a feature grammar"},
    {".jj", "a JavaCC grammar"},
    {".lalrpop", "a LALRPOP grammar"},
    {".langium", "a Langium grammar"},
    {".lemon", "a Lemon grammar"},
    {".ly", "a Happy grammar"},
    {".mly", "a Menhir or ocamlyacc grammar"},
    {".ohm", kPeg},
    {".peg", kPeg},
    {".peggy", kPeg},
    {".pegjs", kPeg},
    {".pest", kPeg},
    {".ry", "a Racc grammar"},
    {".tatsu", kPeg},
    {".xtext", "an Xtext grammar"},
    {".yrl", "a yecc grammar"},
});

/// What the starts of a file's lines show, outside comments.
struct LineSigns {
  uint32_t separators = 0;
  uint32_t peg_arrows = 0;
  uint32_t other_marks = 0;
  bool has_class = false;
  std::string_view other_tool;
};

/// After `class`. The cursor is a copy, since the names may stand on later lines.
bool extends_a_recognizer(Cursor cursor) {
  return !take_spaced_name(cursor).empty() && take_spaced_name(cursor) == "extends" &&
         sees_any_word(cursor, {"Parser", "Lexer", "TreeParser"});
}

void look_at_line(Cursor& cursor, LineSigns& signs) {
  if (cursor.sees("%%")) ++signs.separators;
  if (cursor.sees_word("%tokentype")) signs.other_tool = "a Happy grammar";
  if (cursor.sees_word("%token_type")) signs.other_tool = "a Lemon grammar";
  if (cursor.sees("<?TOKENS?>")) signs.other_tool = "a REx grammar";
  if (sees_any_word(cursor, {"%inline", "%public", "%on_error_reduce", "%parameter"}) || cursor.sees("%start <")) {
    signs.other_tool = "a Menhir grammar";
  }
  if (cursor.sees("@@grammar")) signs.other_tool = kPeg;
  const std::string_view word = cursor.take_name();
  cursor.skip_blanks();
  if (word.empty()) return;
  if (cursor.sees("<-") || cursor.sees("←")) ++signs.peg_arrows;
  if (cursor.sees(":") || cursor.sees("=") || cursor.sees("->") || cursor.sees("→")) ++signs.other_marks;
  signs.has_class = signs.has_class || word == "class";
  if (word == "rule" && signs.has_class && cursor.at_line_end()) signs.other_tool = "a Racc grammar";
  if (word == "class" && extends_a_recognizer(cursor)) signs.other_tool = "an ANTLR 2 grammar";
}

}  // namespace

ForeignSign foreign_sign(const SharedFile& file) {
  LineSigns signs;
  any_line_start(file, [&](Cursor& cursor) {
    look_at_line(cursor, signs);
    return !signs.other_tool.empty();
  });
  if (!signs.other_tool.empty()) return {Confidence::Marked, signs.other_tool};
  if (signs.separators > 2) return {Confidence::Marked, "a grammar with its lexer in further `%%` sections"};

  if (signs.peg_arrows > 1) return {Confidence::Suggested, kPeg};
  for (const FrontEnd* each : front_ends()) {
    const ForeignSign sign = each->look_alike != nullptr ? each->look_alike(file) : ForeignSign{};
    if (sign.confidence != Confidence::None) return sign;
  }
  return signs.peg_arrows > signs.other_marks ? ForeignSign{Confidence::Suggested, kPeg} : ForeignSign{};
}

std::string_view foreign_by_extension(const SourceFile& file) {
  const auto found = std::ranges::find(kForeignExtensions, file.extension(), &ForeignExtension::extension);
  return found == kForeignExtensions.end() ? std::string_view() : found->looks_like;
}

}  // namespace earley::inline notations
