#include "engine/frontend/loaded_grammar.h"

#include <algorithm>

#include "engine/grammar/entries.h"
#include "engine/grammar/lower.h"
#include "engine/grammar/precedence.h"
#include "engine/lexer/token_name_lexer.h"

namespace earley::inline frontend {

LoadedGrammar::LoadedGrammar(Syntax&& syntax, const FrontEnd* front_end, const Choices& choices)
    : syntax_(std::move(syntax)),
      front_end_(front_end),
      tags_(read_tags(syntax_)),
      grammar_(lower(syntax_, tags_.start, lowering_diagnostics_)),
      named_parser_(choices.parser ? choices.parser : tags_.parser),
      limit_factor_(choices.limit_factor) {
  for (const auto& wanted : {choices.lexer, tags_.lexer, choices.preferred_lexer}) {
    if (!named_lexer_ && wanted) named_lexer_ = notation().lexer_named(wanted->name);
  }
  lexer_kind_ = named_lexer_;
  if (!lexer_kind_ && named_parser_ && front_end_ != nullptr && front_end_->lexer_for != nullptr) {
    lexer_kind_ = front_end_->lexer_for(*named_parser_, syntax_);
  }
  // Under LR(0) or SLR(1) the declarations would also act where the grammar has no choice to make.
  const std::optional<LrMethod> method = named_parser_ ? lr_method_of(*named_parser_) : std::nullopt;
  if (method >= LrMethod::Lalr) grammar_.lr_method = *method;
  if (syntax_.conventions.first_rule_starts) {
    std::vector<Diagnostic> reported_already;
    declared_starts_ = tags_.start ? find_entries(syntax_, grammar_, {}, reported_already) : grammar_.entries;
  }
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

std::shared_ptr<const LrTables> LoadedGrammar::lr_tables(SymbolId start, LrMethod method,
                                                         const std::stop_token& stop) const {
  const bool is_declared = std::ranges::count(declared_starts_, start) > 0;
  return lr_tables_.get(is_declared ? declared_starts_ : std::vector{start}, {method}, stop);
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
    changed = apply_declared_precedence(grammar_, lr_tables(start, grammar_.lr_method, stop).get(), start, stop);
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

bool LoadedGrammar::has_errors() const {
  return std::ranges::count(syntax_.diagnostics, Severity::Error, &Diagnostic::severity) > 0 ||
         std::ranges::count(lowering_diagnostics_, Severity::Error, &Diagnostic::severity) > 0;
}

bool LoadedGrammar::has_unread_text() const {
  if (std::ranges::count(syntax_.imports, FileId(kNone), &Import::file) > 0) return true;
  // An error in a damaged rule is that rule's alone. Reading went on at the next rule.
  std::map<Location, bool> is_damaged;
  for (const Diagnostic& diagnostic : syntax_.diagnostics) {
    if (diagnostic.severity != Severity::Error) continue;
    for (size_t index = is_damaged.empty() ? 0 : syntax_.rules.size(); index < syntax_.rules.size(); ++index) {
      for (const Definition& definition : syntax_.rules[index].definitions) {
        const uint32_t begin = definition.whole.begin;
        if (!syntax_.rules[index].implicit)
          is_damaged[{definition.name.file, {begin, begin}}] = syntax_.rules[index].damaged;
      }
    }
    const auto next = is_damaged.upper_bound(diagnostic.where);
    if (next == is_damaged.begin() || std::prev(next)->first.file != diagnostic.where.file) return true;
    if (!std::prev(next)->second) return true;
  }
  return false;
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
