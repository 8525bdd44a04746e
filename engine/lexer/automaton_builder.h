// The one place where the definitions of tokens are interpreted.
#pragma once

#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "engine/lexer/pattern.h"
#include "engine/lexer/token_automaton.h"

namespace earley::inline lexer {

/// How often `x{n}` or `x{n,m}` is written out. A greater count is taken for "any number", behind a Guard.
inline constexpr uint32_t kMaxWrittenOutCount = 100'000;

/// Add the tokens in the lexer's order, and then call `build`. The automaton refers to the syntax.
///
/// It builds from right to left: each private `add` takes the node that follows, and returns the node that starts.
class AutomatonBuilder {
 public:
  /// Where notations differ in what the rules of tokens mean.
  struct Dialect {
    TokenAutomaton::Contest contest = TokenAutomaton::Contest::None;
    /// ANTLR's loops end early. Otherwise a rule's token matches all that it can.
    bool has_lazy_loops = false;
    /// As in W3C's grammars, a token may use any rule and may start with itself. A name with no rule is a literal.
    bool is_lenient = false;
    /// As TokenAutomaton::reads_bytes. Only ASCII letters then have two cases.
    bool reads_bytes = false;
  };

  /// A definition that cannot be built is reported to `diagnostics`, and matches nothing.
  AutomatonBuilder(const Syntax& syntax, const Grammar& grammar, Dialect dialect, std::vector<Diagnostic>& diagnostics);

  uint32_t mode_number(std::string_view name);

  EntryId add_literal(TokenEntry entry, std::string_view text, bool ignores_case = false);
  /// `regex` is `pattern`, compiled.
  EntryId add_pattern(TokenEntry entry, const Pattern& pattern, Regex regex);
  EntryId add_expression(TokenEntry entry, const Expression& expression);
  EntryId add_rule(TokenEntry entry, RuleId rule);
  /// Builds a rule that may be unused, for the sake of its mistakes.
  void check_rule(RuleId rule) { start_of(routine_of(rule)); }

  /// Cuts left recursion. `left_recursive` gets the rules that had it.
  TokenAutomaton build(std::vector<RuleId>& left_recursive) &&;

 private:
  using Kind = Expression::Kind;
  using Node = TokenNode::Kind;

  EntryId add_entry(TokenEntry entry, uint32_t node);
  uint32_t routine_of(RuleId rule);
  uint32_t add_routine(uint32_t start, RuleId rule);
  uint32_t start_of(uint32_t routine);
  uint32_t add_body(const Rule& rule);
  void note_commands(const Rule& rule, const Alternative& alternative, uint32_t node);

  uint32_t add(const Expression& expression, uint32_t next);
  uint32_t add_sequence(std::span<const Expression> items, Span span, uint32_t next);
  uint32_t add_commands(Span span, uint32_t next);
  uint32_t add_choice(std::span<const uint32_t> ways);
  uint32_t add_repeat(const Expression& repeat, uint32_t next);
  uint32_t add_call(const Expression& name, uint32_t next);
  uint32_t add_text(std::string_view text, bool folds_as_python, uint32_t next);
  uint32_t add_node(TokenNode node);
  /// For what cannot be built.
  uint32_t add_failure() { return add_node({Node::Guard, kNone, kFailNode}); }

  CharacterTest test_for(const Expression& expression, bool ignore_case, size_t depth);
  CharacterTest test_for_rule(RuleId id, size_t depth);
  CharacterTest test_for_character(char32_t character, bool ignore_case, bool folds_as_python);
  CharacterTest test_for_class(const std::string& pattern, bool ignore_case, bool folds_as_python);
  CharacterTest add_set(CharacterSet set);

  RuleId rule_named(std::string_view name);
  RuleId callee_of(const Expression& name);
  uint32_t argument_of(const LexerCommand& command);
  bool ignores_case(const Rule& rule) const { return rule.ignore_case.value_or(syntax_.conventions.ignore_case); }
  void mark_inexact_entries();

  const Syntax& syntax_;
  const Grammar& grammar_;
  Dialect dialect_;
  std::vector<Diagnostic>& diagnostics_;
  TokenAutomaton automaton_;
  std::unordered_map<std::string_view, RuleId> rule_ids_;
  std::vector<SymbolId> terminal_of_rule_;
  std::vector<uint32_t> routine_of_rule_;
  /// A repeated part belongs to the rule that it is in.
  std::vector<RuleId> rule_of_routine_;
  std::unordered_map<std::string_view, uint32_t> mode_numbers_;
  std::unordered_map<std::string, CharacterTest> class_tests_;
  std::unordered_map<RuleId, CharacterTest> rule_tests_;
  std::vector<size_t> set_heights_;

  // Of the definition in hand.
  RuleId rule_ = kNone;
  bool ignore_case_ = false;
  bool heeds_laziness_ = false;
  std::span<const LexerCommand> commands_;
};

}  // namespace earley::inline lexer
