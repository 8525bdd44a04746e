// Longest matches of the rules after `@terminals`, by Brzozowski's derivatives, which handle `A - B` and recursion.
//
// A state is the expression for what may still follow. Equal expressions share a number and each step is remembered,
// so this is a DFA that is built as far as the text leads. Matching changes it, so each text borrows one from a pool.
#pragma once

#include <map>
#include <mutex>
#include <span>
#include <unordered_map>

#include "engine/syntax/syntax.h"
#include "engine/text/regex.h"

namespace earley::bnf {

inline constexpr size_t kMaxTokenStates = 200'000;
/// Tokens inside tokens, and a token inside itself, as in nested comments.
inline constexpr size_t kMaxTokenDepth = 1000;

class TokenAutomaton {
 public:
  using State = uint32_t;

  /// Refers to `syntax`.
  explicit TokenAutomaton(const Syntax& syntax);

  /// A name with no rule matches its own spelling.
  State add(const Expression& expression);

  struct Match {
    /// Of the longest match, or where it was sought if there is none.
    uint32_t end;
    /// The bytes past that which had to be read.
    uint32_t look_ahead;
  };
  Match longest_match(State start, std::string_view text, uint32_t offset, RegexMatcher& matcher);
  bool over_limit() const { return over_limit_; }
  size_t size() const { return nodes_.size() + steps_.size(); }

 private:
  enum class Operator : uint8_t { Nothing, Empty, Character, Set, Rule, Then, Either, Except, Repeat };
  struct Node {
    Operator op;
    /// A character, the index of a set, a RuleId or a State.
    uint32_t first = 0;
    /// A State, or a Repeat's least count.
    uint32_t second = 0;
    uint32_t most = 0;

    auto operator<=>(const Node&) const = default;
  };
  static constexpr State kNothing = 0;
  static constexpr State kEmpty = 1;

  State intern(Node node);
  State then(State first, State second);
  State either(const std::vector<State>& choices);
  State repeat(State body, uint32_t least, uint32_t most);
  State sequence(std::span<const Expression> items);
  State literal(std::string_view text);
  State translate(const Expression& expression);
  State rule_body(const Rule& rule);
  std::vector<State> choices_of(State state) const;

  bool descend();
  bool accepts(State state);
  State step(State state, char32_t character, RegexMatcher& matcher);
  State derive(Node node, char32_t character, RegexMatcher& matcher);

  const Syntax* syntax_;
  std::unordered_map<std::string_view, RuleId> rule_named_;
  std::map<RuleId, State> bodies_;
  std::vector<RuleId> untranslated_;
  std::vector<std::shared_ptr<const Regex>> sets_;

  std::vector<Node> nodes_;
  std::map<Node, State> state_of_;
  /// By state; -1 until it is known.
  std::vector<int8_t> accepts_;
  std::unordered_map<uint64_t, State> steps_;
  /// The same for ASCII, in a row of 128 for each state that a match has been in.
  std::vector<uint32_t> row_of_;
  std::vector<State> ascii_steps_;
  size_t depth_ = 0;
  bool over_limit_ = false;
};

/// Copies of one automaton, which keep the states that earlier texts led to. Threads may share it.
class AutomatonPool {
 public:
  struct GiveBack {
    const AutomatonPool* pool;
    void operator()(TokenAutomaton* automaton) const;
  };
  using Loan = std::unique_ptr<TokenAutomaton, GiveBack>;

  Loan borrow(const TokenAutomaton& original) const;

 private:
  mutable std::mutex mutex_;
  mutable std::vector<std::unique_ptr<TokenAutomaton>> idle_;
};

}  // namespace earley::bnf
