#include "engine/frontend/loaded_grammar.h"

#include "engine/grammar/lower.h"
#include "engine/grammar/precedence.h"
#include "engine/lexer/token_name_lexer.h"

namespace earley::inline frontend {

LoadedGrammar::LoadedGrammar(Syntax&& syntax, const FrontEnd* front_end, const Choices& choices)
    : syntax_(std::move(syntax)),
      front_end_(front_end),
      tags_(read_tags(syntax_)),
      grammar_(lower(syntax_, tags_.start, lowering_diagnostics_)),
      named_parser_(choices.parser ? choices.parser : tags_.parser) {
  for (const auto& wanted : {choices.lexer, tags_.lexer, choices.preferred_lexer}) {
    if (!named_lexer_ && wanted) named_lexer_ = notation().lexer_named(wanted->name);
  }
  lexer_kind_ = named_lexer_;
}

const Facts& LoadedGrammar::facts() const {
  std::call_once(facts_once_, [&] { facts_.emplace(grammar_); });
  return *facts_;
}

LoadedGrammar::BuiltLexer LoadedGrammar::build_lexer(std::optional<LexerKind> kind) const {
  if (kind == kTokenNames || notation().lexers.size() <= 1) {
    return {kTokenNames, make_token_name_lexer(syntax_, grammar_)};
  }
  std::vector<Diagnostic> diagnostics;
  ChosenLexer chosen = front_end_->make_lexer(kind, syntax_, grammar_, diagnostics);
  return {chosen.kind, std::move(chosen.lexer), std::move(diagnostics)};
}

LexerKind LoadedGrammar::lexer_kind() const {
  const std::lock_guard lock(lexers_mutex_);
  if (!lexer_kind_) {
    BuiltLexer built = build_lexer(std::nullopt);
    lexer_kind_ = built.kind;
    lexers_.try_emplace(lexer_kind_->name, std::move(built));
  }
  return *lexer_kind_;
}

const LoadedGrammar::BuiltLexer& LoadedGrammar::built_lexer(LexerKind kind) const {
  const std::lock_guard lock(lexers_mutex_);
  BuiltLexer& built = lexers_[kind.name];
  if (!built.lexer) built = build_lexer(kind);
  return built;
}

std::shared_ptr<const ParsingGrammar> LoadedGrammar::parsing_grammar(SymbolId start,
                                                                     const std::stop_token& stop) const {
  // Only declared precedence depends on the start.
  const SymbolId key = grammar_.declares_precedence() ? start : kNone;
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

std::vector<Diagnostic> LoadedGrammar::loading_diagnostics() const {
  std::vector<Diagnostic> all = syntax_.diagnostics;
  if (!notation().is_read()) return all;
  const auto add = [&](const std::vector<Diagnostic>& more) { all.insert(all.end(), more.begin(), more.end()); };
  add(tags_.diagnostics);
  add(lowering_diagnostics_);
  add(built_lexer(lexer_kind()).diagnostics);
  return all;
}

}  // namespace earley::inline frontend
