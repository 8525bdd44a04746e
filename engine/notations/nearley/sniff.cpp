#include "engine/notations/nearley/sniff.h"

#include <algorithm>
#include <unordered_set>

#include "engine/notations/nearley/source.h"

namespace earley::nearley {

// BNF has the same arrows, quotes and comments. A directive, a postprocessor or `:*` settles it. So does `null`, a
// macro or `"a"i`, where all else is nearley's too: BNF would take `null` for a name that lacks its rule.
namespace {

class Sniffer {
 public:
  explicit Sniffer(const SharedFile& file) : scratch_{.files = {file}}, cursor_(scratch_, kMainFile, kComments) {}

  Confidence run() && {
    for (skip_gap(cursor_); !cursor_.at_end() && !is_sure_; skip_gap(cursor_)) {
      // Most large BNF files end the search with their first terminal.
      if (!defined_.empty() && cursor_.peek() == '\'' && cursor_.take_quoted('\'')) return Confidence::None;
      look_at_piece();
    }
    const bool uses_null = !defined_.contains("null") && used_.erase("null") > 0;
    const bool is_whole = std::ranges::all_of(used_, [&](std::string_view name) { return defined_.contains(name); });
    const bool is_hinted = has_quotes_ && (has_hint_ || uses_null) && is_whole && !has_foreign_sign_;
    return is_sure_ || (has_suffix_ && (has_quotes_ || has_class_)) || is_hinted ? Confidence::Certain
                                                                                 : Confidence::None;
  }

 private:
  bool sees_directive() const {
    return cursor_.sees("@{%") || cursor_.sees_word("@builtin") || cursor_.sees_word("@preprocessor") ||
           cursor_.sees("@include \"") || (cursor_.sees("@lexer ") && closes_code_);
  }

  void look_at_piece() {
    const char first = cursor_.peek();
    if (first == '@' && cursor_.at_line_start() && sees_directive()) {
      is_sure_ = true;
    } else if (const std::optional<Head> head = take_head(cursor_)) {
      defined_.insert(head->name.in(cursor_.text()));
      has_hint_ |= !head->parameters.empty();
    } else if (defined_.empty()) {
      has_foreign_sign_ = true;
      cursor_.skip_rest_of_line();
    } else if ((first == '"' || first == '`') && cursor_.take_quoted(first)) {
      has_quotes_ = true;
      has_hint_ |= cursor_.peek() == 'i' && !is_in_word(cursor_.peek(1)) && cursor_.accept("i");
    } else if (is_in_word(first)) {
      used_.insert(cursor_.take_while(is_in_word));
      cursor_.accept("[");
    } else if (first == '[' && cursor_.take_quoted(']')) {
      has_class_ = true;
    } else {
      look_at_sign();
    }
  }

  void look_at_sign() {
    const char before = cursor_.text()[cursor_.offset() - 1];
    const bool is_operator = cursor_.sees(":*") || cursor_.sees(":+") || cursor_.sees(":?");
    is_sure_ = cursor_.sees("{%") && closes_code_;
    has_suffix_ |= is_operator && !is_space(before);
    has_hint_ |= is_operator;
    has_foreign_sign_ |= !is_operator && std::string_view("|().,$]").find(cursor_.peek()) == std::string_view::npos;
    if (cursor_.accept("$")) {
      cursor_.take_while(is_in_word);
    } else {
      cursor_.advance(is_operator ? 2 : 1);
    }
  }

  Syntax scratch_;
  Cursor cursor_;
  bool closes_code_ = cursor_.text().find("%}") != std::string_view::npos;
  std::unordered_set<std::string_view> defined_;
  std::unordered_set<std::string_view> used_;
  bool is_sure_ = false;
  bool has_suffix_ = false;
  bool has_hint_ = false;
  bool has_quotes_ = false;
  bool has_class_ = false;
  bool has_foreign_sign_ = false;
};

}  // namespace

Confidence sniff(const SharedFile& file) { return Sniffer(file).run(); }

}  // namespace earley::nearley
