#pragma once

#include <map>
#include <mutex>

#include "engine/earley/parser.h"
#include "engine/frontend/front_end.h"
#include "engine/grammar/facts.h"
#include "engine/grammar/lr/tables.h"
#include "engine/syntax/tags.h"

namespace earley::inline frontend {

/// What the user says about a file from outside it. A lexer that its notation does not have is passed over.
struct Choices {
  /// --lexer: overrides `@lexer`.
  std::optional<LexerKind> lexer;
  /// The editor's setting: used where the file has no `@lexer`.
  std::optional<LexerKind> preferred_lexer;
  /// --parser: overrides `@parser`.
  std::optional<ParserKind> parser;
  /// --limit-factor: multiplies the limits on the work for one text.
  uint64_t limit_factor = 1;
};

/// A grammar with its declared precedence applied, ready to parse with.
struct ParsingGrammar {
  std::shared_ptr<const Grammar> grammar;
  std::shared_ptr<const ParseTables> tables;
  /// Whether precedence changed anything.
  bool has_precedence = false;
};

/// A syntax with its tags, its flat grammar and its lexers: what a notation's Tool works from. Costly parts are built
/// on first use. It is logically immutable, and threads share it.
class LoadedGrammar {
 public:
  /// `front_end` is null for a file that is not read.
  LoadedGrammar(Syntax&& syntax, const FrontEnd* front_end, const Choices& choices);

  const Syntax& syntax() const { return syntax_; }
  const Notation& notation() const { return *syntax_.notation; }
  const SourceFile& file() const { return *syntax_.files[kMainFile]; }
  const Tags& tags() const { return tags_; }
  /// As written: no precedence is applied.
  const Grammar& grammar() const { return grammar_; }
  const Facts& facts() const;

  /// What a flag, a tag or a setting names.
  std::optional<LexerKind> named_lexer() const { return named_lexer_; }
  std::optional<ParserKind> named_parser() const { return named_parser_; }
  uint64_t limit_factor() const { return limit_factor_; }
  /// The named lexer, or else the notation's choice.
  LexerKind lexer_kind() const;
  /// `kind` is one of the notation's lexers.
  const Lexer& lexer(LexerKind kind) const { return *built_lexer(kind).lexer; }
  const Lexer& lexer() const { return lexer(lexer_kind()); }

  /// The start symbols that the file itself declares. `@start` does not change them.
  std::span<const SymbolId> declared_starts() const { return declared_starts_; }
  /// The LR tables of the grammar as written, which the declared starts share. Null over the limit, or when stopped.
  std::shared_ptr<const LrTables> lr_tables(SymbolId start, LrMethod method, const std::stop_token& stop = {}) const;
  /// The grammar to parse `start` with. Null only when stopped.
  std::shared_ptr<const ParsingGrammar> parsing_grammar(SymbolId start, const std::stop_token& stop = {}) const;

  /// What the reader, the tags, lowering and the lexer found, in no order.
  std::vector<Diagnostic> loading_diagnostics() const;
  /// Whether the reader or lowering found an error. The tags and the tokens' patterns are left aside.
  bool has_errors() const;
  /// Whether the reader passed over text that may belong to any rule, such as a line with no name or a missing import.
  bool has_unread_text() const;

 protected:
  const FrontEnd* front_end() const { return front_end_; }

 private:
  struct BuiltLexer {
    LexerKind kind;
    std::unique_ptr<Lexer> lexer;
    std::vector<Diagnostic> diagnostics;
  };
  BuiltLexer build_lexer(std::optional<LexerKind> kind) const;
  const BuiltLexer& built_lexer(LexerKind kind) const;

  Syntax syntax_;
  const FrontEnd* front_end_;
  Tags tags_;
  std::vector<Diagnostic> lowering_diagnostics_;
  Grammar grammar_;
  std::optional<LexerKind> named_lexer_;
  std::optional<ParserKind> named_parser_;
  uint64_t limit_factor_;
  std::vector<SymbolId> declared_starts_;
  LrTableCache lr_tables_{grammar_};

  mutable std::once_flag facts_once_;
  mutable std::optional<Facts> facts_;
  mutable std::mutex lexers_mutex_;
  mutable std::optional<LexerKind> lexer_kind_;
  /// By name.
  mutable std::map<std::string_view, BuiltLexer> lexers_;
  mutable std::mutex parsing_mutex_;
  mutable std::map<SymbolId, std::shared_ptr<const ParsingGrammar>> parsing_;
};

}  // namespace earley::inline frontend
