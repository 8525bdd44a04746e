#pragma once

#include "engine/edit/actions/rule_writer.h"

namespace earley::editing {

/// An item as text.
struct Part {
  /// With what stands before the item, such as its label.
  std::string text;
  /// Null for a part that an edit made up.
  const Expression* item = nullptr;
  /// Nothing stands before the item.
  bool is_bare = true;
  /// It is `x*`, made from the item `x+`.
  bool is_rest_of_repetition = false;

  bool operator==(const Part& other) const { return text == other.text; }
};

/// An alternative that can be cut and joined between its items.
struct Phrase {
  std::vector<Part> parts;
  /// What follows the last item, such as a label.
  std::string tail;
  /// Its comments, and its text for as long as it is unchanged.
  Branch written;
};

using Phrases = std::vector<Phrase>;

/// Of a rule that can be taken apart.
Phrases phrases_of(const EditContext& context, RuleId rule);
/// The choices that an item stands for: those of a group, or else the item itself.
Phrases choices_in(const EditContext& context, const Expression& item);
/// From the part at `first` on, with no comments.
Phrase rest_of(const Phrase& phrase, size_t first);
void take_comments(Phrase& heir, const Phrase& from);

std::string text_of(const EditContext& context, const Phrase& phrase);
Branches branches_of(const EditContext& context, const Phrases& phrases);
/// What stands for any one of the choices inside a sequence: `a b`, `(a | b)` or `a?`.
std::vector<Part> one_of(const EditContext& context, const Phrases& choices);
enum class Times : uint8_t { Any, AtLeastOne };
/// `(a | b)*` or `(a | b)+`.
Part repetition_of(const EditContext& context, const Phrases& choices, Times times = Times::Any);

}  // namespace earley::editing
