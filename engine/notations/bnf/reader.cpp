#include "engine/notations/bnf/reader.h"

#include <fmt/core.h>

#include <utility>

#include "engine/notations/bnf/body_parser.h"
#include "engine/notations/bnf/symbols.h"
#include "engine/syntax/walk.h"

namespace earley::bnf {
namespace {

class FileReader {
 public:
  FileReader(Syntax& syntax, const Dialect& dialect)
      : syntax_(syntax),
        dialect_(dialect),
        cursor_(syntax, kMainFile, comment_marks()),
        layout_(cursor_, dialect),
        parser_(cursor_, dialect, layout_) {}

  void read() {
    for (layout_.skip_lines(); !cursor_.at_end(); layout_.skip_lines()) {
      if (const auto head = layout_.head()) {
        read_rule(*head);
      } else if (is_directive(cursor_.rest())) {
        read_directive();
      } else {
        fail(fmt::format("Expected a rule: a name and `{}`.", dialect_.mark.empty() ? "->" : dialect_.mark));
      }
    }
    file_gathered();
    if (dialect_.style == Quoting::Textbook) cut_textbook_words(syntax_, rule_named_);
    settle_symbols(syntax_, dialect_, rule_named_);
    explain_unclear_spellings(syntax_, dialect_, rule_named_);
  }

 private:
  void read_rule(const Head& head) {
    Rule unnamed;
    const std::string_view name = without_angles(head.name.in(cursor_.text()));
    Rule& rule = cursor_.check_encoding(head.name) ? rule_for(name) : unnamed;
    layout_.begin_statement(head.mark.end);
    Span body = parser_.read_body(rule);
    while (!parser_.failed() && layout_.accept_repeated_mark()) body.end = parser_.read_body(rule).end;
    const uint32_t end = layout_.accept_closer() ? cursor_.offset() : body.end;
    rule.definitions.push_back(
        {cursor_.at(head.name), {head.begin, end}, body, head.mark, {end > body.end ? end - 1 : end, end}});
    if (parser_.failed()) recover();
  }

  /// NLTK grammars repeat the left side, line after line. The lines are gathered where there is room already.
  Rule& rule_for(std::string_view name) {
    if (gathered_for_ != kNone && syntax_.rules[gathered_for_].name == name) return gathered_;
    file_gathered();
    const auto [rule, is_new] = rule_named_.add(name);
    if (is_new) syntax_.rules.push_back({.name = std::string(name), .kind = kind_of_new_rules_});
    gathered_for_ = rule;
    return gathered_;
  }

  void file_gathered() {
    if (gathered_for_ == kNone) return;
    const auto move_all = [](auto& from, auto& to) {
      to.insert(to.end(), std::move_iterator(from.begin()), std::move_iterator(from.end()));
      from.clear();
    };
    Rule& rule = syntax_.rules[gathered_for_];
    move_all(gathered_.alternatives, rule.alternatives);
    move_all(gathered_.definitions, rule.definitions);
    rule.damaged |= std::exchange(gathered_.damaged, false);
  }

  void read_directive() {
    if (cursor_.accept("%%")) return;
    if (cursor_.accept_word("@terminals")) {
      kind_of_new_rules_ = Rule::Kind::Token;
    } else if (cursor_.sees_word("@pass")) {
      read_pass();
    } else if (cursor_.accept_word("%start") || cursor_.accept_word("% start")) {
      read_start();
    } else {
      fail("The only directives here are `%start`, `@terminals` and `@pass`.");
    }
  }

  void read_start() {
    skip_inline_gap(cursor_);
    const uint32_t begin = cursor_.offset();
    cursor_.advance(std::max(angled_name_length(cursor_.rest()), bare_name_length(cursor_.rest())));
    const Location where = cursor_.since(begin);
    if (where.span.empty()) return fail("Expected the start symbol's name.");
    if (!cursor_.check_encoding(where.span)) return;
    syntax_.start = {where, std::string(without_angles(syntax_.text_at(where)))};
    syntax_.mentions.push_back(*syntax_.start);
  }

  void read_pass() {
    layout_.begin_statement(cursor_.offset() + std::string_view("@pass").size());
    Rule pass;
    parser_.read_body(pass);
    layout_.accept_closer();
    walk_rule(pass, [&](const Expression& item) {
      if (item.kind == Expression::Kind::Name) syntax_.mentions.push_back({item.where, item.text});
    });
    for (Alternative& alternative : pass.alternatives) {
      syntax_.ignored.push_back({.where = alternative.where, .children = std::move(alternative.items)});
    }
    if (parser_.failed()) recover();
  }

  void fail(std::string message) {
    cursor_.error(cursor_.next_word(), std::move(message));
    cursor_.skip_rest_of_line();
    recover();
  }

  void recover() {
    if (cursor_.at_line_start() && layout_.starts_statement()) return;
    do {
      cursor_.skip_rest_of_line();
      layout_.skip_lines();
    } while (!layout_.starts_statement());
  }

  Syntax& syntax_;
  const Dialect& dialect_;
  Cursor cursor_;
  Layout layout_;
  BodyParser parser_;
  RuleIndex rule_named_;
  Rule gathered_;
  RuleId gathered_for_ = kNone;
  Rule::Kind kind_of_new_rules_ = Rule::Kind::Rule;
};

}  // namespace

void read(Syntax& syntax, const Imports& /*imports*/) {
  const Dialect dialect = survey(syntax.files[kMainFile]);
  syntax.conventions.bare_names_are_terminals = dialect.style == Quoting::Textbook;
  syntax.conventions.first_rule_starts = true;
  FileReader(syntax, dialect).read();
}

}  // namespace earley::bnf
