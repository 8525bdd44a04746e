// The operator alternatives of a rule, in the order of precedence that most languages give their signs.
#pragma once

#include "engine/edit/actions/offer.h"

namespace earley::editing {

enum class Fixity : uint8_t { Infix, Prefix, Postfix };

struct Operator {
  /// Into Rule::alternatives.
  uint32_t alternative = 0;
  /// That alternative; or, if it only names a rule such as `add: expr "+" expr`, that rule's.
  const Alternative* form = nullptr;
};

/// Operators that bind equally tightly.
struct OperatorLevel {
  Fixity fixity = Fixity::Infix;
  /// For the name of its rule: "sum".
  std::string word;
  /// As `usual_rank` gives it.
  uint32_t rank = kNone;
  std::vector<Operator> operators;
};

/// Loosest first: the infix operators that we know, the others as they are written, the prefix and the postfix ones.
std::vector<OperatorLevel> operator_levels(const EditContext& context, RuleId rule);

/// An operator alternative's items without its outer operands.
std::span<const Expression> signs_of(const Alternative& alternative, Fixity fixity);

/// Higher binds tighter; kNone for a sign that we don't know.
uint32_t usual_rank(const EditContext& context, const Expression& sign);

}  // namespace earley::editing
