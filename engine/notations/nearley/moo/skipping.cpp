#include "engine/notations/nearley/moo/skipping.h"

#include <algorithm>

namespace earley::nearley {

namespace {

/// Whether the code does nothing but take tokens, look at their types, and return one. The texts in it, and in the
/// lists that it names, are then the types that it passes over.
bool read_skipping_loop(Code code, Constants& constants, std::vector<Value>& types) {
  const Program& program = constants.program();
  bool loops = false;
  for (uint32_t index = code.begin; index < code.end; ++index) {
    const CodeToken& token = program.at(code, index);
    const CodeToken& before = program.at(code, index - 1);
    const CodeToken& after = program.at(code, index + 1);
    if (token.is("console") && program.at(code, index + 3).is("(")) {
      index = program.at(code, index + 3).last;
    } else if (token.kind == CodeToken::Kind::Text) {
      types.push_back(constants.of(code.part(index, index + 1)));
    } else if (before.is_any_of({".", "?."})) {
      if (!token.is_any_of({"type", "next", "call", "apply", "bind", "includes", "has", "indexOf"}) || after.is("="))
        return false;
      loops |= token.is("next") && after.is("(");
    } else if (token.kind == CodeToken::Kind::Name) {
      const Value value = constants.of_name(token.text, code.module);
      if (value.kind == Value::Kind::Function || token.is_any_of({"throw", "new", "in"})) return false;
      const bool is_searched = after.is(".") && program.at(code, index + 2).is_any_of({"includes", "has", "indexOf"});
      if (is_searched && value.kind != Value::Kind::List) return false;
      if (value.kind == Value::Kind::List) types.insert(types.end(), value.items().begin(), value.items().end());
      if (value.kind == Value::Kind::Text) types.push_back(value);
      loops |= token.is_any_of({"while", "for"});
    } else if (token.kind == CodeToken::Kind::Regex || token.is_any_of({"++", "--", "+=", "-=", "+", "..."}) ||
               (token.is("{") && before.is_any_of({"return", "=", "("})) ||
               (token.is("[") && before.kind == CodeToken::Kind::Name)) {
      return false;
    }
  }
  return loops && std::ranges::count(types, Value::Kind::Text, &Value::kind) == std::ssize(types);
}

}  // namespace

Skipping skipping_of(const Value& lexer, Constants& constants) {
  const Program& program = constants.program();
  Skipping skipping;
  for (uint32_t module = 0; module < program.module_count(); ++module) {
    for (const auto& [name, change] : program.module(module).changes) {
      const bool is_harmless = change.member == "has" || change.member == "formatError";
      const bool is_definition = change.value.begin == change.subject.end + 1;
      if (is_harmless || is_definition || constants.of_name(name, module).shared_items != lexer.shared_items) continue;
      if (change.member != "next" ||
          !read_skipping_loop(program.first_expression(change.value), constants, skipping.types))
        return {.code = program.where(change.subject)};
    }
  }
  return skipping;
}

}  // namespace earley::nearley
