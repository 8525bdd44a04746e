#include "engine/frontend/scanner_lexer.h"

#include <algorithm>

#include "engine/frontend/scanner_dead_tokens.h"
#include "engine/lexer/scanner/scanner_cutter.h"
#include "engine/lexer/speller.h"

namespace earley::inline frontend {

namespace {

class ScannerLexer final : public Utf8Lexer {
 public:
  ScannerLexer(const ScannerDefinition& definition, const Syntax& syntax, const Grammar& grammar,
               std::vector<Diagnostic>& diagnostics)
      : machine_(definition, syntax, grammar, diagnostics),
        wording_{syntax, grammar, machine_.tokens().automaton()},
        speller_(wording_.automaton, machine_.stand_ins().tags().indentation) {}

  std::optional<std::string> spell_with(std::span<const SymbolId> terminals, std::span<const std::string> texts,
                                        SymbolId start, uint64_t seed) const override {
    return speller_.spell(*this, terminals, machine_.stand_ins().with_examples(terminals, texts, seed), start, seed);
  }

  std::string caveat() const override {
    const CodeInPlay* code = machine_.interference() ? &*machine_.interference() : machine_.unknown_result();
    return code == nullptr ? "" : code->phrase;
  }

  bool locates_code() const override { return true; }

  std::span<const SymbolId> unmade_tokens() const override {
    std::call_once(unmade_once_, [&] {
      unmade_ = machine_.never_returned();
      std::erase_if(unmade_, [&](SymbolId terminal) {
        return !may_come_from_elsewhere(machine_, wording_.grammar.symbol(terminal));
      });
    });
    return unmade_;
  }

  const TokenAutomaton* automaton() const override { return &wording_.automaton; }

 private:
  Input cut(const Source& source) const override { return cut_with_scanner(source, machine_); }
  bool takes_stray_bytes() const override { return true; }
  std::vector<DeadToken> find_dead_tokens() const override { return dead_tokens_of_scanner(machine_, wording_); }

  ScannerMachine machine_;
  TokenWording wording_;
  Speller speller_;
  mutable std::once_flag unmade_once_;
  mutable std::vector<SymbolId> unmade_;
};

}  // namespace

std::unique_ptr<Lexer> make_scanner_lexer(const ScannerDefinition& definition, const Syntax& syntax,
                                          const Grammar& grammar, std::vector<Diagnostic>& diagnostics) {
  return std::make_unique<ScannerLexer>(definition, syntax, grammar, diagnostics);
}

}  // namespace earley::inline frontend
