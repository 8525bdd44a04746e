#pragma once

#include <map>
#include <random>
#include <string>
#include <vector>

#include "engine/lexer/token_automaton.h"

namespace earley::inline lexer {

/// Makes up short texts by walking through the automaton. It ignores guards and other tokens' claims, so each text is
/// only a candidate. For one thread.
class ExampleMaker {
 public:
  /// Refers to `automaton`.
  explicit ExampleMaker(const TokenAutomaton& automaton) : automaton_(automaton), tester_(automaton.sets) {}

  /// For the token that starts at `node`. All different, and the plainest first: `a`, `b`, `c`, or `1`, `2`, `3`.
  std::vector<std::string> examples_of(uint32_t node);
  /// Empty if none was found.
  std::string plainest_of(uint32_t node) { return example_of(node, 0); }

 private:
  /// A set's characters, in groups such as the digits, the plainest group first.
  using Members = std::vector<std::u32string>;

  std::string example_of(uint32_t node, uint32_t variant);
  bool walk(uint32_t from, uint32_t until, size_t depth);
  bool is_random(size_t depth) const;
  uint32_t choose_way(uint32_t fork, size_t depth);
  void fill_once(uint32_t star, size_t depth);
  bool add_character(CharacterTest test, size_t depth);
  const Members& members_of(CharacterTest test);
  uint64_t oddness_of(CharacterTest test);
  uint64_t oddness_from(uint32_t node);

  const TokenAutomaton& automaton_;
  CharacterTester tester_;
  std::map<CharacterTest, Members> members_;
  /// By node: how odd the plainest way from there to its Return is.
  std::vector<uint64_t> oddness_;

  // Of the text in hand.
  std::string text_;
  uint32_t variant_ = 0;
  std::minstd_rand random_;
  size_t steps_ = 0;
};

}  // namespace earley::inline lexer
