#pragma once

#include <map>
#include <mutex>

#include "engine/earley/parser.h"
#include "engine/grammar/facts.h"
#include "engine/lexer/lexer.h"
#include "engine/notation/reader.h"
#include "engine/notation/tags.h"

namespace earley {

struct LoadOptions {
  ReadOptions read;
  /// --lexer: overrides `@lexer`.
  std::optional<LexerKind> lexer;
  /// The editor's setting: used where the file has no `@lexer`.
  std::optional<LexerKind> preferred_lexer;
};

/// A grammar with its declared precedence applied, ready to parse with.
struct ParsingGrammar {
  std::shared_ptr<const Grammar> grammar;
  std::shared_ptr<const ParseTables> tables;
  /// Whether precedence changed anything.
  bool has_precedence = false;
};

/// One version of a grammar file, with all that follows from it alone. Costly parts are built on first use. It is
/// logically immutable, and threads share it.
class Language {
 public:
  explicit Language(const SharedFile& file, const LoadOptions& options = {});

  const Syntax& syntax() const { return syntax_; }
  const SourceFile& file() const { return *syntax_.files[kMainFile]; }
  const Tags& tags() const { return tags_; }
  /// As written: no precedence is applied.
  const Grammar& grammar() const { return grammar_; }
  const Facts& facts() const;

  LexerKind lexer_kind() const;
  /// `kind` is one of lexers_of(syntax().notation).
  const Lexer& lexer(LexerKind kind) const;
  const Lexer& lexer() const { return lexer(lexer_kind()); }

  /// The grammar to parse `start` with. Null only when stopped.
  std::shared_ptr<const ParsingGrammar> parsing_grammar(SymbolId start, const std::stop_token& stop = {}) const;

  /// What reading the file and building its lexer found, in no order. It needs no facts.
  std::vector<Diagnostic> reading_diagnostics() const;
  /// All that needs no sample and no verdict: syntax, tags, tokens and symbols.
  std::vector<Diagnostic> diagnostics() const;

 private:
  struct BuiltLexer {
    std::unique_ptr<Lexer> lexer;
    std::vector<Diagnostic> diagnostics;
  };
  const BuiltLexer& built_lexer(LexerKind kind) const;

  Syntax syntax_;
  Tags tags_;
  std::vector<Diagnostic> lowering_diagnostics_;
  Grammar grammar_;

  mutable std::once_flag facts_once_;
  mutable std::optional<Facts> facts_;
  mutable std::mutex lexers_mutex_;
  mutable std::optional<LexerKind> lexer_kind_;
  mutable std::map<LexerKind, BuiltLexer> lexers_;
  mutable std::mutex parsing_mutex_;
  mutable std::map<SymbolId, std::shared_ptr<const ParsingGrammar>> parsing_;
};

}  // namespace earley
