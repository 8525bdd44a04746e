#include "engine/lexer/javascript_pattern.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "engine/lexer/character_atoms.h"
#include "engine/text/characters.h"
#include "engine/text/limits.h"

namespace earley::inline lexer {

namespace {

constexpr CharacterRange kHighSurrogates{0xD800, 0xDBFF};
constexpr CharacterRange kLowSurrogates{0xDC00, 0xDFFF};
constexpr CharacterRange kAstralPlanes{0x10000, 0x10FFFF};
constexpr std::string_view kLineTerminators = R"(\n\r\u2028\u2029)";

CharacterRanges dot_members() { return complement_of({{'\n', '\n'}, {'\r', '\r'}, {0x2028, 0x2029}}); }

CharacterRanges category_members(char letter) {
  CharacterRanges members{{'0', '9'}};
  if (to_lower(letter) == 'w') members = {{'0', '9'}, {'A', 'Z'}, {'_', '_'}, {'a', 'z'}};
  if (to_lower(letter) == 's') {
    members = {{'\t', '\r'},     {' ', ' '},       {0xA0, 0xA0},     {0x1680, 0x1680}, {0x2000, 0x200A},
               {0x2028, 0x2029}, {0x202F, 0x202F}, {0x205F, 0x205F}, {0x3000, 0x3000}, {0xFEFF, 0xFEFF}};
  }
  return is_upper(letter) ? complement_of(members) : members;
}

bool lies_in(const CharacterRanges& ranges, CharacterRange block) {
  return !ranges.empty() && ranges.front().first >= block.first && ranges.back().last <= block.last;
}

char32_t joined_surrogates(char32_t high, char32_t low) {
  return kAstralPlanes.first + ((high - kHighSurrogates.first) << 10) + (low - kLowSurrogates.first);
}

class JavaScriptPatternReader {
 public:
  JavaScriptPatternReader(std::string_view source, std::string_view flags) : rest_(source), flags_(flags) {}

  JavaScriptPattern read() && {
    if (has_flag('i')) emit("(?i)");
    while (!rest_.empty()) read_piece();
    if (!open_groups_.empty()) fail("a group is not closed");
    return std::move(pattern_);
  }

  std::optional<CharacterRanges> read_lone_set() && {
    if (rest_ == ".") return dot_members();
    if (!accept("[")) return std::nullopt;
    Set set = read_class();
    return rest_.empty() && pattern_.error.empty() ? std::optional(set.plain()) : std::nullopt;
  }

 private:
  struct Set {
    CharacterRanges ranges;
    /// Such as `\p{L}`.
    std::string properties;
    bool is_negated = false;

    CharacterRanges plain() const { return is_negated ? complement_of(ranges) : ranges; }
    bool is_one_character() const {
      return properties.empty() && ranges.size() == 1 && ranges[0].first == ranges[0].last;
    }
  };

  enum class Group : uint8_t { Plain, LookAround };

  bool has_flag(char flag) const { return flags_.find(flag) != std::string_view::npos; }

  bool accept(std::string_view mark) {
    if (!rest_.starts_with(mark)) return false;
    rest_.remove_prefix(mark.size());
    return true;
  }

  void fail(std::string_view message) {
    if (pattern_.error.empty()) pattern_.error = message;
    rest_ = {};
  }

  void emit(std::string_view text) {
    pattern_.python += text;
    if (look_around_depth_ == 0) pattern_.unguarded += text;
  }

  void emit_guard(std::string_view text) {
    pattern_.python += text;
    pattern_.has_guard = true;
    can_repeat_ = false;
  }

  void read_piece() {
    if (read_quantifier()) return;
    can_repeat_ = true;
    if (accept("|")) {
      emit("|");
      can_repeat_ = false;
    } else if (accept("(")) {
      open_group();
    } else if (accept(")")) {
      close_group();
    } else if (accept("^")) {
      emit_guard(has_flag('m') ? fmt::format("(?<![^{}])", kLineTerminators) : "\\A");
    } else if (accept("$")) {
      emit_guard(has_flag('m') ? fmt::format("(?![^{}])", kLineTerminators) : "\\Z");
    } else if (accept("\\b")) {
      emit_guard("(?:(?<=[0-9A-Z_a-z])(?![0-9A-Z_a-z])|(?<![0-9A-Z_a-z])(?=[0-9A-Z_a-z]))");
    } else if (accept("\\B")) {
      emit_guard("(?:(?<=[0-9A-Z_a-z])(?=[0-9A-Z_a-z])|(?<![0-9A-Z_a-z])(?![0-9A-Z_a-z]))");
    } else if (rest_.size() > 1 && rest_[0] == '\\' && is_digit(rest_[1]) && rest_[1] != '0' &&
               static_cast<uint32_t>(rest_[1] - '0') <= group_count_) {
      emit(fmt::format("(?:{})", rest_.substr(0, 2)));
      rest_.remove_prefix(2);
    } else {
      emit_set(with_low_half(read_set()));
    }
  }

  bool read_quantifier() {
    std::string_view after = rest_.substr(1);
    if (rest_[0] == '{') {
      const std::optional<char32_t> least = take_digits(after, 10, 1, 9);
      std::optional<char32_t> most;
      if (after.starts_with(',')) {
        after.remove_prefix(1);
        most = take_digits(after, 10, 1, 9);
      }
      if (!least || !after.starts_with('}')) return false;
      after.remove_prefix(1);
      if (most && most < least) can_repeat_ = false;
    } else if (rest_[0] != '*' && rest_[0] != '+' && rest_[0] != '?') {
      return false;
    }
    if (after.starts_with('?')) after.remove_prefix(1);
    emit(rest_.substr(0, rest_.size() - after.size()));
    rest_ = after;
    if (!std::exchange(can_repeat_, false)) fail("a quantifier has nothing to repeat");
    return true;
  }

  void open_group() {
    can_repeat_ = false;
    if (open_groups_.size() == kMaxNesting / 2) return fail("its groups nest too deeply");
    for (const std::string_view mark : {"?=", "?!", "?<=", "?<!"}) {
      if (!accept(mark)) continue;
      emit("(?:");
      ++look_around_depth_;
      emit_guard(fmt::format("({}", mark));
      pattern_.looks_around = true;
      return open_groups_.push_back(Group::LookAround);
    }
    open_groups_.push_back(Group::Plain);
    if (accept("?:")) return emit("(?:");
    if (accept("?<")) rest_.remove_prefix(std::min(rest_.find('>'), rest_.size() - 1) + 1);
    pattern_.captures = true;
    ++group_count_;
    emit("(");
  }

  void close_group() {
    if (open_groups_.empty()) return fail("a `)` closes no group");
    if (open_groups_.back() == Group::LookAround) {
      emit(")");
      --look_around_depth_;
    }
    open_groups_.pop_back();
    emit(")");
  }

  Set read_set() {
    if (accept(".")) return {has_flag('s') ? complement_of({}) : dot_members()};
    return accept("[") ? read_class() : read_member();
  }

  /// Without the flag `u` a character beyond U+FFFF is two halves, as in `[\uD800-\uDBFF][\uDC00-\uDFFF]`.
  Set with_low_half(Set high) {
    if (high.is_negated || !lies_in(high.ranges, kHighSurrogates) ||
        !(rest_.starts_with('[') || rest_.starts_with("\\u")))
      return high;
    const std::string_view before = rest_;
    const Set low = read_set();
    if (low.is_negated || !lies_in(low.ranges, kLowSurrogates) || !pattern_.error.empty()) {
      if (pattern_.error.empty()) rest_ = before;
      return high;
    }
    std::vector<CharacterRange> whole;
    for (const CharacterRange highs : high.ranges) {
      for (char32_t each = highs.first; each <= highs.last; ++each) {
        for (const CharacterRange lows : low.ranges)
          whole.push_back({joined_surrogates(each, lows.first), joined_surrogates(each, lows.last)});
      }
    }
    return {merged(std::move(whole))};
  }

  void emit_set(Set set) {
    const bool has_both_halves = std::ranges::any_of(set.ranges, [](CharacterRange range) {
      return range.first <= kHighSurrogates.first && range.last >= kLowSurrogates.last;
    });
    if (has_both_halves && !has_flag('u')) {
      set.ranges.push_back(kAstralPlanes);
      set.ranges = merged(std::move(set.ranges));
    }
    if (set.is_one_character() && !set.is_negated) {
      const char32_t character = set.ranges[0].first;
      const bool is_plain = character < 0x80 && is_name_part(static_cast<char>(character));
      const bool is_sign = character > ' ' && character < 0x7F && !is_plain;
      return emit(is_plain  ? to_utf8(character)
                  : is_sign ? "\\" + to_utf8(character)
                            : fmt::format(fmt::runtime(character > 0xFF ? "\\U{:08X}" : "\\x{:02X}"),
                                          static_cast<uint32_t>(character)));
    }
    // A negated class stays one, since ignoring case comes before negating.
    std::string members = set.properties;
    for (const CharacterRange range : set.ranges) {
      const std::string listed = class_of({range});
      members += listed.substr(1, listed.size() - 2);
    }
    const std::string everything = class_of(complement_of({})).substr(1);
    emit(members.empty() ? (set.is_negated ? "[" : "[^") + everything : (set.is_negated ? "[^" : "[") + members + "]");
  }

  /// From after its `[`.
  Set read_class() {
    Set set{.is_negated = accept("^")};
    while (!accept("]")) {
      if (rest_.empty()) {
        fail("a class is not closed");
        break;
      }
      const Set first = read_member();
      set.ranges.insert(set.ranges.end(), first.ranges.begin(), first.ranges.end());
      set.properties += first.properties;
      if (rest_.size() < 2 || rest_[0] != '-' || rest_[1] == ']') continue;
      rest_.remove_prefix(1);
      const Set last = read_member();
      set.ranges.insert(set.ranges.end(), last.ranges.begin(), last.ranges.end());
      set.properties += last.properties;
      if (!first.is_one_character() || !last.is_one_character()) {
        set.ranges.push_back({'-', '-'});
      } else if (first.ranges[0] > last.ranges[0]) {
        fail("a range of a class is out of order");
      } else {
        set.ranges.push_back({first.ranges[0].first, last.ranges[0].first});
      }
    }
    set.ranges = merged(std::move(set.ranges));
    return set;
  }

  Set read_member() {
    const auto only = [](char32_t character) { return Set{{{character, character}}}; };
    if (!accept("\\")) return only(take_character(rest_));
    if (rest_.empty()) {
      fail("it ends in a backslash");
      return {};
    }
    const char letter = rest_[0];
    if (std::string_view("dDsSwW").find(letter) != std::string_view::npos) {
      rest_.remove_prefix(1);
      return {category_members(letter)};
    }
    if (has_flag('u') && to_lower(letter) == 'p' && rest_.find('}') != std::string_view::npos) {
      const std::string_view property = rest_.substr(0, rest_.find('}') + 1);
      rest_.remove_prefix(property.size());
      return {.properties = "\\" + std::string(property)};
    }
    if (letter == 'c' && rest_.size() > 1 && is_lower(to_lower(rest_[1]))) {
      const auto control = static_cast<char32_t>(to_lower(rest_[1]) - 'a' + 1);
      rest_.remove_prefix(2);
      return only(control);
    }
    const bool is_only_cs = letter == 'a' || letter == 'U' || (rest_.starts_with("u{") && !has_flag('u'));
    const std::optional<char32_t> escaped = is_only_cs ? std::nullopt : take_escape(rest_);
    return only(escaped ? std::min(*escaped, kAstralPlanes.last) : take_character(rest_));
  }

  std::string_view rest_;
  std::string_view flags_;
  JavaScriptPattern pattern_;
  std::vector<Group> open_groups_;
  size_t look_around_depth_ = 0;
  uint32_t group_count_ = 0;
  bool can_repeat_ = false;
};

}  // namespace

JavaScriptPattern read_javascript_pattern(std::string_view source, std::string_view flags) {
  return JavaScriptPatternReader(source, flags).read();
}

std::optional<CharacterRanges> units_matched_by(std::string_view source) {
  return JavaScriptPatternReader(source, "").read_lone_set();
}

}  // namespace earley::inline lexer
