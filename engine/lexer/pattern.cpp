#include "engine/lexer/pattern.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "engine/text/characters.h"
#include "engine/text/limits.h"

namespace earley::inline lexer {
namespace {

// PCRE2's `\s` lacks U+001C to U+001F, and has U+180E.
constexpr std::string_view kPythonSpaces =
    R"(\t-\r\x1c-\x20\x85\xa0\x{1680}\x{2000}-\x{200a}\x{2028}\x{2029}\x{202f}\x{205f}\x{3000})";
constexpr std::string_view kPythonNonSpaces =
    R"(\x00-\x08\x0e-\x1b\x21-\x84\x86-\x9f\xa1-\x{167f}\x{1681}-\x{1fff}\x{200b}-\x{2027})"
    R"(\x{202a}-\x{202e}\x{2030}-\x{205e}\x{2060}-\x{2fff}\x{3001}-\x{10ffff})";

class PatternReader {
 public:
  explicit PatternReader(std::string_view python) : rest_(python) {}

  Pattern read(std::string_view flags) && {
    if (const std::string letters = apply_flags(flags); !letters.empty()) pattern_.pcre = "(?" + letters + ")";
    pattern_.shape = read_choice();
    if (!rest_.empty()) fail("unmatched closing parenthesis");
    return std::move(pattern_);
  }

 private:
  using Kind = Expression::Kind;

  struct Flags {
    bool verbose = false;
    bool ascii = false;
    bool ignores_case = false;
    bool dot_takes_all = false;
  };

  Expression character(Kind kind, std::string text) const {
    return {.kind = kind, .text = std::move(text), .flags = flags_.ignores_case ? "i" : ""};
  }

  static Expression any_character() { return {.kind = Kind::CharacterSet, .text = "(?s:.)"}; }

  Expression predicate() {
    pattern_.is_regular = false;
    return {.kind = Kind::Predicate};
  }

  void fail(std::string message) {
    if (pattern_.error.empty()) pattern_.error = std::move(message);
    rest_ = {};
  }

  std::string_view take(size_t length) {
    const std::string_view taken = rest_.substr(0, length);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  /// Hands `mark` on to PCRE2, if it is next.
  bool pass(std::string_view mark) {
    if (!rest_.starts_with(mark)) return false;
    pattern_.pcre += take(mark.size());
    return true;
  }

  std::string_view pass_through(char close) {
    const std::string_view inside = take(rest_.find(close));
    pattern_.pcre += inside;
    pattern_.pcre += take(1);
    return inside;
  }

  /// Returns the letters that are PCRE2's to apply.
  std::string apply_flags(std::string_view letters) {
    std::string kept;
    bool on = true;
    for (const char letter : letters) {
      on &= letter != '-';
      if (letter == 'x') flags_.verbose = on;
      if (letter == 'i') flags_.ignores_case = on;
      if (letter == 's') flags_.dot_takes_all = on;
      pattern_.is_regular &= std::string_view("-imsxaulL").find(letter) != std::string_view::npos;
      if (letter == 'a' || letter == 'u') flags_.ascii = letter == 'a';
      if (std::string_view("xaulL").find(letter) == std::string_view::npos) kept += letter;
    }
    return kept;
  }

  void skip_layout() {
    while (flags_.verbose && !rest_.empty() && (is_space(rest_[0]) || rest_[0] == '#')) {
      take(rest_[0] == '#' ? rest_.find('\n') : 1);
    }
  }

  Expression read_choice() {
    Expression first = read_sequence();
    if (!rest_.starts_with('|')) return first;
    Expression choice{.kind = Kind::Choice};
    choice.children.push_back(std::move(first));
    while (pass("|")) choice.children.push_back(read_sequence());
    return choice;
  }

  Expression read_sequence() {
    Expression sequence;
    for (skip_layout(); !rest_.empty() && rest_[0] != '|' && rest_[0] != ')'; skip_layout()) {
      sequence.children.push_back(read_atom());
      skip_layout();
      read_quantifier(sequence.children.back());
    }
    if (sequence.children.size() == 1) return std::move(sequence.children[0]);
    return sequence;
  }

  /// `{2}`, `{2,}`, `{,3}` or `{2,3}`. Any other brace is a plain character.
  bool read_counts(uint32_t& least, uint32_t& most) {
    std::string_view counts = rest_;
    if (!counts.starts_with('{') || counts.starts_with("{}")) return false;
    counts.remove_prefix(1);
    most = least = take_digits(counts, 10, 1, 9).value_or(0);
    if (counts.starts_with(',')) {
      counts.remove_prefix(1);
      most = take_digits(counts, 10, 1, 9).value_or(kUnbounded);
    }
    if (!counts.starts_with('}')) return false;
    rest_ = counts.substr(1);
    pattern_.pcre += most == kUnbounded ? fmt::format("{{{},}}", least) : fmt::format("{{{},{}}}", least, most);
    return true;
  }

  void read_quantifier(Expression& atom) {
    uint32_t least = 0;
    uint32_t most = kUnbounded;
    if (pass("+")) {
      least = 1;
    } else if (pass("?")) {
      most = 1;
    } else if (!pass("*") && !read_counts(least, most)) {
      return;
    }
    Expression repeat{.kind = Kind::Repeat, .lazy = pass("?"), .least = least, .most = most};
    if (!repeat.lazy && pass("+")) pattern_.is_regular = false;
    // A backtracking matcher leaves a loop after a round that read nothing, by rules of its own.
    if (most > 1 && width_of(atom).least == 0) pattern_.is_regular = false;
    repeat.children.push_back(std::move(atom));
    atom = std::move(repeat);
  }

  Expression read_atom() {
    const size_t begin = pattern_.pcre.size();
    switch (rest_[0]) {
      case '(': return read_group();
      case '[': read_class(); return character(Kind::CharacterSet, pattern_.pcre.substr(begin));
      case '\\': return read_escape();
      case '.':
        pass(".");
        return flags_.dot_takes_all ? any_character() : Expression{.kind = Kind::CharacterSet, .text = "[^\\x{a}]"};
      case '^':
      case '$': pattern_.pcre += take(1); return predicate();
      case '*':
      case '+':
      case '?': fail("nothing to repeat"); return {};
      default: break;
    }
    const std::string_view plain = take(character_end(rest_, 0));
    pattern_.pcre += plain == "{" ? "\\{" : plain;
    return character(Kind::Literal, std::string(plain));
  }

  Expression read_group() {
    if (rest_.starts_with("(?#")) {
      pass_through(')');
      return {};
    }
    if (pass("(?P=")) return repeat_of_group(std::string(pass_through(')')));
    const Flags outer = flags_;
    std::vector<std::string> names;
    bool is_conditional = false;
    const bool looks_around = pass("(?=") || pass("(?!") || pass("(?<=") || pass("(?<!");
    if (looks_around || pass("(?>")) {
      pattern_.is_regular = false;
    } else if (pass("(?P<") || pass("(?<")) {
      names = {std::to_string(++group_count_), std::string(pass_through('>'))};
    } else if (pass("(?(")) {
      is_conditional = true;
      pass_through(')');
    } else if (pass("(?")) {
      pattern_.pcre += apply_flags(take(rest_.find_first_of(":)")));
      if (pass(")")) return {};
      pass(":");
    } else {
      pass("(");
      names = {std::to_string(++group_count_)};
    }

    if (++depth_ > kMaxNesting) fail(fmt::format("it nests deeper than {} levels", kMaxNesting));
    Expression inside = read_choice();
    --depth_;
    if (!pass(")")) fail("missing closing parenthesis");
    flags_ = outer;
    for (const std::string& name : names) group_widths_[name] = width_of(inside);
    if (looks_around) return predicate();
    if (is_conditional && inside.kind != Kind::Choice) return {.kind = Kind::Choice, .children = {inside, predicate()}};
    pattern_.is_regular &= !is_conditional;
    if (!names.empty() && inside.children.empty()) {
      for (const std::string& name : names) simple_groups_[name] = inside;
    }
    return inside;
  }

  /// A back reference is as wide as its group. Most are to one quote character, and then it has that shape too.
  Expression repeat_of_group(const std::string& name) {
    pattern_.is_regular = false;
    const auto found = simple_groups_.find(name);
    if (found != simple_groups_.end() && !flags_.ignores_case) return found->second;
    const Width width = group_widths_[name];
    const auto count = [](uint64_t value) { return static_cast<uint32_t>(std::min<uint64_t>(value, kUnbounded)); };
    return {
        .kind = Kind::Repeat, .least = count(width.least), .most = count(width.most), .children = {any_character()}};
  }

  void read_class() {
    pass("[");
    pass("^");
    // At the start, PCRE2 would take these for a POSIX class that lacks its outer brackets.
    if (!rest_.empty() && std::string_view("]:.=").find(rest_[0]) != std::string_view::npos) {
      pattern_.pcre += {'\\', take(1)[0]};
    }
    while (!pass("]")) {
      if (rest_.empty()) return fail("missing closing bracket");
      if (rest_[0] == '\\') {
        read_escaped_member(true);
      } else if (is_posix_class()) {
        pass_through(']');
      } else {
        if (rest_[0] == '[') pattern_.pcre += '\\';
        pattern_.pcre += take(1);
      }
    }
  }

  bool is_posix_class() const {
    if (!rest_.starts_with("[:")) return false;
    const size_t end = rest_.find_first_not_of("abcdefghijklmnopqrstuvwxyz", 2);
    return end > 2 && end != std::string_view::npos && rest_.substr(end).starts_with(":]");
  }

  Expression read_escape() {
    const char letter = rest_.size() > 1 ? rest_[1] : '\0';
    if (std::string_view("AbBZz").find(letter) != std::string_view::npos) {
      pattern_.pcre += letter == 'Z' ? "\\z" : rest_.substr(0, 2);
      take(2);
      return predicate();
    }
    std::string_view digits = rest_.substr(1);
    if (std::string_view octal = digits; is_digit(letter) && letter != '0' && !take_digits(octal, 8, 3, 3)) {
      const std::string number = std::to_string(static_cast<uint32_t>(*take_digits(digits, 10, 1, 2)));
      rest_ = digits;
      pattern_.pcre += "\\g{" + number + "}";
      return repeat_of_group(number);
    }
    const size_t begin = pattern_.pcre.size();
    // UTF-8 cannot hold a lone surrogate, but a set can.
    if (const auto member = read_escaped_member(false); member && is_scalar_value(*member)) {
      return character(Kind::Literal, to_utf8(*member));
    }
    const std::string set = pattern_.pcre.substr(begin);
    return character(Kind::CharacterSet, set.starts_with('[') ? set : "[" + set + "]");
  }

  /// An escape that stands for one character, which it returns, or for any of a set.
  std::optional<char32_t> read_escaped_member(bool in_class) {
    take(1);
    if (rest_.empty()) {
      fail("it ends in a backslash");
      return std::nullopt;
    }
    const char letter = rest_[0];
    std::optional<char32_t> member = take_escape(rest_);
    if (!member && !is_lower(letter) && !is_upper(letter)) member = take_character(rest_);
    if (member) {
      pattern_.pcre += fmt::format("\\x{{{:x}}}", static_cast<uint32_t>(*member));
      return member;
    }
    take(1);
    pattern_.pcre += category(letter, in_class);
    if ((letter == 'p' || letter == 'P' || letter == 'x') && rest_.starts_with('{')) pass_through('}');
    if (std::string_view("dDsSwWpPx").find(letter) == std::string_view::npos) {
      fail(letter == 'N' ? "\\N{…} is not read, so write the character or its \\u escape"
                         : fmt::format("\\{} is no escape", letter));
    }
    // A set cannot start a range, but \x{30} can.
    if (in_class && letter != 'x' && rest_.starts_with('-')) pattern_.pcre += {'\\', take(1)[0]};
    return std::nullopt;
  }

  std::string category(char letter, bool in_class) const {
    const char lower = to_lower(letter);
    if (lower == 's' && !flags_.ascii) {
      return fmt::format(fmt::runtime(in_class ? "{}" : "[{}]"), letter == lower ? kPythonSpaces : kPythonNonSpaces);
    }
    const std::string_view members = lower == 'd'   ? "0-9"
                                     : lower == 'w' ? "0-9A-Za-z_"
                                     : lower == 's' ? "\\t-\\r "
                                                    : "";
    if (!flags_.ascii || members.empty() || (in_class && letter != lower)) return {'\\', letter};
    return in_class ? std::string(members) : fmt::format("[{}{}]", letter == lower ? "" : "^", members);
  }

  std::string_view rest_;
  Pattern pattern_;
  Flags flags_;
  size_t depth_ = 0;
  uint32_t group_count_ = 0;
  /// By number and by name.
  std::map<std::string, Width> group_widths_;
  std::map<std::string, Expression> simple_groups_;
};

}  // namespace

Pattern read_pattern(std::string_view python, std::string_view flags) { return PatternReader(python).read(flags); }

Width Width::then(Width next) const {
  return {std::min(least + next.least, kEndless), std::min(most + next.most, kEndless)};
}

Width Width::either(Width other) const { return {std::min(least, other.least), std::max(most, other.most)}; }

Width Width::repeated(uint32_t least_times, uint32_t most_times) const {
  const auto times = [](uint64_t width, uint64_t count) {
    return width > 0 && (count == kUnbounded || count > kEndless / width) ? kEndless : width * count;
  };
  return {times(least, least_times), times(most, most_times)};
}

Width width_of(const Expression& shape) {
  Width width;
  switch (shape.kind) {
    case Expression::Kind::Literal: return {character_count(shape.text), character_count(shape.text)};
    case Expression::Kind::CharacterSet: return {1, 1};
    case Expression::Kind::Repeat: return width_of(shape.children[0]).repeated(shape.least, shape.most);
    case Expression::Kind::Choice:
      width.least = Width::kEndless;
      for (const Expression& child : shape.children) width = width.either(width_of(child));
      return width;
    default:
      for (const Expression& child : shape.children) width = width.then(width_of(child));
      return width;
  }
}

size_t character_count(std::string_view text) {
  return text.size() - std::ranges::count_if(text, is_continuation_byte);
}

}  // namespace earley::inline lexer
