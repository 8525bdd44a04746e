#include "engine/lexer/scanner/code_value.h"

#include <cstdlib>

#include "engine/lexer/scanner/program.h"

namespace earley::inline lexer {

namespace {

std::optional<int64_t> calculate(std::string_view mark, int64_t left, int64_t right) {
  if (mark == "+") return left + right;
  if (mark == "-") return left - right;
  if (mark == "*") return left * right;
  if (mark == "/" && right != 0) return left / right;
  if (mark == "%" && right != 0) return left % right;
  if (mark == "&") return left & right;
  if (mark == "|") return left | right;
  if (mark == "^") return left ^ right;
  if (mark == "<") return left < right;
  if (mark == ">") return left > right;
  if (mark == "<=") return left <= right;
  if (mark == ">=") return left >= right;
  return std::nullopt;
}

/// The numbers that tokens have in the generated code are not known, so nothing is worked out from them.
bool is_plain_number(const CodeValue& value) {
  return value.is_number() && std::abs(value.number) < ScannerProgram::kInvalidToken;
}

}  // namespace

std::optional<bool> CodeValue::truth() const {
  if (kind == Kind::Text) return !text.empty();
  return is_number() ? std::optional(number != 0) : std::nullopt;
}

CodeValue apply_unary(std::string_view mark, const CodeValue& value) {
  if (const std::optional<bool> truth = value.truth(); truth && mark == "!")
    return CodeValue::of(*truth ? 0 : 1, value.needs);
  return mark == "-" || mark == "+" ? apply_binary(mark, CodeValue::of(0), value) : CodeValue::unknown(value.needs);
}

CodeValue apply_binary(std::string_view mark, const CodeValue& left, const CodeValue& right) {
  using Kind = CodeValue::Kind;
  const uint64_t needs = left.needs | right.needs;
  if ((mark == "==" || mark == "!=") && left.kind == right.kind && (left.is_number() || left.kind == Kind::Text)) {
    return CodeValue::of((left.number == right.number && left.text == right.text) == (mark == "==") ? 1 : 0, needs);
  }
  if (left.kind == Kind::Match && mark == "+" && is_plain_number(right))
    return {Kind::Match, left.number + right.number, {}, needs};
  const std::optional<int64_t> result =
      is_plain_number(left) && is_plain_number(right) ? calculate(mark, left.number, right.number) : std::nullopt;
  return result && is_plain_number(CodeValue::of(*result)) ? CodeValue::of(*result, needs) : CodeValue::unknown(needs);
}

}  // namespace earley::inline lexer
