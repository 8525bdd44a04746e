#pragma once

#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "engine/lexer/scanner/outcomes.h"
#include "engine/lexer/stand_ins.h"
#include "engine/lexer/token_matcher.h"

namespace earley::inline lexer {

// A scanner made ready to run: its patterns as one automaton, and what each action can do. Entry i is rule i.

/// For working out what all actions of a scanner can do.
inline constexpr uint64_t kMaxScannerReadingSteps = 20'000'000;

struct KnownAction {
  ScannerAction action;
  CodeInPlay code;
  /// With nothing known. If they need nothing, they are its outcomes for every match.
  ActionOutcomes outcomes;
};

struct KnownRule : KnownAction {
  /// For trailing context: the bytes before it or in it, where those are always as many, and the entry of what comes
  /// before.
  uint32_t head_length = kNone;
  uint32_t tail_length = kNone;
  EntryId head = kNone;
  bool is_literal = false;

  // Of all its matches.
  std::vector<SymbolId> terminals;
  std::vector<uint32_t> conditions_entered;
  bool may_return_any = false;
  bool may_enter_any = false;
  bool may_reject = false;
};

/// A function that changes the start condition, and that no action calls.
struct OutsideCall : KnownAction {
  /// The parser may call it between any two tokens. Otherwise the program may, before the first.
  bool is_parsers = false;
};

/// Threads may share it.
class ScannerMachine {
 public:
  /// Refers to the first three.
  ScannerMachine(const ScannerDefinition& definition, const Syntax& syntax, const Grammar& grammar,
                 std::vector<Diagnostic>& diagnostics);

  const ScannerDefinition& definition() const { return program_.definition(); }
  const ScannerProgram& program() const { return program_; }
  const StandIns& stand_ins() const { return stand_ins_; }
  const TokenMachine& tokens() const { return *tokens_; }
  const std::vector<KnownRule>& rules() const { return rules_; }
  const KnownAction& first_entry() const { return first_entry_; }
  const KnownAction& entry() const { return entry_; }
  const std::vector<OutsideCall>& outside_calls() const { return outside_calls_; }

  uint32_t mode_of(uint32_t condition, bool starts_line) const {
    return has_anchors_ ? 2 * condition + (starts_line ? 1 : 0) : condition;
  }
  /// The first rule for the end of the input in this start condition, or kNone.
  EntryId end_rule(uint32_t condition) const { return end_rules_[condition]; }

  /// Code that may change any token, unless tags stand in for it.
  const std::optional<CodeInPlay>& interference() const { return interference_; }
  /// The first action that returns something unknown, or null.
  const CodeInPlay* unknown_result() const;
  /// The tokens that rules use, and that no action is known to return and no tag makes.
  const std::vector<SymbolId>& never_returned() const { return never_returned_; }
  /// The keyword that an unknown result is likely to be for this match, or kNone.
  SymbolId keyword_for(std::string_view match) const;
  /// What else it is likely to be.
  const std::vector<SymbolId>& likely_names() const { return likely_names_; }

 private:
  void read_actions(const Syntax& syntax);
  TokenAutomaton build_automaton(const Syntax& syntax, const Grammar& grammar, std::vector<Diagnostic>& diagnostics);
  void survey_rules(const TokenAutomaton& automaton);
  void add_ways_to_spell(TokenAutomaton& automaton, const Grammar& grammar) const;
  void find_missing_tokens(const Syntax& syntax, const Grammar& grammar);

  ScannerProgram program_;
  StandIns stand_ins_;
  StepBudget budget_{kMaxScannerReadingSteps};
  std::vector<KnownRule> rules_;
  KnownAction first_entry_;
  KnownAction entry_;
  std::vector<OutsideCall> outside_calls_;
  std::optional<CodeInPlay> interference_;
  bool has_anchors_;
  std::vector<EntryId> end_rules_;
  std::unique_ptr<TokenMachine> tokens_;
  std::vector<SymbolId> never_returned_;
  /// By their text in lower case.
  std::unordered_map<std::string, SymbolId> keywords_;
  std::vector<SymbolId> likely_names_;
};

}  // namespace earley::inline lexer
