#include "engine/treebank/treebank.h"

#include <utility>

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

uint32_t outer_brackets_of(const BracketTree& tree) {
  uint32_t root = 0;
  while (tree.nodes[root].text.empty() && root + 1 < tree.nodes.size() && !tree.nodes[root + 1].is_word &&
         tree.nodes[root + 1].end == tree.nodes[root].end) {
    ++root;
  }
  return root;
}

BracketTree cleaned_tree(const BracketTree& tree, FunctionTags tags) {
  const std::vector<bool> has_word = nodes_with_words(tree);
  const uint32_t root = outer_brackets_of(tree);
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

/// By line, the index of its tree or kNone. Empty unless each tree has a line to itself.
std::vector<uint32_t> trees_by_line(const SourceFile& file, const Treebank& treebank) {
  std::vector<uint32_t> by_line(file.line_count() - (file.line(file.line_count() - 1).empty() ? 1 : 0), kNone);
  for (uint32_t index = 0; index < treebank.trees.size(); ++index) {
    const TreebankTree& tree = treebank.trees[index];
    const uint32_t line = file.line_of(tree.where.span.begin);
    if (line != file.line_of(tree.last_offset) || std::exchange(by_line[line], index) != kNone) return {};
  }
  return by_line;
}

void add_blank_lines(const SourceFile& file, std::span<const uint32_t> by_line, Treebank& treebank) {
  std::vector<TreebankTree> trees;
  const FileId id = treebank.trees.front().where.file;
  for (uint32_t line = 0; line < by_line.size(); ++line) {
    trees.push_back(by_line[line] == kNone ? TreebankTree{.where = {id, file.line(line)}}
                                           : std::move(treebank.trees[by_line[line]]));
  }
  treebank.trees = std::move(trees);
}

}  // namespace

void pair_by_lines(const SourceFile& gold_file, Treebank& gold, const SourceFile& test_file, Treebank& test) {
  const std::vector<uint32_t> gold_lines = trees_by_line(gold_file, gold);
  const std::vector<uint32_t> test_lines = trees_by_line(test_file, test);
  const bool have_same_lines = !test_lines.empty() && gold_lines.size() == test_lines.size();
  if (have_same_lines) add_blank_lines(gold_file, gold_lines, gold);
  if (test_lines.size() == gold.trees.size()) add_blank_lines(test_file, test_lines, test);
}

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
    treebank.trees.push_back({cleaned_tree(tree, tags),
                              {id, tree.nodes.front().where},
                              tree.nodes.back().where.begin,
                              outer_brackets_of(tree)});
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
