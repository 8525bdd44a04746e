// Takes rules apart into alternatives that carry their comments, and writes rules in the file's own manner.
#pragma once

#include "engine/edit/actions/offer.h"

namespace earley::editing {

/// An alternative as text.
struct Branch {
  std::string text;
  std::vector<std::string> comments_above;
  std::string comment_after;
};

using Branches = std::vector<Branch>;

struct NewRule {
  std::string name;
  Branches branches;
};

/// Whether the rule is written out in the main file, with no syntax error, parameter, weight or action: nothing that
/// would stop making sense if its alternatives changed or moved.
bool can_take_apart(const EditContext& context, RuleId rule);
/// The same, if its alternatives may also be mixed with new ones, which have no label.
bool can_rearrange(const EditContext& context, RuleId rule);
/// Whether nothing but white space stands beside its items.
bool has_only_items(const EditContext& context, const Alternative& alternative);

/// Whether its items may be put in or taken out. An action or a rewrite counts or names them, and a weight rests on
/// them.
bool can_change_items(const EditContext& context, const Alternative& alternative);
/// ANTLR's `label=item`, whose type changes with the item.
bool has_label_before(const EditContext& context, uint32_t item);

/// By index in Rule::alternatives, of a rule that can be taken apart.
Branches branches_of(const EditContext& context, RuleId rule);
/// Gives such a rule other alternatives, and puts `more` rules below it.
Edits rewrite_rule(const EditContext& context, RuleId rule, const Branches& branches,
                   std::span<const NewRule> more = {});
/// Below `anchor`, and laid out like it.
TextEdit add_rules(const EditContext& context, const WrittenRule& anchor, std::span<const NewRule> rules);
/// Whether nothing but other rules of this file refer to it.
bool can_be_removed(const EditContext& context, RuleId rule);
/// Removes a rule's definitions and its doc comment. Its other comments move to `heir`, which is the start of the rule
/// or the bar that takes over its text.
Edits remove_rule(const EditContext& context, RuleId rule, uint32_t heir);
/// `modifier` is one of TreeShaping's.
bool has_modifier(const EditContext& context, const WrittenRule& rule, std::string_view modifier);

/// `wanted`, with a number if the file or one of the `added` rules has taken it.
std::string fresh_name(const EditContext& context, const std::string& wanted, std::span<const NewRule> added = {});
/// From the rule's name and one more word.
std::string fresh_name(const EditContext& context, RuleId rule, std::string_view word,
                       std::span<const NewRule> added = {});
/// The text of `span` after edits that lie inside it.
std::string edited_text(const EditContext& context, Span span, Edits edits);
/// From the first to the last.
std::string text_of_items(const EditContext& context, std::span<const Expression> items);
std::string joined(std::span<const std::string> texts, std::string_view separator);

/// kNone unless the item is the name of a rule that is no token.
RuleId rule_named_by(const EditContext& context, const Expression& item);
/// The items that an optional stands for; for any other item, none.
std::span<const Expression> optional_items(const Expression& item);
inline bool is_name(const Expression& item, const std::string& name) {
  return item.kind == Expression::Kind::Name && item.text == name;
}

}  // namespace earley::editing
