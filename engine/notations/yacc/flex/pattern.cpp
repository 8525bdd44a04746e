#include "engine/notations/yacc/flex/pattern.h"

#include <fmt/format.h>

#include <algorithm>
#include <bitset>
#include <utility>

#include "engine/lexer/automaton_builder.h"
#include "engine/text/characters.h"
#include "engine/text/display.h"
#include "engine/text/limits.h"

namespace earley::yacc {

namespace {

using Bytes = std::bitset<256>;

size_t end_of_flex_set(std::string_view text, size_t open) {
  size_t at = open + (text.substr(open + 1, 1) == "^" ? 2 : 1);
  for (const size_t first = at; at < text.size() && !is_line_end(text[at]); ++at) {
    if (text[at] == ']' && at > first) return at + 1;
    if (text[at] == '\\') ++at;
    if (text.substr(std::min(at, text.size()), 2) != "[:" || text[at - 1] == '\\') continue;
    const size_t end = std::min(text.find_first_not_of("^abcdefghijklmnopqrstuvwxyz", at + 2), text.size());
    if (text.substr(end, 2) == ":]") at = end + 1;
  }
  return std::min(at, text.size());
}

/// Where the escape, quote, set, comment or plain character at `at` ends.
size_t end_of_flex_piece(std::string_view text, size_t at) {
  if (text[at] == '\\') return std::min(at + 2, text.size());
  if (text[at] == '[') return end_of_flex_set(text, at);
  if (text.substr(at, 3) == "(?#") return std::min(text.find(')', at), text.size() - 1) + 1;
  if (text[at] != '"') return at + 1;
  for (++at; at < text.size() && text[at] != '"' && !is_line_end(text[at]); ++at) at += text[at] == '\\' ? 1 : 0;
  return std::min(at + (at < text.size() && text[at] == '"' ? 1 : 0), text.size());
}

struct FlexFlags {
  bool ignores_case = false;
  bool dot_takes_all = false;
  bool skips_space = false;

  /// Takes `?is-x:` off what follows a `(`.
  FlexFlags changed_by(std::string_view& rest) const {
    FlexFlags flags = *this;
    const size_t end = rest.starts_with('?') ? rest.find_first_not_of("isx-", 1) : std::string_view::npos;
    if (end == std::string_view::npos || rest[end] != ':') return flags;
    for (size_t at = 1; at < end; ++at) {
      const bool is_on = rest.substr(0, at).find('-') == std::string_view::npos;
      if (rest[at] != '-')
        (rest[at] == 'i' ? flags.ignores_case : rest[at] == 's' ? flags.dot_takes_all : flags.skips_space) = is_on;
    }
    rest.remove_prefix(end + 1);
    return flags;
  }
};

std::optional<Bytes> bytes_of_class(std::string_view name) {
  // Each is pairs of a first and a last byte.
  static const std::map<std::string_view, std::string_view> classes{
      {"alnum", "09AZaz"},   {"alpha", "AZaz"},   {"blank", "  \t\t"}, {"cntrl", {"\0\x1F\x7F\x7F", 4}},
      {"digit", "09"},       {"graph", "!~"},     {"lower", "az"},     {"print", " ~"},
      {"punct", "!/:@[`{~"}, {"space", "  \t\r"}, {"upper", "AZ"},     {"xdigit", "09AFaf"}};
  const bool is_negated = name.starts_with('^');
  const auto found = classes.find(name.substr(is_negated ? 1 : 0));
  if (found == classes.end()) return std::nullopt;
  Bytes bytes;
  for (size_t at = 0; at < found->second.size(); at += 2) {
    for (size_t byte = static_cast<unsigned char>(found->second[at]);
         byte <= static_cast<unsigned char>(found->second[at + 1]); ++byte)
      bytes.set(byte);
  }
  return is_negated ? ~bytes : bytes;
}

Expression expression_of_bytes(const Bytes& bytes) {
  if (bytes.none()) return {.kind = Expression::Kind::Choice};
  std::string text = "[";
  for (size_t first = 0; first < bytes.size(); ++first) {
    if (!bytes[first]) continue;
    size_t last = first;
    while (last + 1 < bytes.size() && bytes[last + 1]) ++last;
    text += fmt::format(R"(\x{{{:x}}}-\x{{{:x}}})", first, last);
    first = last;
  }
  return {.kind = Expression::Kind::CharacterSet, .text = text + ']'};
}

class FlexPatternParser {
 public:
  FlexPatternParser(std::string_view pattern, bool ignores_case) : rest_(pattern), flags_{ignores_case} {}

  std::string parse(ScannerRule& rule) && {
    rule.starts_line = accept('^');
    rule.pattern.shape = parse_choice();
    if (accept('/')) rule.trailing = parse_choice();
    if (rule.trailing && (rest_ == "$" || rest_.starts_with('/'))) complain("A pattern can have only one `/` or `$`.");
    if (accept('$')) rule.trailing = literal_of('\n');
    if (!rest_.empty()) complain("This pattern has a `)` with no `(` before it.");
    return std::move(problem_);
  }

 private:
  using Kind = Expression::Kind;

  Expression complain(std::string problem) {
    if (problem_.empty()) problem_ = std::move(problem);
    rest_ = {};
    return {};
  }

  bool accept(char wanted) { return rest_.starts_with(wanted) && (rest_.remove_prefix(1), true); }

  void skip_space() {
    while (!rest_.empty()) {
      if (rest_.starts_with("(?#") || (flags_.skips_space && is_space(rest_[0]))) {
        rest_.remove_prefix(end_of_flex_piece(rest_, 0));
      } else if (flags_.skips_space && rest_.starts_with("/*")) {
        rest_.remove_prefix(std::min(rest_.find("*/", 2), rest_.size() - 2) + 2);
      } else {
        return;
      }
    }
  }

  static Expression simplified(Expression row) {
    return row.children.size() == 1 ? std::move(row.children[0]) : std::move(row);
  }

  Expression parse_choice() {
    Expression choice{.kind = Kind::Choice};
    do choice.children.push_back(parse_sequence());
    while (accept('|'));
    return simplified(std::move(choice));
  }

  Expression parse_sequence() {
    Expression sequence;
    std::vector<Expression>& items = sequence.children;
    for (skip_space(); !rest_.empty() && rest_ != "$" && rest_[0] != '|' && rest_[0] != ')' && rest_[0] != '/';
         skip_space()) {
      Expression item = parse_repeat();
      if (item.kind == Kind::Literal && !items.empty() && items.back().kind == Kind::Literal &&
          items.back().flags == item.flags) {
        items.back().text += item.text;
      } else {
        items.push_back(std::move(item));
      }
    }
    return items.empty() ? complain("This pattern has an empty alternative. Write `?` after what may be missing.")
                         : simplified(std::move(sequence));
  }

  Expression parse_repeat() {
    const size_t outer_depth = depth_;
    Expression item = ++depth_ > kMaxNesting ? too_deep() : parse_single();
    size_t height = 0;
    for (skip_space(); !rest_.empty(); skip_space()) {
      Expression repeat{
          .kind = Kind::Repeat, .least = rest_[0] == '+' ? 1U : 0U, .most = rest_[0] == '?' ? 1 : kUnbounded};
      if (!accept('*') && !accept('+') && !accept('?') && !take_counts(repeat)) break;
      // Each stands above all that is inside the item.
      if (++height > 1 && ++stacked_repeats_ > kMaxNesting) return too_deep();
      repeat.children.push_back(std::move(item));
      item = std::move(repeat);
    }
    depth_ = outer_depth;
    return item;
  }

  Expression too_deep() {
    return complain(fmt::format("This pattern nests deeper than the limit of {} levels.", kMaxNesting));
  }

  bool take_counts(Expression& repeat) {
    if (rest_.size() < 2 || rest_[0] != '{' || !is_digit(rest_[1])) return false;
    rest_.remove_prefix(1);
    repeat.most = repeat.least = take_digits(rest_, 10, 1, rest_.size()).value_or(kUnbounded);
    if (accept(',')) repeat.most = take_digits(rest_, 10, 1, rest_.size()).value_or(kUnbounded);
    if (!accept('}') || repeat.least > repeat.most || repeat.most == 0)
      complain("A count is written as `{2}`, `{2,}` or `{2,5}`.");
    if (repeat.least > kMaxWrittenOutCount || (repeat.most != kUnbounded && repeat.most > kMaxWrittenOutCount)) {
      complain(fmt::format("A count can be at most {}.", kMaxWrittenOutCount));
    }
    return true;
  }

  Expression parse_single() {
    if (accept('(')) {
      const FlexFlags outer = std::exchange(flags_, flags_.changed_by(rest_));
      Expression inner = parse_choice();
      flags_ = outer;
      if (rest_.starts_with('/'))
        return complain("A `/` cannot stand inside brackets. For the character, write `\\/`.");
      return accept(')') ? std::move(inner) : complain("This pattern has a `(` with no closing `)`.");
    }
    if (accept('"')) {
      Expression text{.kind = Kind::Literal, .flags = flags_.ignores_case ? "i" : ""};
      while (!rest_.empty() && rest_[0] != '"') text.text += to_utf8(take_byte());
      return accept('"') ? std::move(text) : complain("This pattern has a `\"` with no closing `\"`.");
    }
    if (accept('.')) return expression_of_bytes(Bytes().set().set('\n', flags_.dot_takes_all));
    if (rest_[0] == '[') {
      Bytes bytes = take_set();
      while (rest_.starts_with("{-}[") || rest_.starts_with("{+}[")) {
        const bool is_union = rest_[1] == '+';
        rest_.remove_prefix(3);
        bytes = is_union ? bytes | take_set() : bytes & ~take_set();
      }
      return expression_of_bytes(bytes);
    }
    if (std::string_view("*+?{").find(rest_[0]) == std::string_view::npos) return literal_of(take_byte());
    return complain(
        fmt::format("This pattern has a `{0}` with nothing before it. For the character, write `\\{0}`.", rest_[0]));
  }

  Expression literal_of(unsigned char byte) const {
    return {.kind = Kind::Literal, .text = to_utf8(byte), .flags = flags_.ignores_case ? "i" : ""};
  }

  unsigned char take_byte() {
    const bool is_escaped = rest_.size() > 1 && accept('\\');
    if (is_escaped && rest_.size() > 1 && rest_[0] == 'x' && is_hex_digit(rest_[1])) {
      rest_.remove_prefix(1);
      return static_cast<unsigned char>(take_digits(rest_, 16, 1, 2).value_or(0));
    }
    if (const std::optional<char32_t> octal = is_escaped ? take_digits(rest_, 8, 1, 3) : std::nullopt)
      return static_cast<unsigned char>(*octal);
    const char byte = rest_[0];
    rest_.remove_prefix(1);
    const size_t control = is_escaped ? std::string_view("abfnrtv").find(byte) : std::string_view::npos;
    return control == std::string_view::npos ? byte : "\a\b\f\n\r\t\v"[control];
  }

  Bytes take_set() {
    rest_.remove_prefix(1);
    const bool is_negated = accept('^');
    Bytes bytes;
    do {
      if (!rest_.empty() && !take_class(bytes)) take_range(bytes);
    } while (!rest_.empty() && rest_[0] != ']');
    if (!accept(']')) complain("This pattern has a `[` with no closing `]`.");
    for (size_t letter = 'a'; flags_.ignores_case && letter <= 'z'; ++letter) {
      const size_t capital = letter - 'a' + 'A';
      if (bytes[letter] || bytes[capital]) bytes.set(letter).set(capital);
    }
    return is_negated ? ~bytes : bytes;
  }

  bool take_class(Bytes& bytes) {
    const size_t end =
        rest_.starts_with("[:") ? rest_.find_first_not_of("^abcdefghijklmnopqrstuvwxyz", 2) : std::string_view::npos;
    if (end == std::string_view::npos || end == 2 || rest_.substr(end, 2) != ":]") return false;
    const std::string_view written = rest_.substr(0, end + 2);
    rest_.remove_prefix(written.size());
    const std::optional<Bytes> members = bytes_of_class(written.substr(2, end - 2));
    if (!members) complain(fmt::format("flex has no class {}.", quoted_excerpt(written)));
    bytes |= members.value_or(Bytes());
    return true;
  }

  void take_range(Bytes& bytes) {
    const size_t first = take_byte();
    const size_t last = rest_.size() > 1 && rest_[1] != ']' && accept('-') ? take_byte() : first;
    if (last < first) complain("This pattern has a range that runs backwards.");
    for (size_t byte = first; byte <= last; ++byte) bytes.set(byte);
  }

  std::string_view rest_;
  FlexFlags flags_;
  size_t depth_ = 0;
  size_t stacked_repeats_ = 0;
  std::string problem_;
};

}  // namespace

size_t end_of_flex_pattern(std::string_view text, size_t begin) {
  std::vector<FlexFlags> groups(1);
  size_t at = begin;
  while (at < text.size() && (groups.back().skips_space || !is_space(text[at]))) {
    std::string_view after = text.substr(at + 1);
    if (text[at] == '(' && !after.starts_with("?#")) groups.push_back(groups.back().changed_by(after));
    if (text[at] == ')' && groups.size() > 1) groups.pop_back();
    const bool is_comment = groups.back().skips_space && text.substr(at, 2) == "/*";
    at = is_comment ? std::min(text.find("*/", at + 2), text.size() - 2) + 2 : end_of_flex_piece(text, at);
  }
  return at;
}

std::string FlexPatterns::read(std::string_view written, ScannerRule& rule) {
  std::string pattern;
  const std::string problem = expand(written, 0, pattern);
  return problem.empty() ? FlexPatternParser(pattern, ignore_case).parse(rule) : problem;
}

/// flex puts brackets round a definition, unless it has an anchor.
std::string FlexPatterns::expand(std::string_view written, size_t depth, std::string& pattern) {
  for (size_t at = 0, end = 0; at < written.size(); at = end) {
    end = end_of_flex_piece(written, at);
    if ((bytes_in_all_ += end - at) > kMaxFlexPatternBytes) {
      return fmt::format("Written out, the scanner's patterns pass the limit of {} MiB.", kMaxFlexPatternBytes >> 20);
    }
    if (written[at] != '{' || end == written.size() || !is_name_start(written[end])) {
      pattern += written.substr(at, end - at);
      continue;
    }
    end = std::min(written.find('}', at), written.size() - 1) + 1;
    const auto found = definitions.find(written.substr(at + 1, end - at - 2));
    if (found == definitions.end() || written[end - 1] != '}')
      return fmt::format("There is no definition for {}.", quoted_excerpt(written.substr(at, end - at)));
    if (depth == kMaxNesting)
      return fmt::format("The definition of {} uses itself, or nests deeper than {} levels.",
                         quoted_excerpt(found->first), kMaxNesting);
    const bool is_bare = found->second.starts_with('^') || found->second.ends_with('$');
    pattern += is_bare ? "" : "(";
    if (std::string problem = expand(found->second, depth + 1, pattern); !problem.empty()) return problem;
    pattern += is_bare ? "" : ")";
  }
  return "";
}

}  // namespace earley::yacc
