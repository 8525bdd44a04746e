#include "engine/lexer/examples.h"

#include <algorithm>
#include <array>
#include <unordered_map>
#include <utility>

#include "engine/lexer/alphabet.h"
#include "engine/text/characters.h"

namespace earley::inline lexer {

namespace {

// Variants 0 to 2 are as short as can be. 3 to 5 also fill each `*` once, and the rest are random.
constexpr uint32_t kShortestVariants = 3;
constexpr uint32_t kPlainVariants = 6;
constexpr uint32_t kVariants = 16;
constexpr size_t kDeepestExample = 400;
constexpr size_t kExampleSteps = 20'000;
/// Past either of these, a random walk takes the shortest way out.
constexpr size_t kDeepestRandomWalk = 6;
constexpr size_t kLongestRandomWalk = 60;

/// By group of kPlainCharacters, and then for any other character.
constexpr std::array<uint64_t, kPlainCharacters.size() + 1> kOddness{4, 5, 6, 6, 7, 7, 9, 14};
constexpr uint64_t kNoWay = uint64_t{1} << 40;

bool is_empty_string_literal(const std::string& text) { return text.ends_with("\"\"") || text.ends_with("''"); }

}  // namespace

std::vector<std::string> ExampleMaker::examples_of(uint32_t node) {
  std::vector<std::string> examples;
  for (uint32_t variant = 0; variant < kVariants; ++variant) {
    std::string text = example_of(node, variant);
    if (!text.empty() && std::ranges::count(examples, text) == 0) examples.push_back(std::move(text));
  }
  std::ranges::stable_sort(examples, {}, is_empty_string_literal);
  return examples;
}

std::string ExampleMaker::example_of(uint32_t node, uint32_t variant) {
  variant_ = variant;
  random_.seed(variant * 7919 + 1);
  random_.discard(2);
  steps_ = 0;
  text_.clear();
  return walk(node, kReturnNode, 0) ? text_ : "";
}

bool ExampleMaker::is_random(size_t depth) const {
  return variant_ >= kPlainVariants && depth <= kDeepestRandomWalk && text_.size() <= kLongestRandomWalk;
}

/// False where a definition is too deep or too long, or matches no text.
bool ExampleMaker::walk(uint32_t from, uint32_t until, size_t depth) {
  using Node = TokenNode::Kind;
  for (uint32_t at = from, next = kNone; at != until; at = next) {
    const TokenNode& node = automaton_.nodes[at];
    if (node.next == kNone || depth > kDeepestExample || ++steps_ > kExampleSteps) return false;
    next = node.next;
    if (node.kind == Node::Read && !add_character(node.value, depth)) return false;
    if ((node.kind == Node::Call || node.kind == Node::Except) &&
        !walk(automaton_.routines[node.value], kReturnNode, depth + 1)) {
      return false;
    }
    if (node.kind == Node::Fork) {
      next = choose_way(at, depth);
    } else if (node.branches() && is_random(depth)) {
      if (random_() % 2 == 0 && oddness_from(node.value) < kNoWay) next = node.value;
    } else if (node.is_star && variant_ >= kShortestVariants && variant_ < kPlainVariants &&
               depth <= kDeepestRandomWalk) {
      fill_once(at, depth);
    }
  }
  return true;
}

uint32_t ExampleMaker::choose_way(uint32_t fork, size_t depth) {
  const TokenNode& node = automaton_.nodes[fork];
  if (!is_random(depth)) return oddness_from(node.value) <= oddness_from(node.next) ? node.value : node.next;
  // A choice of many is a chain of forks.
  std::vector<uint32_t> ways;
  for (; automaton_.nodes[fork].kind == TokenNode::Kind::Fork; fork = automaton_.nodes[fork].next) {
    ways.push_back(automaton_.nodes[fork].value);
  }
  ways.push_back(fork);
  std::erase_if(ways, [&](uint32_t way) { return oddness_from(way) >= kNoWay; });
  return ways.empty() ? kFailNode : ways[random_() % ways.size()];
}

/// Only with letters and digits: `"a"` is a better example than `""`, but `1,` is no better than `1`.
void ExampleMaker::fill_once(uint32_t star, size_t depth) {
  const size_t length = text_.size();
  const bool is_filled = walk(automaton_.nodes[star].value, star, depth + 1);
  if (!is_filled || !std::ranges::all_of(std::string_view(text_).substr(length), is_name_part)) text_.resize(length);
}

bool ExampleMaker::add_character(CharacterTest test, size_t depth) {
  char32_t character = test & ~kEitherCase;
  if (test >= kFirstSetTest) {
    const Members& groups = members_of(test);
    if (groups.empty()) return false;
    const bool is_other_group = is_random(depth) && random_() % 4 == 0;
    const std::u32string& group = groups[is_other_group ? random_() % std::min<size_t>(groups.size(), 3) : 0];
    character = group[(is_random(depth) ? random_() : variant_ % kShortestVariants) % group.size()];
  }
  text_ += to_utf8(character);
  return true;
}

const ExampleMaker::Members& ExampleMaker::members_of(CharacterTest test) {
  const auto [entry, is_new] = members_.try_emplace(test);
  Members& groups = entry->second;
  if (!is_new) return groups;
  const auto add_group = [&](const auto& characters, size_t most) {
    std::u32string group;
    for (const char32_t character : characters) {
      if (group.size() < most && tester_.passes(test, character)) group += character;
    }
    if (!group.empty()) groups.push_back(std::move(group));
  };
  for (const std::string_view characters : kPlainCharacters) add_group(characters, characters.size());
  if (groups.empty())
    add_group(unusual_members_of(CharacterLister(automaton_.sets).ranges_of(test)), kShortestVariants);
  return groups;
}

uint64_t ExampleMaker::oddness_of(CharacterTest test) {
  const auto has_member = [&](std::string_view group) {
    if (test < kFirstSetTest)
      return (test & ~kEitherCase) < 0x80 && group.find(static_cast<char>(test)) != std::string_view::npos;
    return std::ranges::any_of(group, [&](char c) { return tester_.passes(test, c); });
  };
  return kOddness[std::ranges::find_if(kPlainCharacters, has_member) - kPlainCharacters.begin()];
}

/// Nodes lead to earlier nodes, so one pass in order settles all but the calls. Each further pass settles one more
/// level of those.
uint64_t ExampleMaker::oddness_from(uint32_t node) {
  using Node = TokenNode::Kind;
  if (!oddness_.empty()) return oddness_[node];
  const std::vector<TokenNode>& nodes = automaton_.nodes;
  std::vector<uint8_t> own(nodes.size());
  std::unordered_map<CharacterTest, uint8_t> of_test;
  for (size_t at = 0; at < nodes.size(); ++at) {
    if (nodes[at].kind != Node::Read) continue;
    const auto [known, is_new] = of_test.try_emplace(nodes[at].value);
    if (is_new) known->second = static_cast<uint8_t>(oddness_of(nodes[at].value));
    own[at] = known->second;
  }
  oddness_.assign(nodes.size(), kNoWay);
  oddness_[kReturnNode] = 0;
  bool has_changed = true;
  for (size_t pass = 0; std::exchange(has_changed, false) && pass <= kDeepestExample; ++pass) {
    for (size_t at = 0; at < nodes.size(); ++at) {
      const TokenNode& here = nodes[at];
      uint64_t least = here.next == kNone ? kNoWay : own[at] + oddness_[here.next];
      if (here.kind == Node::Fork) least = std::min(least, oddness_[here.value]);
      if (here.kind == Node::Call || here.kind == Node::Except) least += oddness_[automaton_.routines[here.value]];
      has_changed |= least < oddness_[at];
      oddness_[at] = std::min(oddness_[at], least);
    }
  }
  return oddness_[node];
}

}  // namespace earley::inline lexer
