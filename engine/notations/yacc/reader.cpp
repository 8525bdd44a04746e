#include "engine/notations/yacc/reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "engine/notations/yacc/body.h"
#include "engine/notations/yacc/declarations.h"
#include "engine/notations/yacc/scanner.h"
#include "engine/syntax/rule_order.h"

namespace earley::yacc {
namespace {

class FileReader {
 public:
  explicit FileReader(Syntax& syntax) : syntax_(syntax), source_(syntax), cursor_(source_.cursor), body_(source_) {}

  void read() {
    for (cursor_.skip_space(); !cursor_.at_end(); cursor_.skip_space()) read_statement();
    resolve_precedence();
    for (Rule& rule : syntax_.rules) resolve_rule(rule);
    std::ranges::move(body_.action_rules, std::back_inserter(syntax_.rules));
    std::ranges::move(predefined_, std::back_inserter(syntax_.rules));
    sort_as_written(syntax_.rules);
    syntax_.details = std::move(source_.details);
  }

 private:
  void read_statement() {
    if (cursor_.accept("%%")) {
      if (std::exchange(in_rules_, true)) skip_epilogue();
    } else if (cursor_.peek() == '%') {
      if (!read_declaration(source_)) recover();
    } else if (const std::optional<Span> name = source_.take_rule_head()) {
      read_rule(*name);
    } else if (!cursor_.accept(";")) {
      cursor_.error(cursor_.next_word(),
                    fmt::format("Expected {}, found {}.", in_rules_ ? "a rule's name and `:`" : "a declaration",
                                cursor_.describe_next()));
      recover();
    }
  }

  void skip_epilogue() {
    const uint32_t begin = cursor_.offset();
    cursor_.advance(cursor_.rest().size());
    if (!std::ranges::all_of(cursor_.text().substr(begin), is_space)) syntax_.code.push_back(cursor_.since(begin));
  }

  void read_rule(Span name) {
    if (!std::exchange(in_rules_, true)) cursor_.error(name, "The rules must come after a `%%` line.");
    rule_indent_ = indent_at(cursor_, name.begin);
    if (!cursor_.check_encoding(name)) return recover();
    Rule& rule = source_.define(name, Rule::Kind::Rule);
    if (rule.kind == Rule::Kind::Token) {
      cursor_.error(name, fmt::format("`{}` is declared as a token, so it cannot have a rule.", rule.name));
      syntax_.mentions.push_back({rule.where(), rule.name});
      rule = {.name = rule.name, .definitions = {rule.definitions.back()}};
    }
    if (!body_.read(rule, {name.begin, cursor_.offset()})) recover();
  }

  void recover() {
    cursor_.skip_to_rule([&] {
      if (cursor_.sees("%%") || (!in_rules_ && cursor_.peek() == '%' && !cursor_.sees("%}"))) return true;
      return in_rules_ && indent_at(cursor_, cursor_.offset()) <= rule_indent_ && source_.sees_rule_head();
    });
  }

  /// A name in a precedence declaration is a token, declared there unless %token has it too.
  void resolve_precedence() {
    for (PrecedenceLevel& level : syntax_.precedence) {
      for (Expression& terminal : level.terminals) {
        const Rule* known = source_.find(terminal.text);
        if (terminal.kind == Expression::Kind::Name && known == nullptr && !is_predefined(terminal.text)) {
          source_.define(terminal.where.span, Rule::Kind::Token);
        } else {
          mention_token(terminal);
        }
        resolve(terminal);
      }
    }
  }

  void mention_token(const Expression& symbol) {
    source_.mention(symbol);
    const Rule* known = symbol.kind == Expression::Kind::Name ? source_.find(symbol.text) : nullptr;
    if (known != nullptr && known->kind == Rule::Kind::Rule) {
      cursor_.error(symbol.where.span, fmt::format("`{}` has a rule, and only tokens have a precedence.", known->name));
    }
  }

  void resolve_rule(Rule& rule) {
    if (rule.kind != Rule::Kind::Rule) return;
    for (Alternative& alternative : rule.alternatives) {
      if (!source_.details.is_glr) alternative.dynamic_precedence = 0;
      for (Expression& item : alternative.items) {
        if (resolve(item) && source_.find(item.text) != nullptr) syntax_.mentions.push_back({item.where, item.text});
      }
      for (Expression& terminal : alternative.precedence) {
        mention_token(terminal);
        resolve(terminal);
      }
    }
  }

  static bool is_predefined(std::string_view name) { return name == "error" || name == "YYerror" || name == "YYUNDEF"; }

  /// Gives a symbol the meaning that the declarations give its spelling. Returns whether it was a name for the end.
  bool resolve(Expression& symbol) {
    const bool is_name = symbol.kind == Expression::Kind::Name;
    const std::string_view spelling = syntax_.text_at(symbol.where);
    if (source_.end_spellings.contains(spelling)) {
      symbol.kind = Expression::Kind::EndOfInput;
      return is_name;
    }
    if (is_name && is_predefined(spelling)) {
      if (spelling == "YYerror") symbol.text = "error";
      predefine(symbol);
    } else if (symbol.flags == kStringFlag && source_.character_aliases.contains(spelling)) {
      symbol.text = source_.character_aliases[spelling];
      symbol.flags.clear();
    }
    return false;
  }

  void predefine(const Expression& name) {
    if (source_.find(name.text) != nullptr || std::ranges::count(predefined_, name.text, &Rule::name) > 0) return;
    const Span span = name.where.span;
    predefined_.push_back({.name = name.text,
                           .kind = Rule::Kind::Token,
                           .definitions = {{name.where, span, {span.end, span.end}}},
                           .implicit = true});
  }

  Syntax& syntax_;
  Source source_;
  Cursor& cursor_;
  BodyParser body_;
  bool& in_rules_ = source_.in_rules;
  uint32_t rule_indent_ = kNone;
  std::vector<Rule> predefined_;
};

}  // namespace

void read(Syntax& syntax, const Imports& imports) {
  syntax.conventions.first_rule_starts = true;
  FileReader(syntax).read();
  read_scanner(syntax, imports);
}

}  // namespace earley::yacc
