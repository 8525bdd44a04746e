#include "engine/analysis/token_warnings.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "engine/grammar/random_sentences.h"
#include "engine/lexer/token_checks.h"

namespace earley::inline analysis {

std::vector<Diagnostic> dead_token_warnings(const Language& language) {
  if (!language.notation().is_read()) return {};
  const LexerKind kind = language.lexer_kind();
  const bool is_guessed = !kind.rival.empty() && !language.named_lexer() && !language.named_parser();
  std::vector<std::optional<Location>> uses;
  std::vector<Diagnostic> warnings;
  for (const DeadToken& token : language.lexer().dead_tokens()) {
    if (!token.warning) continue;
    Diagnostic warning = *token.warning;
    if (warning.where.file != kMainFile) {
      // A token of another file matters here only where a rule uses it.
      if (uses.empty()) uses = first_uses_in_rules(language.syntax(), language.grammar());
      const std::optional<Location> use = token.terminal == kNone ? std::nullopt : uses[token.terminal];
      if (!use || use->file != kMainFile) continue;
      warning.related.insert(warning.related.begin(), {warning.where, "The token is defined here."});
      warning.where = *use;
    }
    if (is_guessed) {
      warning.severity = Severity::Information;
      warning.message += fmt::format(" That holds for the {0} lexer. If you use the {1} one, add `@lexer {1}`.",
                                     kind.name, kind.rival);
    }
    warnings.push_back(std::move(warning));
  }
  std::ranges::stable_sort(warnings, {}, &Diagnostic::where);
  return warnings;
}

std::vector<SymbolId> unusable_terminals(const Language& language) {
  std::vector<SymbolId> unusable = implicit_terminals(language.syntax(), language.grammar());
  for (const DeadToken& token : language.lexer().dead_tokens()) {
    if (token.is_unusable && token.terminal != kNone) unusable.push_back(token.terminal);
  }
  std::ranges::sort(unusable);
  unusable.erase(std::unique(unusable.begin(), unusable.end()), unusable.end());
  return unusable;
}

}  // namespace earley::inline analysis
