#pragma once

#include <optional>
#include <unordered_map>

#include "engine/syntax/syntax.h"

namespace earley::inline workbench {

/// Writes tokens as regexes, for a notation that has no token rules. It refers to the syntax.
class TokenRegexes {
 public:
  explicit TokenRegexes(const Syntax& syntax);

  /// Nothing for what is only declared, is recursive or very long, or has a part that no regex can say.
  std::optional<std::string> of(const Rule& token);
  std::optional<std::string> of(const Expression& expression);

 private:
  std::string rule_regex(const Rule& rule);
  std::string regex(const Expression& expression);
  std::string sequence_regex(const std::vector<Expression>& items);
  std::string give_up();
  std::optional<std::string> finished(std::string regex);

  std::unordered_map<std::string_view, const Rule*> rules_;
  /// The expressions written so far for one token, which bounds the recursion too.
  size_t parts_ = 0;
};

}  // namespace earley::inline workbench
