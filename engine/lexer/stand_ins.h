#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/lexer/indentation.h"
#include "engine/lexer/stray_bytes.h"
#include "engine/lexer/token_matcher.h"
#include "engine/lexer/utf8_lexer.h"
#include "engine/syntax/tags.h"

namespace earley::inline lexer {

// `@token`, `@skip` and `@indent`: what an author writes in place of the code that makes tokens.

/// Those three tags, with their names looked up.
struct LexerTags {
  struct Pattern {
    /// kNone for `@skip`.
    SymbolId terminal;
    Expression expression;
  };

  std::vector<Pattern> patterns;
  IndentationTokens indentation;

  bool are_given() const { return !patterns.empty() || indentation.exist(); }
  bool make(SymbolId terminal) const;
};

/// A tag that names no token of the grammar gets a note, and is left out.
LexerTags lexer_tags_of(const Syntax& syntax, const Grammar& grammar, std::vector<Diagnostic>& diagnostics);

/// The tokens that rules name or spell and that are not `is_made`. A wildcard is no use, and `error` is the parser's
/// own.
std::vector<SymbolId> tokens_left_to_code(const Syntax& syntax, const Grammar& grammar,
                                          const std::function<bool(SymbolId)>& is_made);

/// What to write for a token that only code makes: "@token NAME PATTERN".
std::string token_tag_for(std::string_view name);

/// The patterns of the tags, ready to match. Threads may share it.
class StandIns {
 public:
  struct Match {
    /// kNone where nothing matches.
    EntryId entry = kNone;
    /// kNone for what is skipped.
    SymbolId terminal = kNone;
    uint32_t end = 0;
    bool is_literal = false;

    /// Against a lexer's own match. The longer wins, and then the tag, but a regex does not take a keyword.
    bool beats(uint32_t other_end, bool other_is_literal) const {
      return entry != kNone && (end > other_end || (end == other_end && (is_literal || !other_is_literal)));
    }
  };

  /// For one text.
  class Matcher {
   public:
    Matcher(const StandIns& stand_ins, const Utf8Lexer::Source& source)
        : stand_ins_(stand_ins), matcher_(stand_ins.machine_, source.stop), text_(source.text) {}

    /// The longest that is not empty. Of those a literal, and then the first.
    Match at(uint32_t offset);
    std::optional<LexError> limit_at(uint32_t offset) const;

   private:
    const StandIns& stand_ins_;
    TokenMatcher matcher_;
    MendedText text_;
  };

  StandIns(LexerTags tags, const Syntax& syntax, const Grammar& grammar, std::vector<Diagnostic>& diagnostics);

  const LexerTags& tags() const { return tags_; }
  const TokenAutomaton& automaton() const { return machine_.automaton(); }
  /// For TokenAutomaton::traits.
  uint32_t fingerprint() const;

  /// The `texts` of Lexer::spell_with, with an example for each token that a tag makes.
  std::vector<std::string> with_examples(std::span<const SymbolId> terminals, std::span<const std::string> texts,
                                         uint64_t seed) const;

 private:
  /// In the order of the automaton's entries.
  LexerTags tags_;
  TokenMachine machine_;
};

}  // namespace earley::inline lexer
