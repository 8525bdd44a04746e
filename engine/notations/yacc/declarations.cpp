#include "engine/notations/yacc/declarations.h"

#include <fmt/core.h>

#include <algorithm>

namespace earley::yacc {
namespace {

/// Those that change only the generated code.
constexpr auto kCodeDirectives = std::to_array<std::string_view>({"code",        "debug",
                                                                  "defines",     "error-verbose",
                                                                  "file-prefix", "fixed-output-files",
                                                                  "glr-parser",  "header",
                                                                  "ident",       "initial-action",
                                                                  "language",    "lex-param",
                                                                  "locations",   "name-prefix",
                                                                  "no-lines",    "nondeterministic-parser",
                                                                  "output",      "param",
                                                                  "parse-param", "pure-parser",
                                                                  "require",     "skeleton",
                                                                  "token-table", "union",
                                                                  "verbose",     "yacc"});

constexpr auto kDirectivesOnSymbols = std::to_array<std::string_view>({"type", "nterm", "destructor", "printer"});

class DeclarationReader {
 public:
  explicit DeclarationReader(Source& source) : source_(source), cursor_(source.cursor), syntax_(source.syntax) {}

  bool read() {
    const uint32_t begin = cursor_.offset();
    if (cursor_.sees("%{")) return skip_code("%{", "%}");
    const std::string directive = source_.take_directive();
    whole_ = {begin, cursor_.offset()};
    if (directive == "error") return read_error_message();
    const bool complete = read_arguments();
    source_.details.declarations.push_back({directive, whole_, pieces_, source_.in_rules, cursor_.peek() == ';'});
    source_.details.is_glr |= directive == "glr-parser";

    if (directive == "token" || directive == "term") {
      declare_tokens();
    } else if (const auto associativity = associativity_declared_by(directive)) {
      declare_precedence(*associativity);
    } else if (directive == "start") {
      declare_start();
    } else if (directive == "expect" || directive == "expect-rr") {
      (directive == "expect" ? syntax_.expected_shift_conflicts : syntax_.expected_reduce_conflicts) = only_number();
    } else if (directive == "default-prec" || directive == "no-default-prec") {
      source_.default_precedence = directive == "default-prec";
    } else if (directive == "define") {
      note_definition();
    } else if (std::ranges::count(kDirectivesOnSymbols, directive) > 0) {
      mention_all();
    } else if (std::ranges::count(kCodeDirectives, directive) == 0) {
      cursor_.error({begin, static_cast<uint32_t>(begin + 1 + directive.size())}, "Bison has no such declaration.");
    }
    return complete;
  }

 private:
  struct Argument {
    Expression symbol;
    /// The number after it.
    std::optional<uint32_t> number;
    /// After that number, or the bracket that closes `_("alias")`.
    uint32_t end;
  };

  /// goyacc's `%error TOKEN… : "message"`.
  bool read_error_message() {
    source_.details.is_go = true;
    for (cursor_.skip_space(); starts_symbol(cursor_.peek()) && read_argument();) cursor_.skip_space();
    mention_all();
    const bool has_colon = cursor_.accept(":");
    cursor_.skip_space();
    if (has_colon && cursor_.peek() == '"' && cursor_.take_quoted('"')) return true;
    cursor_.error(cursor_.next_word(), "`%error` takes tokens, a `:` and a message in quotes.");
    return false;
  }

  bool read_arguments() {
    for (cursor_.skip_space(); !at_end(); cursor_.skip_space()) {
      const uint32_t begin = cursor_.offset();
      const Piece::Kind kind = kind_of_piece();
      if (!read_argument()) return false;
      whole_.end = cursor_.offset();
      if (kind != Piece::Kind::Comma) pieces_.push_back({kind, {begin, whole_.end}});
    }
    return true;
  }

  Piece::Kind kind_of_piece() const {
    switch (cursor_.peek()) {
      case '{': return Piece::Kind::Code;
      case '<': return Piece::Kind::Tag;
      case '=': return Piece::Kind::Equals;
      case ',': return Piece::Kind::Comma;
      case '\'': return Piece::Kind::Character;
      case '"': return Piece::Kind::String;
      default: break;
    }
    return is_digit(cursor_.peek()) ? Piece::Kind::Number
           : cursor_.sees("_(\"")   ? Piece::Kind::String
                                    : Piece::Kind::Name;
  }

  bool at_end() {
    return cursor_.at_end() || cursor_.peek() == '%' || cursor_.peek() == ';' || source_.sees_rule_head();
  }

  bool read_argument() {
    const char first = cursor_.peek();
    if (first == '{') return skip_code("{", "}");
    if (cursor_.accept(",") || cursor_.accept("=") || cursor_.accept("\"\"")) return true;
    if (first == '<' && source_.skip_tag()) return true;
    if (is_digit(first)) return read_number();
    if (!starts_symbol(first)) {
      cursor_.error(cursor_.next_word(), fmt::format("Unexpected {} in a declaration.", cursor_.describe_next()));
      return false;
    }
    const bool translated = cursor_.sees("_(\"") && cursor_.accept("_(");
    std::optional<Expression> symbol = source_.take_symbol();
    if (!symbol) cursor_.error(cursor_.next_word(), source_.symbol_problem());
    if (!symbol || !cursor_.check_encoding(symbol->where.span)) return false;
    if (translated) cursor_.accept(")");
    arguments_.push_back({std::move(*symbol), std::nullopt, cursor_.offset()});
    return true;
  }

  bool read_number() {
    const int base = cursor_.accept("0x") || cursor_.accept("0X") ? 16 : 10;
    std::string_view digits = cursor_.take_while(base == 16 ? is_hex_digit : is_digit);
    number_ = take_digits(digits, base, 1, digits.size()).value_or(kUnbounded);
    if (!arguments_.empty()) {
      arguments_.back().number = number_;
      arguments_.back().end = cursor_.offset();
    }
    return true;
  }

  bool skip_code(std::string_view open, std::string_view close) {
    if (source_.code.skip(open, close)) return true;
    cursor_.error({cursor_.offset(), static_cast<uint32_t>(cursor_.offset() + open.size())},
                  fmt::format("This `{}` has no closing `{}`.", open, close));
    return false;
  }

  void declare_tokens() {
    for (size_t index = 0; index < arguments_.size(); ++index) {
      const Argument& token = arguments_[index];
      const bool has_alias = token.symbol.flags.empty() && index + 1 < arguments_.size() &&
                             arguments_[index + 1].symbol.flags == kStringFlag;
      const Argument* alias = has_alias ? &arguments_[++index] : nullptr;
      if (token.number == 0U) {
        source_.end_spellings.insert(syntax_.text_at(token.symbol.where));
        if (has_alias) source_.end_spellings.insert(syntax_.text_at(alias->symbol.where));
      }
      if (token.symbol.kind == Expression::Kind::Name) {
        declare_token(token, alias);
      } else if (has_alias) {
        source_.character_aliases[syntax_.text_at(alias->symbol.where)] = token.symbol.text;
      }
    }
  }

  void declare_token(const Argument& token, const Argument* alias) {
    const Rule* known = source_.find(token.symbol.text);
    if (known != nullptr && known->kind == Rule::Kind::Rule) {
      source_.mention(token.symbol);
      return cursor_.error(token.symbol.where.span,
                           fmt::format("`{}` has a rule, so it cannot be a token.", known->name));
    }
    Rule& rule = source_.define(token.symbol.where.span, Rule::Kind::Token);
    Definition& definition = rule.definitions.back();
    definition.whole.end = alias == nullptr ? token.end : alias->end;
    if (alias == nullptr || !rule.alternatives.empty()) return;
    definition.body = alias->symbol.where.span;
    rule.alternatives.push_back({.where = alias->symbol.where, .items = {alias->symbol}});
  }

  void declare_precedence(Associativity associativity) {
    PrecedenceLevel level{.where = cursor_.at(whole_), .associativity = associativity};
    for (Argument& argument : arguments_) {
      if (argument.number == 0U) source_.end_spellings.insert(syntax_.text_at(argument.symbol.where));
      level.terminals.push_back(std::move(argument.symbol));
    }
    syntax_.precedence.push_back(std::move(level));
  }

  void declare_start() {
    if (arguments_.empty() || arguments_[0].symbol.kind != Expression::Kind::Name) {
      return cursor_.error(whole_, "`%start` needs the name of a rule.");
    }
    for (const Argument& argument : arguments_) {
      const Mention start{argument.symbol.where, argument.symbol.text};
      if (syntax_.start) syntax_.further_starts.push_back(start);
      if (!syntax_.start) syntax_.start = start;
    }
    mention_all();
  }

  std::optional<uint32_t> only_number() {
    if (!number_ || !arguments_.empty()) cursor_.error(whole_, "This declaration takes one number.");
    return number_;
  }

  void note_definition() {
    if (pieces_.size() < 2 || pieces_[0].span.in(cursor_.text()) != "lr.type") return;
    const std::string_view value = pieces_[1].span.in(cursor_.text());
    if (value.find("ielr") != std::string_view::npos) syntax_.conventions.lr_method = LrMethod::Ielr;
    if (value.find("canonical") != std::string_view::npos) syntax_.conventions.lr_method = LrMethod::Canonical;
  }

  void mention_all() {
    for (const Argument& argument : arguments_) source_.mention(argument.symbol);
  }

  Source& source_;
  Cursor& cursor_;
  Syntax& syntax_;
  Span whole_;
  std::vector<Argument> arguments_;
  std::vector<Piece> pieces_;
  std::optional<uint32_t> number_;
};

}  // namespace

std::optional<Associativity> associativity_declared_by(std::string_view directive) {
  if (directive == "left") return Associativity::Left;
  if (directive == "right") return Associativity::Right;
  if (directive == "nonassoc" || directive == "binary") return Associativity::NonAssociative;
  if (directive == "precedence") return Associativity::Unspecified;
  return std::nullopt;
}

bool read_declaration(Source& source) { return DeclarationReader(source).read(); }

}  // namespace earley::yacc
