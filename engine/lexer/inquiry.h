// To explain a rejection, a lexer is asked two things: which tokens competed near that place, and how it would have cut
// the text had one of the losers won.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/lexer/token_automaton.h"
#include "engine/text/diagnostic.h"

namespace earley::inline lexer {

/// One place where a lexer chose a token.
struct LexerChoice {
  struct Loser {
    EntryId entry;
    /// Of its match, which starts where the winner's does.
    uint32_t end;
    /// A clause: "the longest match wins".
    std::string reason;
  };

  /// kNone where no token that the lexer may use matches.
  EntryId winner = kNone;
  Span span;
  std::vector<Loser> losers;
  /// What keeps the winner from the parser, with a message that follows its name: "is skipped".
  std::optional<RelatedLocation> fate;
};

struct Inquiry {
  /// Choices that touch this stretch of the text are recorded, by where they begin.
  Span watched{kNone, kNone};
  std::map<uint32_t, LexerChoice> choices;

  /// At this offset, `overruling` wins. If it would have won anyway, it reaches the parser whatever its fate.
  uint32_t overruled_at = kNone;
  EntryId overruling = kNone;

  /// Null unless the choice is wanted, and has not been recorded yet.
  LexerChoice* record(EntryId winner, Span span) {
    if (span.end < watched.begin || span.begin > watched.end) return nullptr;
    const auto [entry, is_new] = choices.try_emplace(span.begin, LexerChoice{winner, span});
    return is_new ? &entry->second : nullptr;
  }
};

}  // namespace earley::inline lexer
