#pragma once

#include "engine/analysis/language.h"

namespace earley::inline analysis {

/// What a result rests on that we cannot run or read.
struct Reservation {
  /// A phrase to show beside the result: "assumes that a predicate in expr holds". Empty where there is none.
  std::string note;
  /// Whether the count is then unknown.
  bool voids_result = false;
  /// For an accepted text: code had a say in its tokens, so the real lexer may make others.
  bool doubts_tokens = false;
};

/// Why what the tool's parser does is then unknown.
inline constexpr std::string_view kDoubtedTokens = "The tokens rest on code, which earley-ls does not run.";

class Reservations {
 public:
  explicit Reservations(const Language& language);

  /// For an accepted or rejected parse from `start`. It walks a large forest only if the grammar has such a part.
  Reservation about(const Parse& parse, SymbolId start, LexerKind lexer) const;

 private:
  const Language* language_;
  bool has_caveats_;
  /// Something is damaged or over a limit.
  bool lacks_parts_;
  bool has_faulty_import_;
};

}  // namespace earley::inline analysis
