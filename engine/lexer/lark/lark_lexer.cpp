#include "engine/lexer/lark/lark_lexer.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/lexer/lark/contextual.h"
#include "engine/lexer/lark/dynamic_scanner.h"

namespace earley {
namespace lark {
namespace {

bool is_only_declared(const Rule& rule) { return rule.alternatives.empty() && !rule.damaged; }

/// Lark drops the rules that no other rule uses, again and again, and then the terminals that are left unused.
std::vector<uint64_t> terminals_kept_for(SymbolId start, const Grammar& grammar) {
  std::vector<Graph::Edge> edges;
  std::vector<uint32_t> use_counts(grammar.symbol_count());
  for (const ProductionId production : grammar.productions()) {
    const SymbolId user = grammar.symbol(grammar.production(production).lhs).owner;
    for (const SymbolId symbol : grammar.rhs(production)) {
      if (grammar.symbol(symbol).owner == user) continue;
      edges.emplace_back(user, symbol);
      ++use_counts[symbol];
    }
  }
  const Graph uses(grammar.symbol_count(), edges);
  if (start != kNone) ++use_counts[start];
  std::vector<SymbolId> unused;
  for (const SymbolId symbol : grammar.nonterminals()) {
    if (use_counts[symbol] == 0) unused.push_back(symbol);
  }
  for (size_t index = 0; index < unused.size(); ++index) {
    for (const SymbolId symbol : uses[unused[index]]) {
      if (--use_counts[symbol] == 0) unused.push_back(symbol);
    }
  }
  std::vector<uint64_t> kept = no_terminals(grammar);
  for (const SymbolId terminal : grammar.terminals()) {
    if (use_counts[terminal] > 0) set_bit(kept, terminal);
  }
  return kept;
}

class LarkLexer final : public Utf8Lexer {
 public:
  LarkLexer(LexerKind kind, const Syntax& syntax, const Grammar& grammar, std::vector<Diagnostic>& diagnostics)
      : kind_(kind),
        syntax_(syntax),
        grammar_(grammar),
        indentation_(is_dynamic() ? Indentation() : indentation_of(syntax, grammar)),
        terminals_(syntax, grammar, indentation_.tokens.newline, diagnostics),
        lalr_(syntax, grammar),
        speller_(syntax, grammar, indentation_.tokens) {}

  std::optional<std::string> spell(std::span<const SymbolId> terminals, SymbolId start, uint64_t seed) const override {
    return speller_.spell(*this, terminals, start, seed);
  }

  std::string caveat() const override {
    const std::vector<bool> used = used_terminals(grammar_);
    std::vector<std::string_view> names;
    for (const SymbolId terminal : grammar_.terminals()) {
      const Symbol& symbol = grammar_.symbol(terminal);
      const bool is_made_here = terminal == indentation_.tokens.indent || terminal == indentation_.tokens.dedent;
      if (used[terminal] && !is_made_here && symbol.rule != kNone && is_only_declared(syntax_.rules[symbol.rule])) {
        names.emplace_back(symbol.name);
      }
    }
    return names.empty() ? "" : fmt::format("the custom lexer that makes {}", fmt::join(names, ", "));
  }

 private:
  bool is_dynamic() const { return kind_ == LexerKind::Dynamic || kind_ == LexerKind::DynamicComplete; }

  Input cut(const Source& source) const override {
    if (is_dynamic()) return make_dynamic_scanner(kind_, terminals_, source);
    Cutter cutter(terminals_, source.text);
    if (kind_ == LexerKind::Basic) {
      std::vector<uint64_t> kept = terminals_kept_for(source.start, grammar_);
      if (indentation_.exists()) set_bit(kept, indentation_.tokens.newline);
      return cut_alike(cutter, {kept}, source, OnRivals::GoOn);
    }
    // Where no two terminals compete, the parser's state makes no difference, and need not be worked out.
    const uint64_t all = ~uint64_t{0};
    cutter.watch_for_rivals();
    TokenStream stream = cut_alike(cutter, {{&all, 1}}, source, OnRivals::Stop);
    if (!cutter.has_met_rivals()) return stream;
    const LalrTables* tables = lalr_.tables_for(source.start);
    return cut_in_context(terminals_, indentation_, tables, grammar_, source);
  }

  enum class OnRivals : uint8_t { GoOn, Stop };

  /// With the same terminals allowed everywhere.
  TokenStream cut_alike(Cutter& cutter, Expected allowed, const Source& source, OnRivals on_rivals) const {
    TokenStream stream = empty_stream_for(source);
    Indenter indenter(indentation_, source.text, stream);
    Cutter::Cut cut = cutter.next(source.begin, allowed);
    for (; cut.kind == Cutter::Cut::Kind::Token; cut = cutter.next(cut.token.span.end, allowed)) {
      indenter.add(cut.token);
      if (must_give_up(stream, source)) stream.error = token_limit_at(cut.token.span.end);
      if (stream.error || (on_rivals == OnRivals::Stop && cutter.has_met_rivals())) return stream;
    }
    stream.error = error_of(cut, source.text);
    if (!stream.error) indenter.finish();
    return stream;
  }

  LexerKind kind_;
  const Syntax& syntax_;
  const Grammar& grammar_;
  Indentation indentation_;
  Terminals terminals_;
  LalrCache lalr_;
  Speller speller_;
};

}  // namespace
}  // namespace lark

LexerKind default_lark_lexer(const Syntax& syntax, const Grammar& grammar) {
  if (grammar.start == kNone || std::ranges::any_of(syntax.rules, lark::is_only_declared)) return LexerKind::Contextual;
  const lark::LalrCache lalr(syntax, grammar);
  const lark::LalrTables* tables = lalr.tables_for(grammar.start);
  return tables == nullptr || tables->has_unsettled_conflict() ? LexerKind::Dynamic : LexerKind::Contextual;
}

std::unique_ptr<Lexer> make_lark_lexer(LexerKind kind, const Syntax& syntax, const Grammar& grammar,
                                       std::vector<Diagnostic>& diagnostics) {
  return std::make_unique<lark::LarkLexer>(kind, syntax, grammar, diagnostics);
}

}  // namespace earley
