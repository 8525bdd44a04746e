#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/edit/actions/offer.h"

namespace earley::editing {

// From the flat grammar back to the text, and small edits inside an alternative. They leave its label, its actions and
// its layout alone.

/// Whether the symbol is, or stands in, a rule that is all in the main file and has no parameter and no weight.
bool is_editable(const EditContext& context, SymbolId symbol);

/// Whether the rule is editable, and has no target code but inside its alternatives, which can take theirs along.
bool has_only_actions_of_alternatives(const EditContext& context, RuleId rule);

/// What the symbol after the dot is written as, or null.
const Expression* expression_at(const Language& language, ItemId item);

/// The item and its twin, if it has one: the body of `x+` stands in two productions.
std::vector<ItemId> item_and_twins(const EditContext& context, ItemId item);

/// Of an item, with its `label=`.
Span with_label(const EditContext& context, Span item);

/// `?`, `*` or `+`, greedy, in any spelling.
bool is_plain_repeat(const Expression& item);

/// How often a repeat's operand stands.
struct Bounds {
  bool may_be_absent = false;
  bool may_recur = false;

  static Bounds of(const Expression& repeat) { return {repeat.least == 0, repeat.most > 1}; }
};

/// The text of a plain repeat with other bounds.
std::string with_bounds(const EditContext& context, const Expression& repeat, Bounds bounds);

/// Any text, as one item with those bounds.
std::string group_with_bounds(const EditContext& context, std::string text, Bounds bounds);

/// Takes an item, with its label, out of a sequence that has more.
TextEdit remove_item(const EditContext& context, const Expression& item);

/// Removes productions of one rule or group, with their bars. The comments around them stay. Empty if that cannot be
/// done, or if none would be left.
Edits remove_choices(const EditContext& context, std::span<const ProductionId> choices);

/// Makes one removal of those that overlap.
Edits with_removals_merged(Edits edits);

/// The part as a title shows it.
std::string quoted_part(const EditContext& context, Span span);

/// An offer's edits remove these spans. This adds the rules that only they use, and tells of those and of any action in
/// the title and the promise.
void finish_removal(const EditContext& context, std::vector<Span> removed, Edits edits, Offer& offer);

}  // namespace earley::editing
