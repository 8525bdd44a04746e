#include "engine/lexer/examples.h"

#include <algorithm>
#include <array>

#include "engine/lexer/pattern.h"
#include "engine/text/characters.h"

namespace earley::inline lexer {
namespace {

// Variants 0 to 2 are as short as can be. 3 to 5 also fill each `*` once, and the rest are random.
constexpr uint32_t kShortestVariants = 3;
constexpr uint32_t kPlainVariants = 6;
constexpr uint32_t kVariants = 16;

constexpr size_t kLongestExample = 1000;
constexpr size_t kDeepestExample = 400;
constexpr size_t kExampleSteps = 20'000;

constexpr std::array<std::string_view, 7> kCharacterGroups{"abcxyzdefghijklmnopqrstuvw",
                                                           "1234567890",
                                                           "ABCXYZDEFGHIJKLMNOPQRSTUVW",
                                                           " ",
                                                           "_+-*/=<>.,:;!?@#$%&^~|()[]{}\"'`\\",
                                                           "\n",
                                                           "\t\r"};

size_t oddness_of(std::string_view text) {
  size_t oddness = 0;
  for (const char c : text)
    oddness += is_lower(c) ? 4 : is_digit(c) ? 5 : is_upper(c) || c == ' ' ? 6 : c == '\r' ? 9 : 7;
  return oddness;
}

/// For a set with no printable ASCII member: some letters, the characters that it names, and one of each Unicode block.
std::u32string unusual_candidates(const Expression& set) {
  std::u32string candidates = U"éàüÉλЖאع中あ가٣²€→«\u0301\u00A0\u2028\u200D😀";
  for (std::string_view rest = set.text; !rest.empty();) {
    const bool is_code = rest.starts_with("\\x{");
    if (is_code) rest.remove_prefix(3);
    const char32_t named = is_code ? take_digits(rest, 16, 1, 6).value_or(0) : take_character(rest);
    if (is_code || named >= 0x80) candidates += {named, named + 1};
  }
  for (char32_t control = 0; control < ' '; ++control) candidates += control;
  if (set.text.find("\\p") != std::string::npos) {
    for (char32_t character = 0x7F; character < 0x20000; character += character < 0x3000 ? 3 : 61)
      candidates += character;
  }
  return candidates;
}

bool is_empty_string_literal(const std::string& text) { return text.ends_with("\"\"") || text.ends_with("''"); }

}  // namespace

ExampleMaker::ExampleMaker(const Syntax& syntax) {
  for (const Rule& rule : syntax.rules) {
    rule_named_.emplace(rule.name, &rule);
    for (const Alternative& alternative : rule.alternatives) {
      for (const LexerCommand& command : alternative.commands) {
        if (command.kind == LexerCommand::Kind::SetType) retyped_to_.emplace(command.argument, &alternative);
      }
    }
  }
}

std::vector<std::string> ExampleMaker::examples_of(const Expression& expression) {
  std::vector<std::string> examples;
  for (variant_ = 0; variant_ < kVariants; ++variant_) {
    random_.seed(variant_ * 7919 + 1);
    random_.discard(2);
    steps_ = 0;
    made_rules_.clear();
    const Text text = make(expression);
    if (text && !text->empty() && std::ranges::count(examples, *text) == 0) examples.push_back(*text);
  }
  std::ranges::stable_sort(examples, {}, is_empty_string_literal);
  return examples;
}

bool ExampleMaker::is_plain() const { return variant_ < kPlainVariants; }

ExampleMaker::Text ExampleMaker::make(const Expression& expression) {
  if (depth_ >= kDeepestExample || ++steps_ > kExampleSteps) return std::nullopt;
  ++depth_;
  Text text = "";
  std::vector<Text> options;
  switch (expression.kind) {
    case Expression::Kind::Sequence: text = make_sequence(expression.children); break;
    case Expression::Kind::Choice:
      for (const Expression& child : expression.children) options.push_back(make(child));
      text = choose(std::move(options));
      break;
    case Expression::Kind::Repeat: text = make_repeat(expression); break;
    case Expression::Kind::Name: text = make_rule(expression.text); break;
    case Expression::Kind::Literal: text = expression.text; break;
    case Expression::Kind::Regex:
      if (!shapes_.contains(&expression)) shapes_[&expression] = read_pattern(expression.text, expression.flags).shape;
      text = make(shapes_[&expression]);
      break;
    case Expression::Kind::CharacterSet:
    case Expression::Kind::Any:
    case Expression::Kind::Not: text = make_character(expression); break;
    case Expression::Kind::Difference: text = make(expression.children[0]); break;
    case Expression::Kind::EndOfInput:
    case Expression::Kind::Predicate: break;
  }
  --depth_;
  return text;
}

ExampleMaker::Text ExampleMaker::make_sequence(const std::vector<Expression>& items) {
  std::string text;
  for (const Expression& item : items) {
    const Text part = make(item);
    if (!part || text.size() > kLongestExample) return std::nullopt;
    text += *part;
  }
  return text;
}

ExampleMaker::Text ExampleMaker::make_repeat(const Expression& repeat) {
  uint64_t count = repeat.least;
  if (!is_plain()) {
    count = std::min<uint64_t>(count + random_() % 3, repeat.most);
  } else if (count == 0 && repeat.most == kUnbounded && variant_ >= kShortestVariants) {
    const Text filling = make(repeat.children[0]);
    return filling && std::ranges::all_of(*filling, is_name_part) ? filling : "";
  }
  std::string text;
  for (uint64_t copy = 0; copy < count; ++copy) {
    const Text part = make(repeat.children[0]);
    if (!part || text.size() > kLongestExample) return copy < repeat.least ? Text() : text;
    text += *part;
  }
  return text;
}

ExampleMaker::Text ExampleMaker::make_rule(const std::string& name) {
  const auto rule = rule_named_.find(name);
  if (rule == rule_named_.end()) return name;
  // While a rule is being made its entry is nothing, so that recursion takes another alternative.
  const auto [entry, is_new] = made_rules_.try_emplace(rule->first);
  if (!is_new) return entry->second;
  std::vector<Text> options;
  for (const Alternative& alternative : rule->second->alternatives) options.push_back(make_sequence(alternative.items));
  for (auto [retyped, end] = retyped_to_.equal_range(name); depth_ == 1 && retyped != end; ++retyped) {
    options.push_back(make_sequence(retyped->second->items));
  }
  return entry->second = choose(std::move(options));
}

ExampleMaker::Text ExampleMaker::choose(std::vector<Text> options) {
  std::erase(options, std::nullopt);
  if (options.empty()) return std::nullopt;
  if (!is_plain()) return options[random_() % options.size()];
  return *std::ranges::min_element(options, {}, [](const Text& text) { return oddness_of(*text); });
}

ExampleMaker::Text ExampleMaker::make_character(const Expression& set) {
  const Members& groups = members_of(set);
  if (groups.empty()) return std::nullopt;
  if (is_plain()) return groups[0][variant_ % kShortestVariants % groups[0].size()];
  const auto& group = groups[random_() % 4 == 0 ? random_() % std::min<size_t>(groups.size(), 3) : 0];
  return group[random_() % group.size()];
}

const ExampleMaker::Members& ExampleMaker::members_of(const Expression& set) {
  const auto [entry, is_new] = members_.try_emplace(&set);
  Members& groups = entry->second;
  if (!is_new) return groups;
  const auto add_if_member = [&](char32_t character) {
    if (is_scalar_value(character) && contains(set, to_utf8(character), 0)) groups.back().push_back(to_utf8(character));
  };
  for (const std::string_view characters : kCharacterGroups) {
    groups.emplace_back();
    std::ranges::for_each(characters, add_if_member);
    if (groups.back().empty()) groups.pop_back();
  }
  if (!groups.empty()) return groups;
  groups.emplace_back();
  for (const char32_t character : unusual_candidates(set)) {
    if (groups[0].size() < kShortestVariants) add_if_member(character);
  }
  if (groups[0].empty()) groups.clear();
  return groups;
}

bool ExampleMaker::contains(const Expression& set, const std::string& character, size_t depth) {
  const auto any_of = [&](const std::vector<Expression>& sets) {
    return std::ranges::any_of(sets, [&](const Expression& inner) { return contains(inner, character, depth + 1); });
  };
  switch (set.kind) {
    case Expression::Kind::Any: return true;
    case Expression::Kind::Not: return !any_of(set.children);
    case Expression::Kind::Literal: return set.text == character;
    case Expression::Kind::CharacterSet:
      return matcher_.match(classes_.try_emplace(&set, set.text).first->second, character) != kNone;
    case Expression::Kind::Name: {
      const auto rule = rule_named_.find(set.text);
      return rule != rule_named_.end() && depth < kDeepestExample && ++steps_ < kExampleSteps &&
             std::ranges::any_of(rule->second->alternatives, [&](const Alternative& way) { return any_of(way.items); });
    }
    default: return any_of(set.children);
  }
}

}  // namespace earley::inline lexer
