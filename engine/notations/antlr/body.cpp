#include "engine/notations/antlr/body.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "engine/notations/antlr/actions.h"
#include "engine/notations/antlr/references.h"
#include "engine/text/display.h"

namespace earley::antlr {

BodyParser::BodyParser(Source& source, Rule& rule, RuleOutline& outline, bool ignore_case)
    : ExpressionParser(source.cursor),
      source_(source),
      rule_(rule),
      outline_(outline),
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
  if (!alternative.where.span.empty() && alternative.where.span.end == closing_end_) {
    source_.refuse(kSyntaxError, cursor_.next_word(),
                   fmt::format("Nothing can follow an alternative's {}", in_lexer_ ? "commands" : "label"),
                   "Is a `;` or a `|` missing?");
  }
  if (std::exchange(in_group_prequel_, false) &&
      (first == ':' || first == '@' || source_.accept_before("options", '{'))) {
    read_block_prequel(begin);
  } else if (is_name_start(first)) {
    read_word(alternative);
  } else if (first == '{') {
    read_action(alternative);
  } else if (first == '<') {
    read_options_piece(alternative);
  } else if (cursor_.sees("->")) {
    read_arrow();
  } else if (first == '#' && depth() == 0 && !in_lexer_) {
    read_alternative_label(alternative);
  } else if (std::optional<Expression> atom = read_atom()) {
    alternative.items.push_back(std::move(*atom));
  }
}

void BodyParser::read_alternative_label(Alternative& alternative) {
  cursor_.advance();
  source_.note(Version::Four, cursor_.offset() - 1);
  const std::optional<Span> label = source_.expect_name("a label");
  if (!label) return give_up();
  alternative.label = label->in(cursor_.text());
  outline_.alternative_labels.push_back(*label);
  closing_end_ = cursor_.offset();
}

void BodyParser::read_word(Alternative& alternative) {
  const uint32_t begin = cursor_.offset();
  const std::string_view text = cursor_.take_name();
  Expression symbol = leaf(text == "EOF" ? Kind::EndOfInput : Kind::Name, begin, text);
  const Span name = symbol.where.span;
  source_.check_name(name);
  cursor_.skip_space();
  const bool is_list = cursor_.accept("+=");
  if (!is_list && (cursor_.sees("=>") || !cursor_.accept("="))) {
    cursor_.seek(name.end);
    return alternative.items.push_back(std::move(symbol));
  }
  // Filed before the labels inside its element, so that the list stays in order.
  const size_t index = outline_.labels.size();
  outline_.labels.push_back({.name = name, .is_list = is_list});
  const Span mark = cursor_.since(begin).span;
  std::optional<Expression> element = read_operand();
  if (!element) return;
  Label& label = outline_.labels[index];
  label.element = element->where.span;
  if (element->kind == Kind::Name && !is_token(*element)) label.target = Label::Target::Rule;
  if (element->kind == Kind::Sequence || (element->kind == Kind::Choice && !is_token_set(*element, outline_))) {
    label.target = Label::Target::Group;
  }
  if (in_lexer_) {
    source_.refuse(kSyntaxErrorInFour, name, "A lexer rule cannot have labels")
        .fixes.push_back({"Remove the label", {{cursor_.at(mark), ""}}});
  } else if (element->kind == Kind::Predicate ||
             !starting_in(outline_.labels, {name.end, label.element.begin}, &Label::name).empty()) {
    source_.refuse(kSyntaxError, name, "A label stands right before a symbol or a group");
  }
  alternative.items.push_back(std::move(*element));
}

std::optional<Expression> BodyParser::read_atom() {
  const uint32_t begin = cursor_.offset();
  if (cursor_.peek() == '\'') return read_literal();
  if (cursor_.peek() == '[' && in_lexer_) return read_set();
  if (cursor_.peek() == '[')
    fail(cursor_.next_word(), "Only a lexer rule can have a set. Its name starts with a capital.");
  if (cursor_.peek() == '"') fail(cursor_.next_word(), "ANTLR's literals take single quotes.");
  if (cursor_.sees("..")) fail({begin, begin + 2}, "A range needs a literal on each side.");
  if (cursor_.accept("(")) return read_block(begin);
  if (cursor_.accept("^(")) return read_tree(begin);
  if (cursor_.accept(".")) return leaf(Kind::Any, begin, {});
  if (!cursor_.accept("~")) return std::nullopt;
  std::optional<Expression> operand = read_operand();
  if (!operand) return std::nullopt;
  Expression complement{.kind = Kind::Not, .where = cursor_.since(begin)};
  complement.children.push_back(std::move(*operand));
  check_complement(complement);
  return complement;
}

void BodyParser::check_complement(const Expression& complement) {
  const Expression& operand = complement.children[0];
  const bool is_four = source_.version == Version::Four;
  const bool is_group = operand.kind == Kind::Choice || operand.kind == Kind::Sequence;
  bool is_set = !outline_.adorns(complement.where.span);
  for (const Expression& way : operand.kind == Kind::Choice ? std::span(operand.children) : std::span(&operand, 1)) {
    const Expression& member = is_group && way.children.size() == 1 ? way.children[0] : way;
    const std::string_view written = member.where.span.in(cursor_.text());
    const bool is_nested_set = !is_four && is_group && !member.children.empty() && member.kind != Kind::Repeat;
    if (!is_token(member) && member.kind != Kind::CharacterSet && !is_nested_set) {
      is_set = false;
    } else if (in_lexer_ && member.kind == Kind::Literal && !is_one_unit(written.substr(1, written.size() - 2))) {
      rule_objections().refuse({144, 100}, complement.where,
                               fmt::format("`~` takes single characters, and {} is more", excerpt(written)),
                               "To read up to a longer text, write `.*?` before it.");
    } else if (in_lexer_ && is_token(member) && member.kind != Kind::Literal) {
      rule_objections().refuse({183, 0}, complement.where, fmt::format("`~` cannot take the rule `{}`", written),
                               "Write out its characters.");
    }
  }
  if (is_set) return;
  source_.refuse(kSyntaxError, complement.where.span,
                 in_lexer_ ? "`~` takes only a character, a set or a choice of them"
                           : "`~` takes only a token or a choice of tokens");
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
void BodyParser::read_block_prequel(uint32_t begin) {
  const bool has_options = cursor_.peek() == '{';
  if (has_options) {
    std::optional<OptionList> list = source_.read_options(begin, OptionList::Holder::Group, group_begin_);
    if (!list) return give_up();
    for (const Option& option : list->options) {
      if (option.name != "greedy") continue;
      source_.hint(Version::Three);
      if (option.value == "false" && source_.version == Version::Three) lazy_groups_.insert(group_begin_);
    }
    outline_.option_lists.push_back(std::move(*list));
  }
  bool has_action = false;
  for (cursor_.skip_space(); cursor_.peek() == '@'; cursor_.skip_space()) {
    if (!source_.read_named_action()) return give_up();
    has_action = true;
  }
  if (!source_.expect(":")) return give_up();
  if (has_action || (in_lexer_ && !has_options)) {
    source_.refuse(kSyntaxErrorInFour, cursor_.since(begin).span,
                   "Only `options { }` can stand before a group's colon");
  }
  options_place_ = cursor_.offset();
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
    const uint32_t second = cursor_.offset();
    last = read_characters().characters;
    if (first.size() != 1 || last.size() != 1)
      fail(cursor_.since(begin).span, "A range needs one character at each end.");
    check_range_end({begin, end});
    check_range_end(cursor_.since(second).span);
  } else {
    if (cursor_.sees("..")) fail(cursor_.next_word(), "Only a lexer rule can have a range.");
    cursor_.seek(end);
    // UTF-8 cannot hold a lone surrogate, but a set can.
    if (first.size() != 1 || is_scalar_value(first[0])) return leaf(Kind::Literal, begin, literal.text());
  }
  ClassBuilder set(source_.version, rule_.ignore_case.value_or(ignore_case_));
  if (failed()) return character_set(begin, set);
  set.add_range(first[0], last[0]);
  if (source_.version == Version::Three) outline_.ranges.push_back({cursor_.since(begin).span, first[0], last[0]});
  return character_set(begin, set);
}

DecodedLiteral BodyParser::read_characters() {
  const uint32_t begin = cursor_.offset();
  if (cursor_.peek() != '\'') fail_expecting("a literal");
  const std::optional<std::string_view> content = failed() ? std::nullopt : read_quoted('\'');
  if (!content || !check_encoding(begin)) return {};
  DecodedLiteral literal = decode_literal(*content, source_.version);
  if (!literal.problem.empty()) fail(cursor_.since(begin).span, literal.problem);
  check_escapes(cursor_.since(begin).span, {source_.version, source_.outline.objections});
  return literal;
}

void BodyParser::check_range_end(Span literal) {
  if (failed() || is_one_unit(Span{literal.begin + 1, literal.end - 1}.in(cursor_.text()))) return;
  rule_objections().refuse({144, 100}, cursor_.at(literal), "To ANTLR this is two characters, and a range needs one",
                           source_.version == Version::Four ? "Write it as `\\u{…}`." : "");
}

void BodyParser::check_escapes(Span quoted, Objections objections) {
  const std::string_view written = quoted.in(cursor_.text());
  if (failed() || written.find('\\') == std::string_view::npos) return;
  const bool is_set = written[0] == '[';
  // ANTLR 4 counts the digits of `\u{…}` from the start of the literal.
  constexpr size_t kLongestWithBraces = std::string_view(R"('\u{10FFFF}')").size();
  const size_t braces = is_set ? std::string_view::npos : written.rfind("\\u{");
  if (braces != std::string_view::npos && written[braces - 1] != '\\' &&
      written.find('}', braces) + 1 > kLongestWithBraces) {
    objections.refuse({156, 0}, cursor_.at(quoted), "`\\u{…}` cannot stand so far into a literal",
                      "Give it a literal of its own.");
  }
  if (braces != std::string_view::npos && written[braces - 1] != '\\') {
    objections.refuse(kSyntaxErrorInThree, cursor_.at(quoted), "`\\u` takes four digits and no braces");
  }
  // ANTLR 3 minds only in a literal of one character.
  if (source_.version == Version::Three && written.size() != std::string_view(R"('\x')").size()) return;
  const std::string_view marks = is_set ? "\\]-" : source_.version == Version::Four ? "\\'" : "\\'\"";
  Fix fix{"Remove the backslash"};
  for (const size_t offset : needless_backslashes(written, marks)) {
    const auto at = static_cast<uint32_t>(quoted.begin + offset);
    fix.edits.push_back({cursor_.at({at, at + 1}), ""});
  }
  if (fix.edits.empty()) return;
  const uint32_t first = fix.edits[0].where.span.begin;
  const Span escape{first, static_cast<uint32_t>(character_end(cursor_.text(), first + 1))};
  objections
      .refuse(
          {156, 100}, cursor_.at(escape),
          fmt::format("{} is no escape in a {}", quoted_excerpt(escape.in(cursor_.text())), is_set ? "set" : "literal"),
          "The character needs no backslash.")
      .fixes.push_back(std::move(fix));
}

Expression BodyParser::read_set() {
  const uint32_t begin = cursor_.offset();
  ClassBuilder set(Version::Four, rule_.ignore_case.value_or(ignore_case_));
  const std::optional<std::string_view> content = read_quoted(']');
  source_.note(Version::Four, begin);
  if (content && check_encoding(begin)) set.add_set(*content, source_.properties_left);
  check_escapes(cursor_.since(begin).span, rule_objections());
  return character_set(begin, set);
}

Expression BodyParser::character_set(uint32_t begin, const ClassBuilder& set) {
  const Span span = cursor_.since(begin).span;
  if (!set.problem.empty()) fail(span, set.problem);
  return leaf(Kind::CharacterSet, begin, set.pattern());
}

void BodyParser::read_action(Alternative& alternative) {
  const uint32_t begin = cursor_.offset();
  if (!source_.skip_code('{')) return give_up();
  outline_.inner_code.push_back(source_.last_code());
  options_place_ = cursor_.offset();
  if (!cursor_.accept("?")) return note_action();
  if (in_lexer_)
    source_.add_lexer_code(LexerCode::Kind::Predicate, cursor_.since(begin).span,
                           fmt::format("a predicate in `{}`", rule_.name));
  alternative.items.push_back({.kind = Kind::Predicate, .where = cursor_.since(begin)});
}

void BodyParser::note_action() {
  if (!in_lexer_) return;
  LexerAction action = read_lexer_action(cursor_.text(), source_.syntax.code.back());
  if (!action.understood)
    source_.add_lexer_code(LexerCode::Kind::Action, source_.syntax.code.back().span,
                           fmt::format("an action in `{}`", rule_.name));
  if (!action.commands.empty() && !sigil_names(cursor_.text(), source_.syntax.code.back().span, "$").empty()) {
    source_.hint(Version::Three);
  }
  std::ranges::move(action.commands, std::back_inserter(commands_));
  std::ranges::move(action.mentions, std::back_inserter(source_.syntax.mentions));
}

/// `<…>` that follows no symbol.
void BodyParser::read_options_piece(const Alternative& alternative) {
  const uint32_t begin = cursor_.offset();
  const Span before = alternative.where.span;
  const bool follows_action = !before.empty() && before.end == options_place_ && cursor_.text()[before.end - 1] == '}';
  const bool is_first = before.empty() || (before.end == options_place_ && !follows_action);
  read_element_options(follows_action ? OptionList::Holder::Code : OptionList::Holder::Alternative, begin);
  if (failed()) return;
  if (is_first && depth() == 0) {
    source_.note(Version::Four, begin);
  } else {
    source_.refuse(kSyntaxErrorInThree, cursor_.since(begin).span, "Options stand only after a token");
  }
  if (!follows_action && (in_lexer_ || !is_first)) {
    source_.refuse(kSyntaxErrorInFour, cursor_.since(begin).span, "Options cannot stand here");
  }
}

/// ANTLR 4 heeds `<assoc=right>` at the start of an alternative, and ANTLR 3 after a token.
void BodyParser::read_element_options(OptionList::Holder holder, uint32_t holder_begin) {
  const uint32_t begin = cursor_.offset();
  std::optional<OptionList> list = source_.read_options(begin, holder, holder_begin);
  if (!list) return give_up();
  const bool is_heeded = source_.version == Version::Four ? holder == OptionList::Holder::Alternative && depth() == 0
                                                          : holder == OptionList::Holder::Element;
  for (const Option& option : list->options) {
    if (option.name == "assoc" && option.value == "right" && is_heeded) right_associative_.push_back(begin);
  }
  outline_.option_lists.push_back(std::move(*list));
}

void BodyParser::read_arrow() {
  const uint32_t begin = cursor_.offset();
  cursor_.advance(2);
  source_.note(in_lexer_ ? Version::Four : Version::Three, begin);
  if (!in_lexer_) {
    Rewrite& rewrite = outline_.rewrites.emplace_back();
    if (!skip_rewrite(source_, rewrite.names)) give_up();
    rewrite.whole = cursor_.since(begin).span;
    return;
  }
  if (depth() > 0) return fail(cursor_.since(begin).span, "A command cannot stand inside a group.");
  read_command();
  while (!failed() && source_.accept_next(",")) read_command();
  closing_end_ = cursor_.offset();
}

void BodyParser::read_command() {
  cursor_.skip_space();
  const uint32_t begin = cursor_.offset();
  // `mode` is a keyword everywhere else.
  if (!cursor_.accept_word("mode") && !source_.expect_name("a lexer command")) return give_up();
  WrittenCommand written{.name = cursor_.since(begin).span};
  const std::string_view name = written.name.in(cursor_.text());
  const std::optional<LexerCommand::Kind> kind = lexer_command_named(name);
  if (!kind) return fail(written.name, fmt::format("ANTLR has no lexer command `{}`.", name));
  LexerCommand command{.kind = *kind};
  if (takes_argument(*kind)) {
    if (!source_.expect("(")) return give_up();
    cursor_.skip_space();
    const uint32_t first = cursor_.offset();
    command.argument = cursor_.take_while(is_name_part);
    if (command.argument.empty()) return fail_expecting("a name or a number");
    written.argument = cursor_.since(first).span;
    if (*kind == LexerCommand::Kind::SetType)
      source_.syntax.mentions.push_back({cursor_.since(first), command.argument});
    if (!check_encoding(first) || !source_.expect(")")) return give_up();
    source_.check_name(written.argument);
  }
  command.where = cursor_.since(begin);
  written.whole = command.where.span;
  outline_.commands.push_back(written);
  if (*kind != LexerCommand::Kind::Hide || !is_default_channel(command.argument))
    commands_.push_back(std::move(command));
}

bool BodyParser::read_suffix(Expression& item) {
  const uint32_t begin = cursor_.offset();
  const char mark = cursor_.peek();
  const bool is_tree_operator = mark == '!' || (mark == '^' && !cursor_.sees("^("));
  const bool is_repetition = mark == '?' || mark == '*' || mark == '+';
  if (!is_repetition && !is_tree_operator && mark != '<' && !cursor_.sees("=>") && !sees_arguments(item)) return false;
  check_suffix(item, {begin, begin + 1});
  if (is_repetition) return read_repetition(item);
  if (mark == '<') {
    read_element_options(item.kind == Kind::Predicate ? OptionList::Holder::Code : OptionList::Holder::Element,
                         item.where.span.begin);
  } else if (mark == '[') {
    if (!source_.skip_code('[')) give_up();
    outline_.calls_with_arguments.push_back(item.where.span);
    outline_.inner_code.push_back(cursor_.since(begin).span);
  } else {
    cursor_.advance(is_tree_operator ? 1 : 2);
    source_.note(Version::Three, begin);
    if (is_tree_operator && in_lexer_) source_.refuse({0, 133}, {begin, begin + 1}, "A lexer rule builds no tree");
    if (is_tree_operator) outline_.tree_operators.push_back(cursor_.since(begin).span);
    if (!is_tree_operator) make_lookahead(item);
  }
  return true;
}

/// `item =>` looks ahead and matches nothing.
void BodyParser::make_lookahead(Expression& item) {
  const std::span looked_at(&item, 1);
  walk_expressions(looked_at, [&](const Expression& part) {
    if (part.kind == Kind::Name) source_.syntax.mentions.push_back({part.where, part.text});
  });
  Expression predicate{.kind = Kind::Predicate, .where = cursor_.since(item.where.span.begin)};
  if (in_lexer_)
    source_.add_lexer_code(LexerCode::Kind::Predicate, predicate.where.span,
                           fmt::format("a predicate in `{}`", rule_.name));
  if (item.kind != Kind::Predicate) outline_.lookaheads.push_back(std::move(item));
  item = std::move(predicate);
}

void BodyParser::check_suffix(const Expression& item, Span suffix) {
  const char mark = cursor_.peek();
  const char last = std::exchange(suffixed_item_, item.where.span.begin) == item.where.span.begin ? last_suffix_ : '\0';
  last_suffix_ = mark;
  const bool is_four = source_.version == Version::Four;
  const bool is_group = item.kind == Kind::Sequence || item.kind == Kind::Choice;
  const auto refuse = [&](std::string_view cause, std::string_view advice = {}) {
    source_.refuse(kSyntaxError, suffix, cause, advice);
  };
  if (item.kind == Kind::Repeat) {
    refuse(fmt::format("`{}` cannot follow a `?`, `*` or `+`", mark), "Put the repetition in brackets, or remove one.");
  } else if (item.kind == Kind::Predicate && mark != (is_four ? '<' : '=')) {
    refuse(fmt::format("`{}` cannot follow a predicate", mark));
  } else if (mark == '<' && (is_group || item.kind == Kind::CharacterSet || last == '<' ||
                             (item.kind == Kind::Not && cursor_.text()[item.where.span.end - 1] == ')') ||
                             (!is_four && !is_token(item)))) {
    refuse("Options cannot stand here");
  } else if (mark == '[' && is_four && is_token(item)) {
    refuse("A token takes no arguments");
  } else if (mark == '[' && (last == '[' || (is_four && last == '<'))) {
    refuse("Arguments stand right after the rule's name");
  } else if (mark == '=' && !is_four && !is_group && item.kind != Kind::Predicate) {
    refuse("What `=>` looks for must be in brackets");
  } else if (!is_four && (last == '^' || last == '!') && (is_group || mark == '^' || mark == '!')) {
    refuse(fmt::format("`{}` cannot follow `{}` here", mark, last));
  }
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
