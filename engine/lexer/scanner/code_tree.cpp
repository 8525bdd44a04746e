#include "engine/lexer/scanner/code_tree.h"

#include <algorithm>
#include <initializer_list>
#include <utility>

#include "engine/text/characters.h"
#include "engine/text/limits.h"

namespace earley::inline lexer {

namespace {

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) > 0;
}

bool is_statement_keyword(std::string_view word) {
  return is_one_of(
      word, {"if",   "else",  "switch", "case", "default", "while",  "do",     "for",   "return", "break", "continue",
             "goto", "throw", "try",    "new",  "delete",  "sizeof", "typeof", "BEGIN", "ECHO",   "REJECT"});
}

/// Higher binds tighter. 0 for a word that is no binary operator.
int rank_of_operator(std::string_view word) {
  if (word == "||") return 1;
  if (word == "&&") return 2;
  if (is_one_of(word, {"|", "^", "&"})) return 3;
  if (is_one_of(word, {"==", "!=", "===", "!=="})) return 4;
  if (is_one_of(word, {"<", ">", "<=", ">=", "instanceof", "in"})) return 5;
  if (word == "<<") return 6;
  if (word == "+" || word == "-") return 7;
  return is_one_of(word, {"*", "/", "%"}) ? 8 : 0;
}

template <typename... Parts>
CodeNode code_node(CodeNode::Kind kind, std::string_view text, Parts&&... parts) {
  CodeNode node{kind, std::string(text)};
  (node.parts.push_back(std::forward<Parts>(parts)), ...);
  return node;
}

CodeNode number_node(int64_t number) { return {.kind = CodeNode::Kind::Number, .number = number}; }

CodeNode value_of_number(std::string_view digits) {
  const bool is_hex = digits.starts_with("0x") || digits.starts_with("0X");
  if (is_hex) digits.remove_prefix(2);
  const std::optional<char32_t> value = take_digits(digits, is_hex ? 16 : digits[0] == '0' ? 8 : 10, 1, digits.size());
  return value && digits.find_first_not_of("uUlL") == std::string_view::npos ? number_node(*value) : CodeNode{};
}

CodeNode value_of_character(std::string_view inside) {
  if (inside.size() == 1) return number_node(static_cast<unsigned char>(inside[0]));
  if (!inside.starts_with('\\')) return {};
  inside.remove_prefix(1);
  const std::optional<char32_t> value = take_escape(inside);
  return value && inside.empty() ? number_node(*value) : CodeNode{};
}

class CodeParser {
 public:
  explicit CodeParser(std::span<const CodeWord> words) : words_(words) {}

  CodeNode parse_all() {
    CodeNode block = parse_block();
    if (at_ < words_.size()) block.parts.push_back(skip_rest());
    return block;
  }

 private:
  using Kind = CodeNode::Kind;
  using WordKind = CodeWord::Kind;

  /// Counts one level of nesting for as long as it lives.
  struct Level {
    explicit Level(size_t& depth) : depth_(depth), before_(depth++) {}
    Level(const Level&) = delete;
    ~Level() { depth_ = before_; }

   private:
    size_t& depth_;
    size_t before_;
  };

  const CodeWord& peek(size_t ahead = 0) const {
    static const CodeWord kAfterLast;
    return at_ + ahead < words_.size() ? words_[at_ + ahead] : kAfterLast;
  }

  bool accept(std::string_view word) { return peek().is(word) && (++at_, true); }
  void skip_brackets() { at_ = end_of_brackets(words_, at_); }

  CodeNode give_up() {
    has_failed_ = true;
    return {};
  }

  // Statements.

  bool sees_end_of_block() const {
    return at_ >= words_.size() || is_one_of(peek().text, {"}", "#elif", "#else", "#endif"});
  }

  CodeNode parse_block() {
    CodeNode block{Kind::Block};
    while (!sees_end_of_block()) block.parts.push_back(parse_statement());
    return block;
  }

  CodeNode parse_statement() {
    const Level level(depth_);
    if (sees_end_of_block()) return {Kind::Block};
    if (depth_ > kMaxNesting) return skip_rest();
    if (accept(";") || accept("try")) return {Kind::Block};
    if (accept("{")) {
      CodeNode block = parse_block();
      return accept("}") ? std::move(block) : skip_rest();
    }
    if (peek().kind == WordKind::Conditional) return parse_directive();
    if (peek().is("if")) return parse_if();
    if (peek().is("for")) return parse_for();
    if (peek().is("while") || peek().is("do")) return parse_while();
    if (accept("switch")) {
      CodeNode value = parse_condition();
      return code_node(Kind::Switch, "", std::move(value), parse_statement());
    }
    if (accept("catch")) {
      parse_condition();
      parse_statement();
      return {Kind::Block};
    }
    if (peek().kind == WordKind::Name && peek(1).is(":")) {
      const bool is_default = peek().is("default");
      at_ += 2;
      return {is_default ? Kind::Case : Kind::Block};
    }
    return parse_simple_statement();
  }

  CodeNode skip_rest() {
    const size_t begin = std::exchange(at_, words_.size());
    return {.kind = Kind::Unreadable, .number = unread(std::min(begin, at_), at_).number};
  }

  /// Which branch the compiler takes is not known.
  CodeNode parse_directive() {
    CodeNode choice{Kind::If};
    do {
      choice.parts.push_back(words_[at_++].is("#if 0") ? number_node(0) : CodeNode{});
      choice.parts.push_back(parse_block());
    } while (peek().is("#elif"));
    if (accept("#else")) choice.parts.push_back(parse_block());
    return accept("#endif") ? std::move(choice) : skip_rest();
  }

  CodeNode parse_if() {
    CodeNode choice{Kind::If};
    while (accept("if")) {
      choice.parts.push_back(parse_condition());
      choice.parts.push_back(parse_statement());
      if (!accept("else")) return choice;
    }
    choice.parts.push_back(parse_statement());
    return choice;
  }

  CodeNode parse_while() {
    CodeNode loop = code_node(Kind::Loop, "", CodeNode{}, CodeNode{}, CodeNode{});
    loop.number = accept("do") ? 1 : 0;
    if (loop.number == 1) loop.parts[1] = parse_statement();
    if (!accept("while")) return skip_rest();
    loop.parts[0] = parse_condition();
    if (loop.number == 1) accept(";");
    if (loop.number == 0) loop.parts[1] = parse_statement();
    return loop;
  }

  CodeNode parse_for() {
    ++at_;
    const size_t end = end_of_brackets(words_, at_);
    CodeNode first;
    CodeNode loop = code_node(Kind::Loop, "", CodeNode{}, CodeNode{}, CodeNode{});
    const std::span<const CodeWord> head = words_.subspan(at_, end - at_);
    if (std::ranges::count(head, ";", &CodeWord::text) == 2 && accept("(")) {
      first = accept(";") ? CodeNode{} : parse_simple_statement();
      loop.parts[0] = accept(";") ? number_node(1) : parse_simple_statement();
      if (at_ + 1 < end) loop.parts[2] = parse_whole(end - 1);
    }
    at_ = end;
    loop.parts[1] = parse_statement();
    return code_node(Kind::Block, "", std::move(first), std::move(loop));
  }

  /// With its brackets.
  CodeNode parse_condition() {
    if (!peek().is("(")) return skip_rest();
    const size_t end = end_of_brackets(words_, at_++);
    CodeNode condition = parse_whole(std::max(at_, end - 1));
    at_ = end;
    return condition;
  }

  /// An expression that must end at `end`.
  CodeNode parse_whole(size_t end) {
    const size_t begin = at_;
    CodeNode value = parse_expression();
    return std::exchange(has_failed_, false) || at_ != end ? unread(begin, end) : std::move(value);
  }

  /// Words that could not be read do no harm, unless they jump or steer the scanner.
  CodeNode unread(size_t begin, size_t end) const {
    CodeNode node;
    for (size_t at = begin; at < end; ++at) {
      const std::string_view word = words_[at].text;
      const bool is_jisons = at >= 2 && words_[at - 1].is(".") && is_one_of(words_[at - 2].text, {"this", "lexer"});
      const bool steers = is_jisons || is_one_of(word, {"BEGIN", "REJECT", "yyless", "yymore", "unput", "input",
                                                        "yyinput", "yy_push_state", "yy_pop_state", "yyterminate"});
      if (steers) node.number = 1;
      if (steers || word == "return" || word == "goto") node.kind = Kind::Unreadable;
    }
    return node;
  }

  CodeNode parse_simple_statement() {
    const size_t begin = at_;
    CodeNode statement = parse_jump_or_expression();
    // JavaScript and macros let a statement end with no semicolon.
    const bool has_ended = accept(";") || statement.kind == Kind::Case || peek().kind == WordKind::Name ||
                           peek().is("{") || sees_end_of_block() || peek().kind == WordKind::Conditional;
    if (!std::exchange(has_failed_, false) && has_ended && at_ > begin) return statement;
    for (at_ = begin; at_ < words_.size() && (at_ == begin || !peek().is("}")) && !accept(";");) {
      at_ = is_one_of(peek().text, {"(", "[", "{"}) ? end_of_brackets(words_, at_) : at_ + 1;
    }
    return unread(begin, at_);
  }

  CodeNode parse_jump_or_expression() {
    if (accept("break")) return {Kind::Break};
    if (accept("continue")) return {Kind::Continue};
    if (accept("goto")) return code_node(Kind::Unreadable, "", parse_primary());
    if (accept("case")) {
      CodeNode label = code_node(Kind::Case, "", parse_binary(1));
      return accept(":") ? std::move(label) : give_up();
    }
    if (peek().is("return") || peek().is("throw")) {
      CodeNode jump{words_[at_++].is("return") ? Kind::Return : Kind::Throw};
      if (!peek().is(";") && !sees_end_of_block()) jump.parts.push_back(parse_expression());
      return jump;
    }
    const size_t name = declared_name();
    return name == 0 ? parse_expression() : parse_declaration(name);
  }

  /// How far ahead the first name is that a declaration declares, or 0 if this is no declaration.
  size_t declared_name() const {
    size_t ahead = 0;
    size_t names = 0;
    while (ahead < kMaxNesting) {
      const CodeWord& word = peek(ahead);
      if (word.kind == WordKind::Name && !is_statement_keyword(word.text)) {
        names += ahead > 0 && peek(ahead - 1).is("::") ? 0 : 1;
        ahead += 1 + template_length(ahead + 1);
      } else if (names > 0 && is_one_of(word.text, {"::", "*", "&", "&&"})) {
        ++ahead;
      } else {
        break;
      }
    }
    const bool is_declared = names > 1 && peek(ahead - 1).kind == WordKind::Name &&
                             is_one_of(peek(ahead).text, {"=", ";", ",", "[", "(", "{"});
    // `a && b(c)` declares nothing.
    return is_declared && !peek(ahead - 2).is("&&") ? ahead - 1 : 0;
  }

  /// Of `<…>`, if those are a template's arguments.
  size_t template_length(size_t ahead) const {
    size_t depth = 0;
    for (size_t length = 0; length < kMaxNesting && (depth > 0 || peek(ahead).is("<")); ++length) {
      const CodeWord& word = peek(ahead + length);
      if (word.is("<")) ++depth;
      if (word.is(">") && --depth == 0) return length + 1;
      if (word.kind != WordKind::Name && word.kind != WordKind::Number &&
          !is_one_of(word.text, {"<", ">", "::", "*", "&", ","}))
        break;
    }
    return 0;
  }

  CodeNode parse_declaration(size_t ahead) {
    const bool is_static = std::ranges::count(words_.subspan(at_, ahead), "static", &CodeWord::text) > 0;
    at_ += ahead;
    CodeNode all{Kind::Block};
    do {
      while (accept("*") || accept("&")) {
      }
      if (peek().kind != WordKind::Name) return give_up();
      CodeNode& one = all.parts.emplace_back(code_node(Kind::Declare, words_[at_++].text));
      one.number = is_static ? 1 : 0;
      if (is_one_of(peek().text, {"[", "(", "{"})) one.parts.emplace_back();
      while (is_one_of(peek().text, {"[", "(", "{"})) skip_brackets();
      if (accept("=")) one.parts.assign(1, parse_assignment());
    } while (!has_failed_ && accept(","));
    return all;
  }

  // Expressions. A row of operators counts as nesting, since it makes a deep tree.

  CodeNode parse_expression() {
    const Level level(depth_);
    CodeNode value = parse_assignment();
    for (; !has_failed_ && accept(","); ++depth_)
      value = code_node(Kind::Binary, ",", std::move(value), parse_assignment());
    return value;
  }

  CodeNode parse_assignment() {
    const Level level(depth_);
    CodeNode left = parse_binary(1);
    if (has_failed_) return left;
    if (accept("?")) {
      CodeNode first = parse_expression();
      return accept(":") ? code_node(Kind::Choose, "", std::move(left), std::move(first), parse_assignment())
                         : give_up();
    }
    const std::string_view mark = peek().text;
    if (!is_one_of(mark, {"=", "+=", "-=", "*=", "/=", "%=", "|=", "&=", "^=", "<<="})) return left;
    ++at_;
    return code_node(Kind::Assign, mark.substr(0, mark.size() - 1), std::move(left), parse_assignment());
  }

  CodeNode parse_binary(int least_rank) {
    const Level level(depth_);
    CodeNode left = parse_unary();
    for (int rank = 0; !has_failed_ && (rank = rank_of_operator(peek().text)) >= least_rank; ++depth_) {
      std::string_view mark = words_[at_++].text;
      if (mark == ">" && accept(">")) mark = ">>";
      left = code_node(Kind::Binary, mark.substr(0, 2), std::move(left), parse_binary(rank + 1));
    }
    return left;
  }

  CodeNode parse_unary() {
    const Level level(depth_);
    if (depth_ > kMaxNesting) return give_up();
    const std::string_view word = peek().text;
    if (accept("BEGIN")) return code_node(Kind::Call, word, parse_unary());
    if (accept("++") || accept("--")) return code_node(Kind::Assign, word.substr(1), parse_unary(), number_node(1));
    if (is_one_of(word, {"!", "-", "+", "~", "*", "&"})) return ++at_, code_node(Kind::Unary, word, parse_unary());
    if (accept("sizeof") && peek().is("(")) return skip_brackets(), CodeNode{};
    if (word == "sizeof" || accept("typeof") || accept("new") || accept("delete")) {
      while (word == "new" && peek().kind == WordKind::Name && peek(1).kind == WordKind::Name) ++at_;
      if (word == "delete" && peek().is("[")) skip_brackets();
      return code_node(Kind::Unknown, "", parse_unary());
    }
    if (sees_cast()) return skip_brackets(), parse_unary();
    return parse_postfix();
  }

  bool sees_cast() const {
    if (!peek().is("(") || peek(1).kind != WordKind::Name) return false;
    size_t ahead = 1;
    while (ahead < kMaxNesting && (peek(ahead).kind == WordKind::Name || is_one_of(peek(ahead).text, {"::", "*"})))
      ++ahead;
    if (!peek(ahead).is(")")) return false;
    const std::string_view last = peek(ahead - 1).text;
    const CodeWord& next = peek(ahead + 1);
    if (is_one_of(last, {"*", "char", "int", "long", "short", "unsigned", "void"}) || last.ends_with("_t")) return true;
    if (next.kind == WordKind::Name) return !is_statement_keyword(next.text);
    return next.is("(") || (next.kind != WordKind::Mark && next.kind != WordKind::Conditional);
  }

  CodeNode parse_postfix() {
    const Level level(depth_);
    CodeNode value = parse_primary();
    for (; !has_failed_; ++depth_) {
      const std::string_view mark = peek().text;
      const size_t type_length = value.kind == Kind::Name ? template_length(0) : 0;
      if (depth_ > kMaxNesting) return give_up();
      if (type_length > 0 && is_one_of(peek(type_length).text, {"(", "::", "{"})) {
        at_ += type_length;
      } else if (is_one_of(mark, {".", "->", "::"}) && peek(1).kind == WordKind::Name) {
        value = member_of(std::move(value), mark, peek(1).text);
        at_ += 2;
      } else if (mark == "(" || (mark == "{" && value.kind == Kind::Name && !is_statement_keyword(value.text))) {
        value = parse_call(std::move(value));
      } else if (accept("[")) {
        value = code_node(Kind::Index, "", std::move(value), parse_expression());
        if (!accept("]")) return give_up();
      } else if (accept("++") || accept("--")) {
        value = code_node(Kind::Step, mark.substr(1), std::move(value));
      } else {
        break;
      }
    }
    return value;
  }

  static CodeNode member_of(CodeNode owner, std::string_view mark, std::string_view name) {
    if (owner.kind != Kind::Name) return code_node(Kind::Unknown, "", std::move(owner));
    (owner.text += mark) += name;
    return owner;
  }

  CodeNode parse_call(CodeNode function) {
    CodeNode call = function.kind == Kind::Name ? code_node(Kind::Call, function.text)
                                                : code_node(Kind::Unknown, "", std::move(function));
    const std::string_view close = words_[at_++].is("(") ? ")" : "}";
    while (!has_failed_ && !accept(close)) {
      call.parts.push_back(parse_assignment());
      if (!accept(",") && !peek().is(close)) return give_up();
    }
    return call;
  }

  CodeNode parse_primary() {
    accept("::");
    const CodeWord& word = peek();
    if (word.is("{") || word.is("[")) return skip_brackets(), CodeNode{};
    if (accept("(")) {
      CodeNode inner = parse_expression();
      return accept(")") ? std::move(inner) : give_up();
    }
    if (word.kind == WordKind::Mark || word.kind == WordKind::Conditional) return give_up();
    ++at_;
    if (word.kind == WordKind::Name) return code_node(Kind::Name, word.text);
    if (word.kind == WordKind::Number) return value_of_number(word.text);
    const std::string_view inside = word.text.substr(1, word.text.size() - 2);
    if (word.kind == WordKind::Character) return value_of_character(inside);
    // C joins strings that stand side by side, and some of them may be macros.
    const size_t after_first = at_;
    while (peek().kind == WordKind::Text || peek().kind == WordKind::Other ||
           (peek().kind == WordKind::Name && !is_statement_keyword(peek().text) && peek(1).kind == WordKind::Text))
      ++at_;
    return word.kind == WordKind::Text && at_ == after_first ? code_node(Kind::Text, unescape(inside)) : CodeNode{};
  }

  std::span<const CodeWord> words_;
  size_t at_ = 0;
  size_t depth_ = 0;
  bool has_failed_ = false;
};

}  // namespace

CodeNode parse_statements(std::span<const CodeWord> words) { return CodeParser(words).parse_all(); }

std::string_view last_name_of(std::string_view path) { return path.substr(path.find_last_of(".>:") + 1); }

}  // namespace earley::inline lexer
