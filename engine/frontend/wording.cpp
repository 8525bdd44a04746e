#include "engine/frontend/wording.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/lexer/character_atoms.h"
#include "engine/text/display.h"

namespace earley::inline frontend {
namespace {

constexpr size_t kLongestSpelling = 60;
/// Longer counts are rounded.
constexpr size_t kMostCountDigits = 12;
constexpr size_t kMostExpectedShown = 10;

/// The comments and actions inside `where`, in order.
std::vector<Span> asides_in(const Syntax& syntax, Location where) {
  std::vector<Span> asides;
  const auto is_inside = [&](Location inner) { return inner.file == where.file && where.span.contains(inner.span); };
  auto comment = std::ranges::lower_bound(syntax.comments, where, {}, &Comment::where);
  for (; comment != syntax.comments.end() && is_inside(comment->where); ++comment) {
    asides.push_back(comment->where.span);
  }
  for (auto code = std::ranges::lower_bound(syntax.code, Location{where.file, {where.span.begin, where.span.begin}});
       code != syntax.code.end() && code->file == where.file && code->span.begin < where.span.end; ++code) {
    if (is_inside(*code)) asides.push_back(code->span);
  }
  std::ranges::sort(asides);
  return asides;
}

const Alternative* alternative_of(const Syntax& syntax, const Grammar& grammar, ProductionId id) {
  const Production& production = grammar.production(id);
  const RuleId rule = grammar.symbol(grammar.symbol(production.lhs).owner).rule;
  return rule == kNone || production.alternative == kNone ? nullptr
                                                          : &syntax.rules[rule].alternatives[production.alternative];
}

std::string with_thousands(std::string digits) {
  for (size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  return digits;
}

}  // namespace

std::string spelling_at(const Syntax& syntax, Location where) {
  const std::string_view text = syntax.files[where.file]->text();
  std::string line;
  Span rest = where.span;
  for (const Span aside : asides_in(syntax, where)) {
    if (aside.begin > rest.begin) line += Span{rest.begin, aside.begin}.in(text);
    rest.begin = std::max(rest.begin, aside.end);
    const bool is_predicate = rest.in(text).starts_with('?') && text[aside.begin] == '{';
    if (is_predicate) line += "{…}";
  }
  return excerpt(with_single_blanks(line += rest.in(text)), kLongestSpelling);
}

Location alternative_location(const Syntax& syntax, const Grammar& grammar, ProductionId production) {
  const Alternative* alternative = alternative_of(syntax, grammar, production);
  return alternative == nullptr ? grammar.production(production).where : alternative->where;
}

std::string alternative_spelling(const Syntax& syntax, const Grammar& grammar, ProductionId production) {
  const std::string spelling = spelling_at(syntax, alternative_location(syntax, grammar, production));
  return spelling.empty() ? "ε" : spelling;
}

std::string describe_alternative(const Syntax& syntax, const Grammar& grammar, ProductionId production) {
  return excerpt(grammar.symbol(grammar.production(production).lhs).name) + " → " +
         alternative_spelling(syntax, grammar, production);
}

std::string describe_terminal(const Grammar& grammar, SymbolId terminal) {
  if (terminal == kEndOfInput) return "the end of the text";
  const std::string& name = grammar.symbol(terminal).name;
  const bool is_delimited = name.size() > 2 && name.find_first_of("\"'/[") == 0;
  return is_delimited ? excerpt(name) : quoted_excerpt(name);
}

std::string describe_count(const Count& count) {
  const std::string& digits = count.text;
  if (count.is_infinite()) return "infinitely many parses";
  if (count.is_unknown()) return "too many parses to count";
  if (digits.size() <= kMostCountDigits) return with_thousands(digits) + (digits == "1" ? " parse" : " parses");
  const int tenths = (std::stoi(digits.substr(0, 3)) + 5) / 10;
  const bool carries = tenths == 100;
  return fmt::format("about {}.{}×10^{} parses", carries ? 1 : tenths / 10, tenths % 10,
                     digits.size() - (carries ? 0 : 1));
}

std::string describe_rejection(const Grammar& grammar, std::string_view text, const Rejection& rejection) {
  std::string description = printable(rejection.message);
  if (description.empty() && !rejection.span.empty()) {
    description = "unexpected " + quoted_excerpt(rejection.span.in(text));
  } else if (description.empty()) {
    description = text.find_first_not_of(" \t\r\n", rejection.span.begin) != std::string_view::npos
                      ? "the text cannot go on like this"
                      : "the text ends too soon";
  }
  std::vector<std::string> names;
  std::vector<CharacterRange> characters;
  for (const SymbolId terminal : rejection.expected) {
    // Atoms mean nothing to the author one by one, so they are told as one class.
    const Expression* const atom = grammar.terminals_are_characters ? grammar.symbol(terminal).expression : nullptr;
    const CharacterRanges members = atom == nullptr ? CharacterRanges() : characters_of(*atom);
    characters.insert(characters.end(), members.begin(), members.end());
    if (members.empty()) names.push_back(describe_terminal(grammar, terminal));
  }
  if (!characters.empty()) names.push_back(excerpt(describe_characters(merged(characters)), kLongestSpelling));
  if (!names.empty() && names.size() <= kMostExpectedShown && rejection.expected.front() == kEndOfInput) {
    std::rotate(names.begin(), names.begin() + 1, names.end());
  }
  if (!names.empty() && description.ends_with('.')) description.pop_back();
  return names.empty() ? description : description + "; expected " + listed(names, "or", kMostExpectedShown);
}

}  // namespace earley::inline frontend
