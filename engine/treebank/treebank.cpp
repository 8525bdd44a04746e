#include "engine/treebank/treebank.h"

#include "engine/base/preorder.h"
#include "engine/text/characters.h"
#include "engine/text/display.h"

namespace earley::inline treebank {
namespace {

std::string without_function_tags(const std::string& label) {
  if (label.starts_with('-')) return label;
  return label.substr(0, label.find_first_of("-=", 1));
}

/// By node: whether it has a word that is no trace.
std::vector<bool> nodes_with_words(const BracketTree& tree) {
  std::vector<bool> has_word(tree.nodes.size());
  for (auto index = static_cast<uint32_t>(tree.nodes.size()); index-- > 0;) {
    const BracketNode& node = tree.nodes[index];
    has_word[index] = node.is_word || (has_word[index] && node.text != "-NONE-");
    if (has_word[index] && node.parent != kNone) has_word[node.parent] = true;
  }
  return has_word;
}

BracketTree cleaned_tree(const BracketTree& tree, FunctionTags tags) {
  const std::vector<bool> has_word = nodes_with_words(tree);
  uint32_t root = 0;
  while (tree.nodes[root].text.empty() && root + 1 < tree.nodes.size() && !tree.nodes[root + 1].is_word &&
         tree.nodes[root + 1].end == tree.nodes[root].end) {
    ++root;
  }
  BracketTree cleaned;
  cleaned.nodes.reserve(tree.nodes.size() - root);
  std::vector<uint32_t> copies(tree.nodes.size());
  for (uint32_t index = root; index < tree.nodes.size(); index = has_word[index] ? index + 1 : tree.nodes[index].end) {
    if (!has_word[index]) continue;
    const BracketNode& node = tree.nodes[index];
    copies[index] =
        cleaned.add(node.is_word || tags == FunctionTags::Keep ? node.text : without_function_tags(node.text),
                    node.is_word, index == root ? kNone : copies[node.parent], node.where);
  }
  set_subtree_ends(cleaned.nodes);
  return cleaned;
}

}  // namespace

Treebank read_treebank(std::string_view text, FileId id, FunctionTags tags) {
  const auto failure = [&](Span span, std::string message) {
    return Treebank{.error = Diagnostic{{id, span}, Severity::Error, "syntax", std::move(message)}};
  };
  if (const auto valid = static_cast<uint32_t>(valid_utf8_prefix(text)); valid < text.size()) {
    return failure({valid, valid + 1}, "This is not UTF-8.");
  }
  BracketTrees read = read_bracket_trees(text);
  if (read.error) return failure(read.error->span, as_sentence(read.error->message));
  Treebank treebank;
  for (BracketTree& tree : read.trees) {
    treebank.trees.push_back({cleaned_tree(tree, tags), {id, tree.nodes.front().where}});
    tree = {};
    const std::vector<BracketNode>& nodes = treebank.trees.back().tree.nodes;
    for (size_t index = 1; index < nodes.size(); ++index) {
      if (nodes[index].text.empty())
        return failure(nodes[index].where, "Only the outermost brackets may lack a label.");
    }
  }
  if (treebank.trees.empty()) return failure({}, "There is no tree here. A tree looks like (S (NP I) (VP slept)).");
  return treebank;
}

}  // namespace earley::inline treebank
