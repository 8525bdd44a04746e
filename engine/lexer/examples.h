#pragma once

#include <map>
#include <random>
#include <unordered_map>

#include "engine/syntax/syntax.h"
#include "engine/text/regex.h"

namespace earley::inline lexer {

/// Makes up short texts from the definitions of tokens. It ignores look-around and other tokens' claims, so each text
/// is only a candidate.
class ExampleMaker {
 public:
  /// Refers to `syntax`.
  explicit ExampleMaker(const Syntax& syntax);

  /// All different, and the plainest first: `a`, `b`, `c`, or `1`, `2`, `3`.
  std::vector<std::string> examples_of(const Expression& expression);

 private:
  /// Nothing where a definition is too deep or too long, or matches no text.
  using Text = std::optional<std::string>;
  /// A set's characters, in groups such as the digits, the plainest group first.
  using Members = std::vector<std::vector<std::string>>;

  bool is_plain() const;
  Text make(const Expression& expression);
  Text make_sequence(const std::vector<Expression>& items);
  Text make_repeat(const Expression& repeat);
  Text make_rule(const std::string& name);
  Text make_character(const Expression& set);
  Text choose(std::vector<Text> options);

  const Members& members_of(const Expression& set);
  bool contains(const Expression& set, const std::string& character, size_t depth);

  std::unordered_map<std::string_view, const Rule*> rule_named_;
  /// ANTLR's `-> type(X)` makes an alternative a way to spell X.
  std::multimap<std::string_view, const Alternative*> retyped_to_;
  std::map<const Expression*, Expression> shapes_;
  std::map<const Expression*, Members> members_;
  std::map<const Expression*, Regex> classes_;
  RegexMatcher matcher_;

  uint32_t variant_ = 0;
  std::minstd_rand random_;
  size_t depth_ = 0;
  size_t steps_ = 0;
  std::map<std::string_view, Text> made_rules_;
};

}  // namespace earley::inline lexer
