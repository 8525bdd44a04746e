#include "engine/edit/actions/sample_updates.h"

#include <algorithm>
#include <map>
#include <set>

#include "engine/edit/actions/tag_writer.h"
#include "engine/frontend/tree_words.h"
#include "engine/text/characters.h"

namespace earley::editing {

namespace {

constexpr uint64_t kTreesTriedForTag = 32;

/// The runs of two words or more that a constituent holds. As in `@tree`, blanks and `ε` are no words.
std::set<Span> word_groups(const BracketTree& tree, std::span<const std::string> without) {
  std::vector<uint32_t> words_before{0};
  for (const BracketNode& node : tree.nodes) {
    const bool counts = node.is_word && node.text != "ε" && !std::ranges::all_of(node.text, is_space);
    words_before.push_back(words_before.back() + (counts ? 1 : 0));
  }
  std::set<Span> groups;
  for (size_t index = 0; index < tree.nodes.size(); ++index) {
    const BracketNode& node = tree.nodes[index];
    const Span words{words_before[index], words_before[node.end]};
    if (words.size() > 1 && std::ranges::count(without, without_angle_brackets(node.text)) == 0) groups.insert(words);
  }
  return groups;
}

bool has_mismatch(const SampleResult& result) {
  return std::ranges::count(result.diagnostics, "tree-mismatch", &Diagnostic::code) > 0;
}

std::optional<TextEdit> tree_update(const Language& after, const SampleResult& result,
                                    std::span<const std::string> reshaped) {
  const ExpectedTree& expected = *result.sample->tree;
  const std::set<Span> groups = word_groups(expected.tree, reshaped);
  const Trees trees(result.parse.forest);
  for (uint64_t index = 0; index < std::min(result.count.clamped, kTreesTriedForTag); ++index) {
    const BracketTree tree = bracket_tree_of(after.grammar(), trees.at(index), words_in(result.text));
    if (std::ranges::includes(word_groups(tree, {}), groups))
      return TextEdit::replace(expected.tag.whole, "@tree " + write_bracket_tree(tree));
  }
  return std::nullopt;
}

}  // namespace

std::vector<SampleChange> pair_samples(const Language& before, std::span<const SampleResult> old_results,
                                       const Language& after, std::span<const SampleResult> new_results) {
  using Key = std::pair<std::string_view, std::string_view>;
  const auto key_of = [](const Language& language, const SampleResult& result) {
    return Key(result.text, result.rule == kNone ? std::string_view() : language.grammar().symbol(result.rule).name);
  };
  std::multimap<Key, const SampleResult*> unpaired;
  for (const SampleResult& result : new_results) unpaired.emplace(key_of(after, result), &result);
  std::vector<SampleChange> changes;
  for (const SampleResult& result : old_results) {
    const auto [first, end] = unpaired.equal_range(key_of(before, result));
    changes.push_back({&result, first == end ? nullptr : unpaired.extract(first).mapped()});
  }
  return changes;
}

Edits sample_updates(const Language& after, std::span<const SampleChange> changes,
                     std::span<const std::string> reshaped) {
  Edits edits;
  // A tag with `file=` has a result for each file.
  std::map<const Sample*, std::set<std::string>> counts;
  for (const auto& [was, is] : changes) {
    if (is == nullptr || !is->parse.accepted() || !is->obstacle.empty()) continue;
    if (was->sample->parses == was->count.text) counts[is->sample].insert(is->count.text);
    if (!is->sample->tree || is->file || has_mismatch(*was) || !has_mismatch(*is)) continue;
    if (std::optional<TextEdit> update = tree_update(after, *is, reshaped)) edits.push_back(std::move(*update));
  }
  for (const auto& [sample, found] : counts) {
    const std::string count = found.size() == 1 ? *found.begin() : "any";
    if (count == sample->parses) continue;
    const std::string_view text = after.file().text();
    edits.push_back(count == "1" ? remove_option(text, sample->tag, "parses")
                                 : set_option(text, sample->tag, "parses", count));
  }
  return edits;
}

}  // namespace earley::editing
