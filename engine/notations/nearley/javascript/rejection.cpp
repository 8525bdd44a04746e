#include "engine/notations/nearley/javascript/rejection.h"

#include <algorithm>

#include "engine/text/limits.h"

namespace earley::nearley {

bool Rejections::may_reject(Code postprocessor) {
  for (Code rest = postprocessor; !rest.empty();) {
    const CodeToken& token = program_.first(rest);
    const bool is_key = program_.at(rest, rest.begin + 1).is(":");
    if (const std::optional<FunctionCode> function = program_.function_at(rest)) {
      const bool is_called =
          program_.at(rest, function->body.end + 1).is("(") || program_.at(rest, function->body.end).is("(");
      if (may_reject_or_make(rest.part(rest.begin, function->body.end), is_called)) return true;
      rest.begin = function->body.end;
    } else if (token.kind == CodeToken::Kind::Name && !is_key) {
      if (may_reject_through(rest)) return true;
    } else {
      rest.begin += token.is(".") ? 2 : 1;
    }
  }
  return false;
}

/// Takes a name and its members off `code`.
bool Rejections::may_reject_through(Code& code) {
  const CodeToken& name = program_.first(code);
  const uint32_t begin = code.begin;
  Value value = constants_.of_name(name.text, code.module);
  for (++code.begin; program_.first(code).is("."); code.begin += 2)
    value = constants_.member_of(value, program_.at(code, code.begin + 1).text);
  if (value.kind == Value::Kind::Function) return may_reject_or_make(value.code, program_.first(code).is("("));
  if (value.kind != Value::Kind::Unknown) return false;

  // The usual value that we cannot work out is what a function makes: `const first = nth(0)`.
  const std::map<std::string_view, Binding>& names = program_.module(code.module).names;
  const auto binding = names.find(name.text);
  if (binding == names.end())
    return !name.is_any_of(
        {"id", "nuller", "joiner", "String", "Number", "Boolean", "parseInt", "parseFloat", "as", "any"});
  const Code bound = binding->second.code;
  if (binding->second.is_import || code.begin > begin + 1 || !program_.at(bound, bound.begin + 1).is("(")) return true;
  const auto [known, is_new] = known_.try_emplace({bound.begin, false}, true);
  if (!is_new || depth_ == kMaxNesting) return known->second;
  ++depth_;
  known->second = program_.first(bound).is("require") || may_reject(bound);
  --depth_;
  return known->second;
}

bool Rejections::may_reject_or_make(Code function, bool is_called) {
  const auto [known, is_new] = known_.try_emplace({function.begin, is_called});
  if (!is_new) return known->second;
  const FunctionCode outer = *program_.function_at(function);
  if (!is_called) return known->second = uses_third_argument(outer);
  bool makes_one = false;
  for (Code rest = outer.body; !rest.empty() && !known->second; ++rest.begin) {
    const std::optional<FunctionCode> inner = program_.function_at(rest);
    if (!inner) continue;
    makes_one = true;
    known->second = uses_third_argument(*inner);
    rest.begin = inner->body.end - 1;
  }
  return known->second = known->second || !makes_one;
}

bool Rejections::uses_third_argument(const FunctionCode& function) const {
  constexpr size_t kReject = 2;
  for (size_t index = 0; index < std::min(function.parameters.size(), kReject + 1); ++index) {
    const CodeToken& name = program_.first(function.parameters[index]);
    if (name.is("...") || (index == kReject && program_.mentions(function.body, name.text))) return true;
  }
  // `reject` is also `nearley.Parser.fail`.
  for (uint32_t index = function.body.begin; index < function.body.end; ++index) {
    const CodeToken& word = program_.at(function.body, index);
    if (word.is("arguments") || (word.is("Parser") && program_.at(function.body, index + 2).is("fail"))) return true;
  }
  return false;
}

}  // namespace earley::nearley
