#pragma once

#include <array>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "engine/grammar/grammar.h"
#include "engine/lexer/scanner/scanner_code.h"

namespace earley::inline lexer {

// What the names in a scanner's code mean, and which of its statements can bear on the tokens.

/// The scanner's own operations, and the library functions that we know.
enum class Builtin : uint8_t {
  None,
  // These steer the scanner.
  Begin,
  Push,
  Pop,
  Less,
  More,
  Unput,
  Input,
  Terminate,
  Reject,
  ChangeInput,
  // These only give a value.
  Top,
  Text,
  Length,
  StringLength,
  Compare,
  CompareAnyCase,
  Cast,
  Exit,
};

/// Bits of CodeNode::traits. Each holds for a node if it holds for a part.
struct CodeTraits {
  static constexpr uint8_t kReturns = 1;
  static constexpr uint8_t kBreaks = 2;
  static constexpr uint8_t kContinues = 4;
  /// It steers the scanner, or sets a variable that is kept.
  static constexpr uint8_t kActs = 8;
  /// It names a token or a start condition.
  static constexpr uint8_t kNames = 16;
  /// It stores what names one.
  static constexpr uint8_t kStores = 32;
  static constexpr uint8_t kBranches = 64;
  /// Whether such a statement runs makes a difference.
  static constexpr uint8_t kMatters = kReturns | kBreaks | kContinues | kActs | kStores;
};

class ScannerProgram {
 public:
  /// Terminal t is the number kFirstToken + t. Characters and start conditions are small numbers, as in flex.
  static constexpr int64_t kFirstToken = 1 << 24;
  /// A token that the parser never takes, such as bison's YYerror.
  static constexpr int64_t kInvalidToken = kFirstToken - 1;
  /// So many that each has a bit in a word.
  static constexpr size_t kMaxVariables = 60;
  /// Calls inside each other that are followed.
  static constexpr size_t kDeepestCall = 8;

  struct Variable {
    std::string path;
    std::optional<int64_t> first_value;
    /// Its value is part of the lexer's state, since some action's outcome depends on it.
    bool is_kept = false;
  };

  /// Refers to all three.
  ScannerProgram(const ScannerDefinition& definition, const Syntax& syntax, const Grammar& grammar);

  const ScannerDefinition& definition() const { return definition_; }
  const ScannerCode& code() const { return code_; }
  bool is_javascript() const { return definition_.family == ScannerDefinition::Family::Jison; }

  /// Of a token, a start condition or one of C's constants.
  std::optional<int64_t> constant(std::string_view path) const;
  /// The same for a token's name with or without its prefix.
  std::optional<int64_t> token_or_stem(std::string_view path) const;
  std::optional<uint32_t> condition_named(std::string_view name) const;
  Builtin builtin(std::string_view path) const;
  /// Null unless just one function of that name is defined.
  const ScannerCode::Function* function(std::string_view path) const;

  /// By its name, or else by its literal text. kNone if there is none.
  SymbolId terminal_spelled(std::string_view text) const;
  /// What the parser takes a number for. kNone if it is no token of the grammar.
  SymbolId terminal_numbered(int64_t number) const;
  bool is_used(SymbolId terminal) const { return is_used_[terminal]; }

  /// Those that only the actions change, so that their values can be known.
  const std::vector<Variable>& variables() const { return variables_; }
  /// kNone if it is not among them.
  uint32_t variable_at(std::string_view path) const;
  /// Whether a function that is not defined here can reach the variable through this call.
  bool exposes(const CodeNode& call, const Variable& variable) const;
  /// Keeps the variables whose bits are set, unless the parser knows them. Returns whether there was a new one.
  bool keep_variables(uint64_t wanted);

  /// The functions that no action calls, by name. The program or the parser may call them.
  const std::vector<std::string_view>& outside_functions() const { return outside_functions_; }

 private:
  std::vector<CodeNode*> actions();
  void find_outside_functions();
  void find_variables();
  void mark_all();
  uint8_t mark(CodeNode& node);
  uint8_t traits_of_call(const CodeNode& call) const;
  bool is_kept(const CodeNode& target) const;

  const ScannerDefinition& definition_;
  TokenNames names_;
  ScannerCode code_;
  std::vector<bool> is_used_;
  std::unordered_map<std::string_view, SymbolId> by_name_;
  std::unordered_map<std::string_view, SymbolId> by_text_;
  std::array<SymbolId, 256> by_byte_{};
  std::unordered_map<std::string_view, uint32_t> conditions_;
  std::vector<Variable> variables_;
  std::vector<std::string_view> outside_functions_;
};

}  // namespace earley::inline lexer
