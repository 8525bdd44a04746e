#include "engine/notations/foreign.h"

#include "engine/notations/bnf/dialect.h"
#include "engine/syntax/line_starts.h"

namespace earley::inline notations {
namespace {

constexpr std::string_view kPeg = "a parsing expression grammar (PEG), whose choices are ordered";

/// What the starts of a file's lines show, outside comments.
struct LineSigns {
  uint32_t separators = 0;
  uint32_t peg_arrows = 0;
  std::string_view other_tool;
};

void look_at_line(Cursor& cursor, LineSigns& signs) {
  if (cursor.sees("%%")) ++signs.separators;
  if (cursor.sees("%lex") && is_space(cursor.peek(4))) signs.other_tool = "a Jison grammar";
  if (cursor.sees_word("%tokentype")) signs.other_tool = "a Happy grammar";
  if (cursor.sees_word("%token_type")) signs.other_tool = "a Lemon grammar";
  if (cursor.sees("<?TOKENS?>")) signs.other_tool = "a REx grammar";
  const std::string_view word = cursor.take_name();
  cursor.skip_blanks();
  if (word.empty()) return;
  if (cursor.sees("<-") || cursor.sees("←")) ++signs.peg_arrows;
  if (word == "class" && !take_spaced_name(cursor).empty() && take_spaced_name(cursor) == "extends" &&
      sees_any_word(cursor, {"Parser", "Lexer", "TreeParser"})) {
    signs.other_tool = "an ANTLR 2 grammar";
  }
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

  const bnf::Dialect dialect = bnf::survey(file);
  const bool has_quotes = dialect.style == bnf::Quoting::Quoted;
  if (signs.peg_arrows > (dialect.mark.empty() ? 0 : 1) || (has_quotes && dialect.look_aheads > 1)) {
    return {Confidence::Suggested, kPeg};
  }
  if (has_quotes && dialect.ordered_choices > dialect.bars) {
    return {Confidence::Suggested, "a PEG or ABNF grammar, with `/` between its choices"};
  }
  return {};
}

}  // namespace earley::inline notations
