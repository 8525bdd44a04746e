#include "engine/analysis/language.h"

#include <algorithm>

#include "engine/grammar/lower.h"
#include "engine/grammar/precedence.h"
#include "engine/workbench/heads.h"
#include "engine/workbench/weights.h"

namespace earley {

Language::Language(const SharedFile& file, const LoadOptions& options)
    : syntax_(read_grammar(file, options.read)),
      tags_(read_tags(syntax_)),
      grammar_(lower(syntax_, tags_.start, lowering_diagnostics_)) {
  const std::vector<LexerKind> offered = lexers_of(syntax_.notation);
  for (const auto& wanted : {options.lexer, tags_.lexer, options.preferred_lexer}) {
    if (!lexer_kind_ && wanted && std::ranges::count(offered, *wanted) > 0) lexer_kind_ = wanted;
  }
}

const Facts& Language::facts() const {
  std::call_once(facts_once_, [&] { facts_.emplace(grammar_); });
  return *facts_;
}

LexerKind Language::lexer_kind() const {
  const std::lock_guard lock(lexers_mutex_);
  if (!lexer_kind_) {
    std::vector<Diagnostic> diagnostics;
    auto [kind, lexer] = make_default_lexer(syntax_, grammar_, diagnostics);
    lexers_.try_emplace(kind, BuiltLexer{std::move(lexer), std::move(diagnostics)});
    lexer_kind_ = kind;
  }
  return *lexer_kind_;
}

const Language::BuiltLexer& Language::built_lexer(LexerKind kind) const {
  const std::lock_guard lock(lexers_mutex_);
  BuiltLexer& built = lexers_[kind];
  if (!built.lexer) built.lexer = make_lexer(kind, syntax_, grammar_, built.diagnostics);
  return built;
}

const Lexer& Language::lexer(LexerKind kind) const { return *built_lexer(kind).lexer; }

std::shared_ptr<const ParsingGrammar> Language::parsing_grammar(SymbolId start, const std::stop_token& stop) const {
  // Only yacc's precedence depends on the start.
  const SymbolId key = grammar_.ranks.empty() ? kNone : start;
  {
    const std::lock_guard lock(parsing_mutex_);
    if (const auto found = parsing_.find(key); found != parsing_.end()) return found->second;
  }
  // Built without the lock, so that a request never waits for tables that the search is building.
  std::optional<Grammar> changed;
  if (key != kNone) {
    changed = apply_declared_precedence(grammar_, start, stop);
  } else if (syntax_.conventions.order_is_precedence) {
    changed = apply_operator_order(syntax_, grammar_);
  }
  if (stop.stop_requested()) return nullptr;
  auto built = std::make_shared<ParsingGrammar>();
  built->has_precedence = changed.has_value();
  built->grammar = changed ? std::make_shared<const Grammar>(std::move(*changed))
                           : std::shared_ptr<const Grammar>(std::shared_ptr<void>(), &grammar_);
  std::shared_ptr<const ParsingGrammar> result;
  if (!changed) {
    const std::lock_guard lock(parsing_mutex_);
    if (const auto plain = parsing_.find(kNone); plain != parsing_.end()) result = plain->second;
  }
  if (!result) {
    built->tables = make_parse_tables(*built->grammar);
    result = built;
  }
  const std::lock_guard lock(parsing_mutex_);
  if (!changed) result = parsing_.try_emplace(kNone, result).first->second;
  return parsing_.try_emplace(key, result).first->second;
}

std::vector<Diagnostic> Language::reading_diagnostics() const {
  std::vector<Diagnostic> all = syntax_.diagnostics;
  if (syntax_.notation == Notation::Other || syntax_.notation == Notation::None) return all;
  const auto add = [&](const std::vector<Diagnostic>& more) { all.insert(all.end(), more.begin(), more.end()); };
  add(tags_.diagnostics);
  add(lowering_diagnostics_);
  add(built_lexer(lexer_kind()).diagnostics);
  return all;
}

std::vector<Diagnostic> Language::diagnostics() const {
  std::vector<Diagnostic> all = reading_diagnostics();
  if (syntax_.notation == Notation::Other || syntax_.notation == Notation::None) return all;
  const auto add = [&](const std::vector<Diagnostic>& more) { all.insert(all.end(), more.begin(), more.end()); };
  add(symbol_diagnostics(syntax_, grammar_, facts()));
  add(weight_diagnostics(syntax_));
  add(HeadRules(*this).diagnostics());
  std::ranges::stable_sort(all, {}, &Diagnostic::where);
  return all;
}

}  // namespace earley
