#pragma once

#include <mutex>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "engine/lexer/input.h"
#include "engine/text/diagnostic.h"

namespace earley::inline lexer {

struct Inquiry;
struct TokenAutomaton;

/// A token that can never match, or that never reaches the parser.
struct DeadToken {
  /// kNone for a pattern that is only ignored.
  SymbolId terminal = kNone;
  /// No text gives the parser this terminal.
  bool is_unusable = false;
  /// Nothing where it is meant to be so, or where target code may change it. It may be in any of the grammar's files.
  std::optional<Diagnostic> warning;
};

/// One notation's way to cut text into a grammar's terminals. Safe to share between threads.
class Lexer {
 public:
  virtual ~Lexer() = default;

  /// A Scanner in the result refers to `text`, `inquiry` and this lexer. `start` is the rule that the text is parsed
  /// from.
  virtual Input read(std::string_view text, SymbolId start, const std::stop_token& stop,
                     Inquiry* inquiry = nullptr) const = 0;

  /// Realistic text that lexes back to just these terminals (for a lexer that cuts in several ways: in one of them),
  /// or nothing if none was found. A different `seed` varies the names and numbers; 0 gives the plainest.
  std::optional<std::string> spell(std::span<const SymbolId> terminals, SymbolId start, uint64_t seed) const {
    return spell_with(terminals, {}, start, seed);
  }

  /// The same, but token i is `texts[i]`, where there is one and it is not empty.
  virtual std::optional<std::string> spell_with(std::span<const SymbolId> terminals, std::span<const std::string> texts,
                                                SymbolId start, uint64_t seed = 0) const = 0;

  /// What this lexer cannot run (a predicate, an action, a custom lexer), as a phrase for results that rest on it.
  virtual std::string caveat() const { return {}; }

  /// Whether the doubts of its streams say where that had a say. Then a rejection rests only on those.
  virtual bool locates_code() const { return false; }

  /// The terminals that the rules use and that only such code makes.
  virtual std::span<const SymbolId> unmade_tokens() const { return {}; }

  /// Null for a lexer that reads the names of tokens.
  virtual const TokenAutomaton* automaton() const { return nullptr; }

  /// Whether the lexer tries a terminal of its automaton in texts that are parsed from `start`.
  virtual bool tries(SymbolId /*terminal*/, SymbolId /*start*/) const { return true; }

  /// Worked out on first use, which takes too long for each keystroke.
  const std::vector<DeadToken>& dead_tokens() const {
    std::call_once(dead_tokens_once_, [&] { dead_tokens_ = find_dead_tokens(); });
    return dead_tokens_;
  }

 private:
  virtual std::vector<DeadToken> find_dead_tokens() const { return {}; }

  mutable std::once_flag dead_tokens_once_;
  mutable std::vector<DeadToken> dead_tokens_;
};

}  // namespace earley::inline lexer
