#include "engine/treebank/name_marks.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "engine/base/preorder.h"
#include "engine/frontend/tree_words.h"
#include "engine/text/characters.h"

namespace earley::inline treebank {

NameMarks NameMarks::unused_in(std::span<const TreebankTree> trees) {
  std::set<char32_t> used;
  for (const TreebankTree& entry : trees) {
    for (const BracketNode& node : entry.tree.nodes) {
      for (std::string_view rest = node.text; !node.is_word && !rest.empty();) used.insert(take_character(rest));
    }
  }
  const auto take = [&](char32_t wanted, char32_t otherwise) {
    while (!used.insert(wanted).second) wanted = otherwise++;
    return to_utf8(wanted);
  };
  return {take('^', U'↑'), take('~', U'≈')};
}

std::optional<NameMarks> NameMarks::of(const Language& language) {
  const auto tag = std::ranges::find(language.tags().all, Tag::Kind::Treebank, &Tag::kind);
  if (tag == language.tags().all.end()) return std::nullopt;
  const std::string_view text = language.file().text();
  NameMarks marks;
  for (const TagOption& option : tag->options) {
    if (option.name.in(text) == "parent") marks.parent = option.value.in(text);
    if (option.name.in(text) == "part") marks.part = option.value.in(text);
  }
  return marks;
}

std::string NameMarks::tag() const { return fmt::format(R"(@treebank(parent="{}", part="{}"))", parent, part); }

Tree NameMarks::without_parts(const Grammar& grammar, const Tree& tree) const {
  Tree result{.abridged = tree.abridged};
  // By node: the nearest kept node at or above it.
  std::vector<uint32_t> kept_as;
  for (TreeNode node : tree.nodes) {
    if (node.parent != kNone) node.parent = kept_as[node.parent];
    const bool is_kept = node.parent == kNone || node.is_token() || !is_part(grammar.symbol(node.symbol).name);
    kept_as.push_back(is_kept ? static_cast<uint32_t>(result.nodes.size()) : node.parent);
    if (is_kept) result.nodes.push_back(node);
  }
  set_subtree_ends(result.nodes);
  return result;
}

BracketTree NameMarks::treebank_tree(const Grammar& grammar, const Tree& tree, std::string_view text) const {
  BracketTree brackets = bracket_tree_of(grammar, without_parts(grammar, tree), words_in(text));
  for (BracketNode& node : brackets.nodes) {
    if (!node.is_word) node.text.resize(label_of(node.text).size());
  }
  return brackets;
}

}  // namespace earley::inline treebank
