#include "engine/notations/antlr/body.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "engine/notations/antlr/actions.h"
#include "engine/notations/antlr/references.h"

namespace earley::antlr {

BodyParser::BodyParser(Source& source, Rule& rule, bool ignore_case)
    : ExpressionParser(source.cursor),
      source_(source),
      rule_(rule),
      in_lexer_(rule.kind != Rule::Kind::Rule),
      ignore_case_(ignore_case) {}

Span BodyParser::read() {
  const Span body = read_body(rule_);
  give_to_alternatives();
  return body;
}

void BodyParser::give_to_alternatives() {
  const auto alternative_at = [&](uint32_t offset) {
    return std::ranges::upper_bound(rule_.alternatives, offset, {}, [](const auto& a) { return a.where.span.end; });
  };
  for (const uint32_t offset : right_associative_) {
    if (const auto found = alternative_at(offset); found != rule_.alternatives.end()) found->right_associative = true;
  }
  for (const LexerCommand& command : commands_) {
    const auto found = alternative_at(command.where.span.begin);
    const bool is_inside = found != rule_.alternatives.end() && found->where.span.contains(command.where.span);
    const std::span takers = is_inside ? std::span(found, 1) : std::span(rule_.alternatives);
    const size_t most = is_inside ? kMaxLexerCommands : kMaxRuleWideCommands;
    if (takers[0].commands.size() >= most) {
      rule_.damaged = true;
      return cursor_.report(command.where.span, Severity::Warning, "limit",
                            fmt::format("This is past the limit of {} lexer commands.", most));
    }
    for (Alternative& alternative : takers) alternative.commands.push_back(command);
  }
}

bool BodyParser::reach_piece() {
  if (cursor_.offset() == known_piece_) return true;
  cursor_.skip_space();
  if (cursor_.at_end() || cursor_.peek() == ';' || (cursor_.at_line_start() && source_.sees_rule_head())) return false;
  known_piece_ = cursor_.offset();
  return true;
}

void BodyParser::read_piece(Alternative& alternative) {
  const uint32_t begin = cursor_.offset();
  const char first = cursor_.peek();
  if (std::exchange(in_group_prequel_, false) &&
      (first == ':' || first == '@' || source_.accept_before("options", '{'))) {
    read_block_prequel();
  } else if (is_name_start(first)) {
    read_word(alternative);
  } else if (first == '{') {
    read_action(alternative);
  } else if (first == '<') {
    read_element_options(alternative.where.span.empty() && depth() == 0 ? Version::Four : Version::Three);
  } else if (cursor_.sees("->")) {
    read_arrow();
  } else if (first == '#' && depth() == 0 && !in_lexer_) {
    cursor_.advance();
    source_.note(Version::Four, begin);
    const std::optional<Span> label = source_.expect_name("a label");
    if (!label) return give_up();
    alternative.label = label->in(cursor_.text());
  } else if (std::optional<Expression> atom = read_atom()) {
    alternative.items.push_back(std::move(*atom));
  }
}

void BodyParser::read_word(Alternative& alternative) {
  const uint32_t begin = cursor_.offset();
  const std::string_view name = cursor_.take_name();
  Expression symbol = leaf(name == "EOF" ? Kind::EndOfInput : Kind::Name, begin, name);
  cursor_.skip_space();
  if (cursor_.sees("=>") || (!cursor_.accept("=") && !cursor_.accept("+="))) {
    cursor_.seek(symbol.where.span.end);
    alternative.items.push_back(std::move(symbol));
  } else if (std::optional<Expression> labelled = read_operand()) {
    alternative.items.push_back(std::move(*labelled));
  }
}

std::optional<Expression> BodyParser::read_atom() {
  const uint32_t begin = cursor_.offset();
  if (cursor_.peek() == '\'') return read_literal();
  if (cursor_.peek() == '[' && in_lexer_) return read_set();
  if (cursor_.peek() == '[')
    fail(cursor_.next_word(), "Only a lexer rule can have a set. Its name starts with a capital.");
  if (cursor_.peek() == '"') fail(cursor_.next_word(), "ANTLR's literals take single quotes.");
  if (cursor_.accept("(")) return read_block(begin);
  if (cursor_.accept("^(")) return read_tree(begin);
  if (cursor_.accept(".")) return leaf(Kind::Any, begin, {});
  if (!cursor_.accept("~")) return std::nullopt;
  std::optional<Expression> operand = read_operand();
  if (!operand) return std::nullopt;
  Expression complement{.kind = Kind::Not, .where = cursor_.since(begin)};
  complement.children.push_back(std::move(*operand));
  return complement;
}

Expression BodyParser::read_block(uint32_t begin) {
  const uint32_t outer = std::exchange(group_begin_, begin);
  in_group_prequel_ = true;
  Expression block = read_group(begin, ')');
  in_group_prequel_ = false;
  group_begin_ = outer;
  return block;
}

/// A tree grammar reads a stream in which two tokens open and close each subtree. We spell them as the grammar does.
Expression BodyParser::read_tree(uint32_t begin) {
  source_.note(Version::Three, begin);
  const auto bracket = [&](uint32_t first, std::string_view text) {
    return Expression{.kind = Kind::Literal, .where = cursor_.since(first), .text = std::string(text), .flags = "^"};
  };
  Expression open = bracket(begin, "^(");
  Expression tree = read_group(begin + 1, ')');
  if (tree.kind == Kind::Choice) fail(open.where.span, "A tree pattern cannot have alternatives of its own.");
  if (failed()) return tree;
  tree.where.span.begin = begin;
  tree.children.insert(tree.children.begin(), std::move(open));
  tree.children.push_back(bracket(cursor_.offset() - 1, ")"));
  return tree;
}

/// `options { } @action { } :`, at the start of a group.
void BodyParser::read_block_prequel() {
  if (cursor_.peek() == '{') {
    const auto options = source_.read_options();
    if (!options) return give_up();
    for (const Option& option : *options) {
      if (option.name != "greedy") continue;
      source_.hint(Version::Three);
      if (option.value == "false" && source_.version == Version::Three) lazy_groups_.insert(group_begin_);
    }
  }
  for (cursor_.skip_space(); cursor_.peek() == '@'; cursor_.skip_space()) {
    if (!source_.skip_named_action()) return give_up();
  }
  if (!source_.expect(":")) give_up();
}

Expression BodyParser::read_literal() {
  const uint32_t begin = cursor_.offset();
  const DecodedLiteral literal = read_characters();
  const std::u32string& first = literal.characters;
  const uint32_t end = cursor_.offset();
  cursor_.skip_space();
  std::u32string last = first;
  if (in_lexer_ && cursor_.accept("..")) {
    cursor_.skip_space();
    last = read_characters().characters;
    if (first.size() != 1 || last.size() != 1)
      fail(cursor_.since(begin).span, "A range needs one character at each end.");
  } else {
    if (cursor_.sees("..")) fail(cursor_.next_word(), "Only a lexer rule can have a range.");
    cursor_.seek(end);
    // UTF-8 cannot hold a lone surrogate, but a set can.
    if (first.size() != 1 || is_scalar_value(first[0])) return leaf(Kind::Literal, begin, literal.text());
  }
  ClassBuilder set(source_.version, rule_.ignore_case.value_or(ignore_case_));
  if (!failed()) set.add_range(first[0], last[0]);
  return character_set(begin, set);
}

DecodedLiteral BodyParser::read_characters() {
  const uint32_t begin = cursor_.offset();
  if (cursor_.peek() != '\'') fail_expecting("a literal");
  const std::optional<std::string_view> content = failed() ? std::nullopt : read_quoted('\'');
  if (!content || !check_encoding(begin)) return {};
  DecodedLiteral literal = decode_literal(*content, source_.version);
  if (!literal.problem.empty()) fail(cursor_.since(begin).span, literal.problem);
  return literal;
}

Expression BodyParser::read_set() {
  const uint32_t begin = cursor_.offset();
  ClassBuilder set(Version::Four, rule_.ignore_case.value_or(ignore_case_));
  const std::optional<std::string_view> content = read_quoted(']');
  source_.note(Version::Four, begin);
  if (content && check_encoding(begin)) set.add_set(*content);
  return character_set(begin, set);
}

Expression BodyParser::character_set(uint32_t begin, const ClassBuilder& set) {
  const Span span = cursor_.since(begin).span;
  if (!set.problem.empty()) fail(span, set.problem);
  if (!set.unknown_property.empty()) {
    cursor_.report(
        span, Severity::Information, "unclear-notation",
        fmt::format("`{}` is no property that earley-ls knows, so it matches nothing here.", set.unknown_property));
    source_.add_caveat(fmt::format("the property `{}`", set.unknown_property));
  }
  return leaf(Kind::CharacterSet, begin, set.pattern());
}

void BodyParser::read_action(Alternative& alternative) {
  const uint32_t begin = cursor_.offset();
  if (!source_.skip_code('{')) return give_up();
  if (!cursor_.accept("?")) return note_action();
  if (in_lexer_) source_.add_caveat(fmt::format("a predicate in `{}`", rule_.name));
  alternative.items.push_back({.kind = Kind::Predicate, .where = cursor_.since(begin)});
}

void BodyParser::note_action() {
  if (!in_lexer_) return;
  LexerAction action = read_lexer_action(cursor_.text(), source_.syntax.code.back());
  if (!action.understood) source_.add_caveat(fmt::format("an action in `{}`", rule_.name));
  if (!action.commands.empty() && !sigil_names(cursor_.text(), source_.syntax.code.back().span, "$").empty()) {
    source_.hint(Version::Three);
  }
  std::ranges::move(action.commands, std::back_inserter(commands_));
  std::ranges::move(action.mentions, std::back_inserter(source_.syntax.mentions));
}

/// ANTLR 4 heeds `<assoc=right>` at the start of an alternative, and ANTLR 3 after a token.
/// `holder` is the version that heeds it here.
void BodyParser::read_element_options(Version holder) {
  const uint32_t begin = cursor_.offset();
  const auto options = source_.read_options();
  if (!options) return give_up();
  if (holder == Version::Four) source_.note(Version::Four, begin);
  for (const Option& option : *options) {
    if (option.name == "assoc" && option.value == "right" && holder == source_.version)
      right_associative_.push_back(begin);
  }
}

void BodyParser::read_arrow() {
  const uint32_t begin = cursor_.offset();
  cursor_.advance(2);
  source_.note(in_lexer_ ? Version::Four : Version::Three, begin);
  if (!in_lexer_) {
    if (!skip_rewrite(source_, rewritten)) give_up();
    return;
  }
  if (depth() > 0) return fail(cursor_.since(begin).span, "A command cannot stand inside a group.");
  read_command();
  while (!failed() && source_.accept_next(",")) read_command();
}

void BodyParser::read_command() {
  const std::optional<Span> name = source_.expect_name("a lexer command");
  if (!name) return give_up();
  const std::optional<LexerCommand::Kind> kind = lexer_command_named(name->in(cursor_.text()));
  if (!kind) return fail(*name, fmt::format("ANTLR has no lexer command `{}`.", name->in(cursor_.text())));
  LexerCommand command{.kind = *kind};
  if (takes_argument(*kind)) {
    if (!source_.expect("(")) return give_up();
    cursor_.skip_space();
    const uint32_t begin = cursor_.offset();
    command.argument = cursor_.take_while(is_name_part);
    if (command.argument.empty()) return fail_expecting("a name or a number");
    if (*kind == LexerCommand::Kind::SetType)
      source_.syntax.mentions.push_back({cursor_.since(begin), command.argument});
    if (!check_encoding(begin) || !source_.expect(")")) return give_up();
  }
  command.where = cursor_.since(name->begin);
  if (*kind != LexerCommand::Kind::Hide || !is_default_channel(command.argument))
    commands_.push_back(std::move(command));
}

bool BodyParser::read_suffix(Expression& item) {
  const uint32_t begin = cursor_.offset();
  if (read_repetition(item)) return true;
  if (cursor_.peek() == '<') {
    read_element_options(Version::Three);
    return true;
  }
  if (sees_arguments(item)) {
    if (!source_.skip_code('[')) give_up();
    return true;
  }
  if (cursor_.accept("=>")) {
    // A syntactic predicate looks ahead and matches nothing.
    const std::span looked_at(&item, 1);
    walk_expressions(looked_at, [&](const Expression& part) {
      if (part.kind == Kind::Name) source_.syntax.mentions.push_back({part.where, part.text});
    });
    if (in_lexer_) source_.add_caveat(fmt::format("a predicate in `{}`", rule_.name));
    item = {.kind = Kind::Predicate, .where = cursor_.since(item.where.span.begin)};
  } else if (cursor_.sees("^(") || (!cursor_.accept("^") && !cursor_.accept("!"))) {
    return false;
  }
  source_.note(Version::Three, begin);
  return true;
}

bool BodyParser::read_repetition(Expression& item) {
  if (!ExpressionParser::read_suffix(item)) return false;
  const uint32_t end = cursor_.offset();
  const Expression& repeated = item.children[0];
  if (source_.accept_next("?")) {
    source_.note(Version::Four, end);
    item.lazy = true;
    item.where.span.end = cursor_.offset();
  } else if (source_.version == Version::Three) {
    // There `.*` and `.+` are non-greedy without being told.
    const bool is_wildcard = repeated.kind == Kind::Any && item.most == kUnbounded;
    item.lazy = is_wildcard || lazy_groups_.contains(repeated.where.span.begin);
  }
  return true;
}

/// In a lexer rule, ANTLR 4 reads brackets after a name as a set, and ANTLR 3 as arguments.
bool BodyParser::sees_arguments(const Expression& item) {
  if (cursor_.peek() != '[' || item.kind != Kind::Name) return false;
  if (in_lexer_ && source_.version == Version::Three) source_.passes_lexer_arguments = true;
  return !in_lexer_ || source_.version == Version::Three;
}

}  // namespace earley::antlr
