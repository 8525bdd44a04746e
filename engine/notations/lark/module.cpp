#include "engine/notations/lark/module.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "engine/notations/lark/body_parser.h"
#include "engine/syntax/capitals.h"

namespace earley::lark {
namespace {

constexpr std::array<CommentMarks, 2> kComments{{{"//", ""}, {"#", ""}}};

/// Upper case makes a terminal.
Rule::Kind kind_of_name(std::string_view name) {
  return std::ranges::none_of(name, is_lower) && has_capital(name) ? Rule::Kind::Token : Rule::Kind::Rule;
}

class ModuleReader {
 public:
  ModuleReader(Syntax& syntax, FileId file) : module_{file}, cursor_(syntax, file, kComments), parser_(cursor_) {}

  Module read() && {
    for (cursor_.skip_space(); !cursor_.at_end(); cursor_.skip_space()) {
      if (!read_statement() || !expect_line_end()) cursor_.skip_to_rule([&] { return starts_statement(); });
    }
    return std::move(module_);
  }

 private:
  bool starts_statement() {
    if (cursor_.peek() == '%') return true;
    cursor_.take_while([](char c) { return c == '?' || c == '!'; });
    const bool has_name = !cursor_.take_name().empty();
    cursor_.take_while(is_blank);
    return has_name && (cursor_.peek() == ':' || cursor_.peek() == '.' || cursor_.peek() == '{');
  }

  bool expected(std::string_view what) {
    cursor_.error(cursor_.next_word(), fmt::format("Expected {}, found {}.", what, cursor_.describe_next()));
    return false;
  }

  bool accept(std::string_view mark) {
    skip_inline_gap(cursor_);
    return cursor_.accept(mark);
  }

  bool expect_line_end() {
    skip_inline_gap(cursor_);
    return cursor_.at_line_end() || expected("the end of the line");
  }

  std::optional<Mention> expect_name(std::string_view what) {
    skip_inline_gap(cursor_);
    const uint32_t begin = cursor_.offset();
    const std::string_view name = cursor_.take_name();
    if (name.empty() ? !expected(what) : !cursor_.check_encoding(cursor_.since(begin).span)) return std::nullopt;
    return Mention{cursor_.since(begin), std::string(name)};
  }

  bool read_statement() {
    const uint32_t begin = cursor_.offset();
    if (cursor_.peek() != '%') return read_definition(Statement::Kind::Define, begin);
    if (cursor_.accept("%override")) return read_definition(Statement::Kind::Override, begin);
    if (cursor_.accept("%extend")) return read_definition(Statement::Kind::Extend, begin);
    if (cursor_.accept("%import")) return read_import();
    if (cursor_.accept("%declare")) return read_declaration();
    if (cursor_.accept("%ignore")) return read_ignore();
    cursor_.advance();
    return expected("`import`, `ignore`, `declare`, `override` or `extend`");
  }

  bool read_definition(Statement::Kind kind, uint32_t begin) {
    skip_inline_gap(cursor_);
    const std::string_view modifiers = cursor_.take_while([](char c) { return c == '?' || c == '!'; });
    const auto name = expect_name("a rule, a terminal or a directive");
    if (!name) return false;
    Statement statement{kind, {.name = name->name, .kind = kind_of_name(name->name)}};
    Rule& rule = statement.rule;
    const bool has_head = read_parameters(rule) && read_priority(rule) && (accept(":") || expected("`:`"));
    if (!has_head) return false;

    const Span body = parser_.read_body(rule);
    rule.definitions.push_back({name->where, {begin, body.end}, body, {body.begin - 1, body.begin}});
    if (const std::string_view mistake = mistake_in(rule, modifiers); !mistake.empty() && !parser_.failed()) {
      cursor_.error(name->where.span, std::string(mistake));
      rule.damaged = true;
    }
    module_.statements.push_back(std::move(statement));
    return !parser_.failed();
  }

  static std::string_view mistake_in(const Rule& rule, std::string_view modifiers) {
    const auto has_alias = [](const Alternative& alternative) { return !alternative.label.empty(); };
    const bool is_inlined = rule.name.starts_with('_');
    if (rule.name.starts_with("__")) return "Names that start with two underscores are Lark's own.";
    if (rule.kind == Rule::Kind::Token) {
      if (!modifiers.empty() || !rule.parameters.empty()) return "A terminal takes no `?`, `!` or parameters.";
      if (std::ranges::any_of(rule.alternatives, has_alias)) return "A terminal has no aliases.";
      if (rule.alternatives.size() == 1 && rule.alternatives[0].items.empty()) return "A terminal cannot be empty.";
      return {};
    }
    if (std::ranges::any_of(rule.name, is_upper))
      return "A rule's name is all lower case, and a terminal's upper case.";
    if (is_inlined && modifiers.find('?') != std::string_view::npos) return "`_` inlines a rule already: drop the `?`.";
    if (is_inlined && std::ranges::any_of(rule.alternatives, has_alias))
      return "A rule that `_` inlines has no aliases.";
    return {};
  }

  bool read_parameters(Rule& rule) {
    if (!accept("{")) return true;
    do {
      const auto name = expect_name("a parameter");
      if (!name) return false;
      rule.parameters.push_back({.kind = Expression::Kind::Name, .where = name->where, .text = name->name});
    } while (accept(","));
    return accept("}") || expected("`,` or `}`");
  }

  bool read_priority(Rule& rule) {
    if (!accept(".")) return true;
    const int sign = accept("-") ? -1 : 1;
    cursor_.accept("+");
    const auto number = cursor_.take_number();
    if (number) rule.priority = sign * static_cast<int>(std::min<uint32_t>(*number, INT32_MAX));
    return number || expected("a priority");
  }

  bool read_declaration() {
    do {
      const auto name = expect_name("a terminal's name");
      if (!name) return false;
      const Span span = name->where.span;
      const Definition definition{name->where, span, {span.end, span.end}};
      module_.statements.push_back({.rule = {name->name, kind_of_name(name->name), {definition}}});
      skip_inline_gap(cursor_);
    } while (!cursor_.at_line_end());
    return true;
  }

  bool read_ignore() {
    Rule body;
    const Span span = parser_.read_body(body);
    if (parser_.failed()) return false;
    if (span.empty()) return expected("what to ignore");
    const uint32_t begin = body.alternatives[0].where.span.begin;
    Expression choice{.kind = Expression::Kind::Choice, .where = cursor_.at({begin, span.end})};
    for (Alternative& alternative : body.alternatives) {
      choice.children.push_back({.where = alternative.where, .children = std::move(alternative.items)});
    }
    Expression* simplest = choice.children.size() == 1 ? choice.children.data() : &choice;
    if (simplest->children.size() == 1) simplest = simplest->children.data();
    module_.ignored.push_back(std::move(*simplest));
    return true;
  }

  /// `a.b.NAME`, `a.b.NAME -> OTHER` or `a.b (NAME, …)`.
  bool read_import() {
    skip_inline_gap(cursor_);
    const uint32_t begin = cursor_.offset();
    ImportStatement import{.is_relative = cursor_.accept(".")};
    std::vector<Mention> parts;
    if (!read_names(parts, ".")) return false;

    if (accept("(")) {
      std::vector<Mention> names;
      if (!read_names(names, ",") || !(accept(")") || expected("`,` or `)`"))) return false;
      for (const Mention& name : names) import.names.push_back({name, name});
    } else {
      if (parts.size() == 1) return expected("`.` and a name to import");
      const auto local = accept("->") ? expect_name("the new name") : parts.back();
      if (!local) return false;
      import.names.push_back({parts.back(), *local});
      parts.pop_back();
    }
    import.where = cursor_.at({begin, parts.back().where.span.end});
    for (Mention& part : parts) import.path.push_back(std::move(part.name));
    module_.imports.push_back(std::move(import));
    return true;
  }

  bool read_names(std::vector<Mention>& names, std::string_view separator) {
    do {
      const auto name = expect_name("a name");
      if (!name) return false;
      names.push_back(*name);
    } while (accept(separator));
    return true;
  }

  Module module_;
  Cursor cursor_;
  BodyParser parser_;
};

}  // namespace

Module read_module(Syntax& syntax, FileId file) { return ModuleReader(syntax, file).read(); }

}  // namespace earley::lark
