#include "engine/notations/lark/python_regex.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <vector>

#include "engine/lexer/pattern.h"
#include "engine/text/characters.h"

namespace earley::lark {

namespace {

/// Python goes two calls deeper for each group, and stops at a thousand.
constexpr size_t kDeepestPythonGroup = 500;

class PythonRegexReader {
 public:
  explicit PythonRegexReader(std::string_view pattern) : pattern_(pattern), rest_(pattern) {}

  PythonVerdict run() && {
    verdict_.can_be_empty = read_choice(false, 0).least == 0;
    if (!rest_.empty()) fail("unbalanced parenthesis");
    return std::move(verdict_);
  }

 private:
  /// A class such as `\w`, where one character could stand.
  static constexpr char32_t kCategory = 0xFFFFFFFF;
  static constexpr Width kOneCharacter{1, 1};

  Width fail(std::string error, std::string_view advice = {}) {
    if (verdict_.error.empty()) verdict_ = {std::move(error), advice};
    rest_ = {};
    return {};
  }

  bool accept(std::string_view mark) {
    const bool is_there = rest_.starts_with(mark);
    if (is_there) rest_.remove_prefix(mark.size());
    return is_there;
  }

  std::optional<std::string_view> take_until(char close) {
    const size_t end = rest_.find(close);
    if (end == std::string_view::npos) return std::nullopt;
    const std::string_view taken = rest_.substr(0, end);
    rest_.remove_prefix(end + 1);
    return taken;
  }

  Width read_choice(bool is_verbose, size_t depth) {
    Width width = read_sequence(is_verbose, depth);
    while (accept("|")) width = width.either(read_sequence(is_verbose, depth));
    return width;
  }

  Width read_sequence(bool& is_verbose, size_t depth) {
    enum class Last : uint8_t { Nothing, Item, Repeat };
    Last last = Last::Nothing;
    Width before;
    Width item;
    while (!rest_.empty() && rest_[0] != '|' && rest_[0] != ')') {
      if (skip_aside(is_verbose)) continue;
      if (const auto times = take_repeat()) {
        if (last == Last::Nothing) return fail("nothing to repeat");
        if (last == Last::Repeat) return fail("multiple repeat", "Put the first repetition in brackets.");
        if (times->first > times->second) return fail("min repeat greater than max repeat");
        if (!accept("?")) accept("+");
        item = item.repeated(times->first, times->second);
        last = Last::Repeat;
        continue;
      }
      before = before.then(item);
      const bool is_anchor = accept("^") || accept("$") || accept("\\A") || accept("\\Z") || accept("\\z") ||
                             accept("\\b") || accept("\\B");
      last = is_anchor ? Last::Nothing : Last::Item;
      item = is_anchor ? Width{} : read_item(is_verbose, depth);
    }
    return before.then(item);
  }

  bool skip_aside(bool is_verbose) {
    if (accept("(?#")) {
      if (!take_until(')')) fail("missing ), unterminated comment");
      return true;
    }
    if (!is_verbose || !(is_space(rest_[0]) || rest_[0] == '#')) return false;
    rest_.remove_prefix(rest_[0] == '#' ? std::min(rest_.find('\n'), rest_.size()) : 1);
    return true;
  }

  std::optional<std::pair<uint32_t, uint32_t>> take_repeat() {
    if (accept("?")) return std::pair(0, 1);
    if (accept("*")) return std::pair(0, kUnbounded);
    if (accept("+")) return std::pair(1, kUnbounded);
    const std::string_view before = rest_;
    if (rest_.starts_with("{}") || !accept("{")) return std::nullopt;
    const uint32_t least = take_digits(rest_, 10, 1, 9).value_or(0);
    const uint32_t most = accept(",") ? take_digits(rest_, 10, 1, 9).value_or(kUnbounded) : least;
    if (accept("}")) return std::pair(least, most);
    rest_ = before;
    return std::nullopt;
  }

  Width read_item(bool& is_verbose, size_t depth) {
    if (accept("(")) return read_group(is_verbose, depth + 1);
    if (accept("[")) return read_set();
    const bool is_octal =
        rest_.size() > 3 && rest_.substr(1, 3).find_first_not_of("01234567") == std::string_view::npos;
    if (rest_.size() > 1 && rest_[0] == '\\' && is_digit(rest_[1]) && rest_[1] != '0' && !is_octal) {
      rest_.remove_prefix(1);
      verdict_.has_numbered_reference = true;
      return width_of_group(*take_digits(rest_, 10, 1, 2));
    }
    read_character();
    return kOneCharacter;
  }

  Width width_of_group(size_t number) {
    if (number == 0 || number > groups_.size()) return fail(fmt::format("invalid group reference {}", number));
    return groups_[number - 1] ? *groups_[number - 1] : fail("cannot refer to an open group");
  }

  char32_t read_character() {
    if (!accept("\\")) return take_character(rest_);
    if (rest_.empty()) {
      fail("bad escape (end of pattern)");
      return 0;
    }
    const char letter = rest_[0];
    if (!is_lower(letter) && !is_upper(letter) && !is_digit(letter)) return take_character(rest_);
    if (const auto octal = take_digits(rest_, 8, 1, 3)) return *octal;
    if (std::string_view("dDsSwW").find(letter) != std::string_view::npos && accept({&letter, 1})) return kCategory;
    if (accept("N{") && take_until('}')) return 'N';
    const size_t digits = accept("x") ? 2 : accept("u") ? 4 : accept("U") ? 8 : 0;
    const bool is_known = std::string_view("abfnrtv").find(letter) != std::string_view::npos;
    const auto value = digits > 0 ? take_digits(rest_, 16, digits, digits)
                       : is_known ? take_escape(rest_)
                                  : std::nullopt;
    if (!value) fail(fmt::format("{} escape \\{}", digits > 0 ? "incomplete" : "bad", letter));
    return value.value_or(0);
  }

  Width read_set() {
    accept("^");
    for (bool is_first = true; is_first || !accept("]"); is_first = false) {
      if (rest_.empty()) return fail("unterminated character set");
      const std::string_view range = rest_;
      const char32_t low = read_character();
      if (rest_.starts_with("-]") || rest_.size() < 2 || !accept("-")) continue;
      const bool is_named = range.starts_with("\\N") || rest_.starts_with("\\N");
      if (const char32_t high = read_character(); !is_named && (low == kCategory || high == kCategory || high < low)) {
        return fail(fmt::format("bad character range {}", range.substr(0, range.size() - rest_.size())),
                    "For a plain `-`, put it last in the set or write `\\-`.");
      }
    }
    return kOneCharacter;
  }

  Width read_inside(bool is_verbose, size_t depth) {
    const Width width = read_choice(is_verbose, depth);
    return accept(")") ? width : fail("missing ), unterminated subpattern");
  }

  Width read_capture(bool is_verbose, size_t depth) {
    const size_t index = groups_.size();
    groups_.emplace_back();
    const Width width = read_inside(is_verbose, depth);
    return *(groups_[index] = width);
  }

  Width read_group(bool& is_verbose, size_t depth) {
    if (depth > kDeepestPythonGroup) return fail("maximum recursion depth exceeded");
    if (!accept("?")) return read_capture(is_verbose, depth);
    if (accept("P<")) {
      const std::string_view name = take_until('>').value_or("");
      if (name.empty() || !is_name_start(name[0]) || !std::ranges::all_of(name, is_name_part))
        return fail("bad character in group name");
      if (!names_.try_emplace(name, groups_.size() + 1).second) return fail("redefinition of group name");
      return read_capture(is_verbose, depth);
    }
    if (accept("P=")) {
      const auto named = names_.find(take_until(')').value_or(""));
      return named == names_.end() ? fail("unknown group name") : width_of_group(named->second);
    }
    if (accept(">")) return read_inside(is_verbose, depth);
    if (accept("=") || accept("!")) return read_inside(is_verbose, depth).repeated(0, 0);
    if (accept("<=") || accept("<!")) {
      const Width width = read_inside(is_verbose, depth);
      return width.least == width.most
                 ? Width{}
                 : fail("look-behind requires fixed-width pattern", "Write one look-behind for each length.");
    }
    if (accept("(") && take_until(')')) {
      const Width yes = read_sequence(is_verbose, depth);
      const Width no = accept("|") ? read_sequence(is_verbose, depth) : Width{};
      return accept(")") ? yes.either(no) : fail("missing ), unterminated subpattern");
    }
    return read_flags(is_verbose, depth);
  }

  Width read_flags(bool& is_verbose, size_t depth) {
    const bool is_at_start = rest_.size() + 2 == pattern_.size();
    const std::string_view flags = rest_.substr(0, rest_.find_first_not_of("aiLmsux-"));
    rest_.remove_prefix(flags.size());
    const size_t x = flags.find('x');
    const bool inner_is_verbose = x == std::string_view::npos ? is_verbose : x < flags.find('-');
    if (flags.find('L') != std::string_view::npos) return fail("cannot use 'L' flag with a str pattern");
    if (accept(":")) return read_inside(inner_is_verbose, depth);
    if (flags.empty() && rest_.starts_with('<'))
      return fail("unknown extension ?<", "A named group is written `(?P<name>…)`.");
    if (flags.empty() || flags.find('-') != std::string_view::npos || !accept(")"))
      return fail("unknown extension or flag");
    if (!is_at_start)
      return fail("global flags not at the start of the expression", "Put the flags after the closing `/`.");
    verdict_.has_global_flags = true;
    is_verbose = inner_is_verbose;
    return {};
  }

  std::string_view pattern_;
  std::string_view rest_;
  /// Nothing while a group is open.
  std::vector<std::optional<Width>> groups_;
  std::map<std::string_view, size_t> names_;
  PythonVerdict verdict_;
};

}  // namespace

PythonVerdict judge_python_regex(std::string_view pattern) { return PythonRegexReader(pattern).run(); }

}  // namespace earley::lark
