#pragma once

#include <unordered_map>
#include <unordered_set>

#include "engine/notations/yacc/details.h"

namespace earley::yacc {

/// What the declarations say of the symbols, by the name that bison knows each under.
class DeclaredSymbols {
 public:
  /// Reports what bison refuses in the declarations. Refers to `syntax`.
  DeclaredSymbols(const Syntax& syntax, std::vector<Diagnostic>& diagnostics);

  /// Whether the symbol at `spelling` has a <type>.
  bool is_typed(Span spelling) const { return typed_.contains(name_at(spelling)); }
  /// Whether bison wants a type for each value that an action uses.
  bool has_types() const { return has_types_; }
  bool is_nonterminal(std::string_view name) const { return nonterminals_.contains(std::string(name)); }

 private:
  /// An alias stands for its token, and a character has one spelling.
  std::string name_at(Span spelling) const;
  void read_symbols(const Declaration& declaration, std::vector<Diagnostic>& diagnostics);
  void number(const Piece& token, const Piece& code, std::vector<Diagnostic>& diagnostics);

  const Syntax& syntax_;
  std::string_view text_;
  std::unordered_map<std::string_view, std::string> aliases_;
  std::unordered_set<std::string> typed_;
  std::unordered_set<std::string> ranked_;
  std::unordered_set<std::string> tokens_;
  std::unordered_set<std::string> nonterminals_;
  /// Each is a directive and a symbol or a tag.
  std::unordered_set<std::string> with_code_;
  std::unordered_map<std::string, uint32_t> code_of_token_;
  std::unordered_map<uint32_t, std::string> token_of_code_;
  bool has_types_ = false;
};

/// What bison refuses in the form of the declarations, and in their settings.
void check_declarations(const Syntax& syntax, std::vector<Diagnostic>& diagnostics);
/// The same for a `<type>`.
void check_tag(std::string_view text, Span tag, std::vector<Diagnostic>& diagnostics);
/// The same for a name, a character or a string.
void check_spelling(std::string_view text, Span spelling, std::vector<Diagnostic>& diagnostics);

}  // namespace earley::yacc
