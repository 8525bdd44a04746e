#include "engine/notations/registry.h"

#include <algorithm>
#include <array>

#include "engine/notations/abnf/front_end.h"
#include "engine/notations/antlr/front_end.h"
#include "engine/notations/bnf/front_end.h"
#include "engine/notations/jison/front_end.h"
#include "engine/notations/lark/front_end.h"
#include "engine/notations/nearley/front_end.h"
#include "engine/notations/yacc/front_end.h"
#include "engine/text/display.h"

namespace earley::inline notations {
namespace {

constexpr std::array kFrontEnds{
    &antlr::kFrontEnd,   &yacc::kFrontEnd, &jison::kFrontEnd, &lark::kFrontEnd,
    &nearley::kFrontEnd, &abnf::kFrontEnd, &bnf::kFrontEnd,
};

std::vector<std::string> of_each_notation(std::string_view Notation::*field) {
  std::vector<std::string> values;
  for (const FrontEnd* each : kFrontEnds) values.emplace_back(each->notation.*field);
  return values;
}

}  // namespace

std::span<const FrontEnd* const> front_ends() { return kFrontEnds; }

const FrontEnd* front_end_of(const Notation& notation) {
  const auto found = std::ranges::find(kFrontEnds, &notation, [](const FrontEnd* each) { return &each->notation; });
  return found == kFrontEnds.end() ? nullptr : *found;
}

const Notation* notation_named(std::string_view name) {
  for (const FrontEnd* each : kFrontEnds) {
    if (each->notation.name == name) return &each->notation;
  }
  return name == kOtherNotation.name ? &kOtherNotation : name == kNoNotation.name ? &kNoNotation : nullptr;
}

std::vector<std::string> notation_names() { return of_each_notation(&Notation::name); }

std::string listed_notations(std::string_view conjunction) {
  return listed(of_each_notation(&Notation::title), conjunction, kFrontEnds.size());
}

std::optional<LexerKind> lexer_named(std::string_view name) {
  for (const FrontEnd* each : kFrontEnds) {
    if (const std::optional<LexerKind> found = each->notation.lexer_named(name)) return found;
  }
  return std::nullopt;
}

std::vector<std::string_view> grammar_extensions() {
  std::vector<std::string_view> all{".g"};
  for (const FrontEnd* each : kFrontEnds) {
    all.insert(all.end(), each->notation.extensions.begin(), each->notation.extensions.end());
  }
  return all;
}

}  // namespace earley::inline notations
