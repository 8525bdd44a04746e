#include "engine/notations/jison/reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "engine/frontend/refusals.h"
#include "engine/lexer/scanner/scanner_file.h"
#include "engine/notations/jison/body.h"
#include "engine/notations/jison/symbols.h"
#include "engine/notations/yacc/declarations.h"
#include "engine/syntax/target_code.h"

namespace earley::jison {

namespace {

class FileReader {
 public:
  explicit FileReader(Syntax& syntax) : syntax_(syntax), source_(syntax), cursor_(source_.cursor), body_(source_) {}

  void read(const Imports& imports) && {
    for (source_.skip_gap(); !cursor_.at_end(); source_.skip_gap()) {
      if (!read_statement()) recover();
    }
    if (syntax_.rules.empty() && syntax_.diagnostics.empty() && !syntax_.code.empty())
      objections().push_back(refusal(cursor_.since(cursor_.offset()), "Jison needs a `%%` line, and a rule after it."));
    if (syntax_.start && source_.symbols.find(syntax_.start->name) == nullptr && syntax_.diagnostics.empty())
      objections().push_back(refusal(syntax_.start->where, "Jison refuses a `%start` that names no rule."));
    // A file of its own takes the place of the section.
    if (const std::optional<FileId> file = load_scanner(syntax_, imports)) {
      const auto size = static_cast<uint32_t>(*file == kNone ? 0 : syntax_.files[*file]->text().size());
      lexer_ = *file == kNone ? LexSection{{.family = ScannerDefinition::Family::Jison}}
                              : read_lex_section(syntax_, {*file, {0, size}}, objections());
    }
    resolve_symbols(source_, lexer_ ? &*lexer_ : nullptr);
    if (lexer_) {
      std::ranges::copy(module_code_, std::back_inserter(lexer_->definition.code));
      source_.details.scanner = std::move(lexer_->definition);
    }
    syntax_.details = std::move(source_.details);
  }

 private:
  std::vector<Diagnostic>& objections() { return source_.details.objections; }

  bool expected(std::string_view what) {
    cursor_.error(cursor_.next_word(), fmt::format("Expected {}, found {}.", what, cursor_.describe_next()));
    return false;
  }

  bool read_statement() {
    if (cursor_.accept("%%")) {
      if (std::exchange(source_.in_rules, true)) read_epilogue();
      return true;
    }
    if (const std::optional<Span> name = source_.take_rule_head()) return read_rule(*name);
    if (cursor_.accept_word("%ebnf")) {
      source_.has_ebnf |= !source_.in_rules;
      return true;
    }
    return source_.in_rules ? expected("a rule's name and `:`") : read_declaration();
  }

  void read_epilogue() {
    const uint32_t begin = cursor_.offset();
    cursor_.advance(cursor_.rest().size());
    if (std::ranges::all_of(cursor_.text().substr(begin), is_space)) return;
    syntax_.code.push_back(cursor_.since(begin));
    module_code_.push_back(cursor_.since(begin));
  }

  bool read_declaration() {
    const uint32_t begin = cursor_.offset();
    if (cursor_.sees("%lex")) return read_lexer();
    if (cursor_.sees("%{") || cursor_.sees("{{")) {
      const std::optional<Location> code = source_.take_code();
      if (code) module_code_.push_back(*code);
      return code.has_value();
    }
    if (cursor_.peek() != '%' || cursor_.sees_word("%prec")) return expected("a declaration");
    cursor_.advance();
    const std::string_view directive = source_.take_identifier().in(cursor_.text());
    PrecedenceLevel list;
    for (source_.skip_gap(); source_.sees_symbol() && !sees_rule_head(); source_.skip_gap()) {
      list.terminals.push_back(source_.take_symbol());
      list.where = cursor_.since(begin);
      if (directive == "start") break;
    }
    if (list.terminals.empty()) return expected("a name");
    if (directive == "start") {
      syntax_.start = {list.terminals[0].where, list.terminals[0].text};
    } else if (const std::optional<Associativity> associativity = yacc::associativity_declared_by(directive)) {
      list.associativity = *associativity;
      syntax_.precedence.push_back(std::move(list));
    }
    return true;
  }

  bool read_lexer() {
    const uint32_t begin = cursor_.offset();
    const std::string_view rest = cursor_.rest();
    size_t close = has_unclosed_lexer_ ? std::string_view::npos : rest.find("/lex");
    while (close != std::string_view::npos && is_name_part(cursor_.peek(close + 4)))
      close = rest.find("/lex", close + 1);
    has_unclosed_lexer_ = close == std::string_view::npos;
    if (has_unclosed_lexer_) {
      cursor_.error({begin, begin + 4}, "This `%lex` has no closing `/lex`.");
      return false;
    }
    lexer_ = read_lex_section(syntax_, cursor_.at({begin + 4, static_cast<uint32_t>(begin + close)}), objections());
    cursor_.advance(close + 4);
    syntax_.code.push_back(cursor_.since(begin));
    return true;
  }

  bool read_rule(Span name) {
    if (!std::exchange(source_.in_rules, true)) cursor_.error(name, "The rules must come after a `%%` line.");
    rule_indent_ = indent_at(cursor_, name.begin);
    Rule& rule = source_.symbols.define(name, Rule::Kind::Rule);
    Definition& definition = rule.definitions.back();
    definition.mark = {cursor_.offset() - 1, cursor_.offset()};
    definition.body = body_.read_body(rule);
    definition.whole.end = definition.body.end;
    if (body_.failed()) return false;
    if (cursor_.accept(";")) {
      definition.terminator = {cursor_.offset() - 1, cursor_.offset()};
      definition.whole.end = cursor_.offset();
    } else {
      objections().push_back(refusal(cursor_.at(name), "Jison needs a `;` at the end of each rule.",
                                     {{"Add the `;`", {TextEdit::insert(definition.body.end, " ;")}}}));
    }
    return true;
  }

  bool sees_rule_head() {
    const std::optional<Span> name = source_.take_rule_head();
    if (name) cursor_.seek(name->begin);
    return name.has_value();
  }

  void recover() {
    cursor_.skip_to_rule([&] {
      if (cursor_.sees("%%") || (!source_.in_rules && cursor_.peek() == '%' && !cursor_.sees("%}"))) return true;
      return source_.in_rules && indent_at(cursor_, cursor_.offset()) <= rule_indent_ && sees_rule_head();
    });
  }

  Syntax& syntax_;
  Source source_;
  Cursor& cursor_;
  BodyParser body_;
  std::optional<LexSection> lexer_;
  /// The lexer's actions see it too.
  std::vector<Location> module_code_;
  uint32_t rule_indent_ = kNone;
  bool has_unclosed_lexer_ = false;
};

}  // namespace

void read(Syntax& syntax, const Imports& imports) {
  syntax.conventions.first_rule_starts = true;
  FileReader(syntax).read(imports);
}

}  // namespace earley::jison
