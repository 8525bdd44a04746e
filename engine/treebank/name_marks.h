// What `induce` adds to a treebank's labels, and `parse` takes off again. `NP^S` is an NP whose parent is an S, and
// `NP^S~DT` is the rest of one after its DT.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "engine/analysis/language.h"
#include "engine/earley/tree.h"
#include "engine/treebank/treebank.h"

namespace earley::inline treebank {

struct NameMarks {
  /// What follows it is the parent's label. Either may be empty, and then marks nothing.
  std::string parent;
  /// A rule with this in its name is only a part of a phrase.
  std::string part;

  /// Two characters that no label of the trees has.
  static NameMarks unused_in(std::span<const TreebankTree> trees);
  /// As the `@treebank` tag gives them, if there is one.
  static std::optional<NameMarks> of(const Language& language);
  /// That tag.
  std::string tag() const;

  bool is_part(std::string_view name) const { return !part.empty() && name.find(part) != std::string_view::npos; }
  std::string_view label_of(std::string_view name) const {
    return parent.empty() ? name : name.substr(0, name.find(parent, 1));
  }

  /// With each part's children in its place.
  Tree without_parts(const Grammar& grammar, const Tree& tree) const;
  /// As the treebank would have it.
  BracketTree treebank_tree(const Grammar& grammar, const Tree& tree, std::string_view text) const;
};

}  // namespace earley::inline treebank
