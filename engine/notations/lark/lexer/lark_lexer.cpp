#include "engine/notations/lark/lexer/lark_lexer.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "engine/notations/lark/lexer/contextual.h"
#include "engine/notations/lark/lexer/dead_tokens.h"
#include "engine/notations/lark/lexer/dynamic_scanner.h"
#include "engine/notations/lark/lexer/stream_maker.h"

namespace earley::lark {
namespace {

bool is_only_declared(const Rule& rule) { return rule.alternatives.empty() && !rule.damaged; }

/// By symbol: the rule that Lark puts its uses in. Groups and options are multiplied out, but repetitions are rules.
std::vector<SymbolId> hosts_of(const Grammar& grammar) {
  std::vector<SymbolId> hosts(grammar.symbol_count(), kNone);
  std::vector<SymbolId> pending;
  for (const SymbolId symbol : grammar.nonterminals()) {
    const Symbol::Kind kind = grammar.symbol(symbol).kind;
    if (kind == Symbol::Kind::Rule || kind == Symbol::Kind::Repetition) pending.push_back(hosts[symbol] = symbol);
  }
  for (size_t index = 0; index < pending.size(); ++index) {
    for (const ProductionId production : grammar.productions_of(pending[index])) {
      for (const SymbolId symbol : grammar.rhs(production)) {
        if (grammar.is_terminal(symbol) || hosts[symbol] != kNone) continue;
        hosts[symbol] = hosts[pending[index]];
        pending.push_back(symbol);
      }
    }
  }
  return hosts;
}

/// Lark drops the rules that no other rule uses, again and again, and then the terminals that are left unused.
std::vector<uint64_t> terminals_kept_for(SymbolId start, const Grammar& grammar) {
  const std::vector<SymbolId> hosts = hosts_of(grammar);
  std::vector<Graph::Edge> edges;
  std::vector<uint32_t> use_counts(grammar.symbol_count());
  for (const ProductionId production : grammar.productions()) {
    const SymbolId user = hosts[grammar.production(production).lhs];
    for (const SymbolId symbol : grammar.rhs(production)) {
      if (user == kNone || hosts[symbol] == user) continue;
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
  LarkLexer(LexerKind kind, const Syntax& syntax, const Grammar& grammar, std::unique_ptr<const LalrCache> lalr,
            std::vector<Diagnostic>& diagnostics)
      : kind_(kind),
        syntax_(syntax),
        grammar_(grammar),
        tags_(lexer_tags_of(syntax, grammar, diagnostics)),
        indentation_(is_dynamic() ? Indentation() : indentation_of(syntax, grammar, tags_)),
        terminals_(syntax, grammar, tags_, indentation_, diagnostics),
        lalr_(std::move(lalr)),
        speller_(terminals_.automaton(), indentation_.tokens),
        unmade_(tokens_left_to_code(syntax, grammar, [&](SymbolId terminal) { return !is_declared(terminal); })) {
    std::vector<std::string_view> names;
    for (const SymbolId terminal : unmade_) names.emplace_back(grammar.symbol(terminal).name);
    if (!names.empty()) caveat_ = fmt::format("a custom lexer for {}", fmt::join(names, ", "));
    std::erase_if(unmade_, [&](SymbolId terminal) {
      return std::ranges::count(tags_.patterns, terminal, &LexerTags::Pattern::terminal) > 0;
    });
  }

  std::optional<std::string> spell_with(std::span<const SymbolId> terminals, std::span<const std::string> texts,
                                        SymbolId start, uint64_t seed) const override {
    return speller_.spell(*this, terminals, texts, start, seed);
  }

  const TokenAutomaton* automaton() const override { return &terminals_.automaton(); }
  bool tries(SymbolId terminal, SymbolId start) const override { return kept_for(start).contains(terminal); }
  std::string caveat() const override { return caveat_; }
  bool locates_code() const override { return true; }
  std::span<const SymbolId> unmade_tokens() const override { return unmade_; }
  const LalrCache& lalr() const { return *lalr_; }

 private:
  bool is_declared(SymbolId terminal) const {
    const RuleId rule = grammar_.symbol(terminal).rule;
    const bool is_made_here = terminal == indentation_.tokens.indent || terminal == indentation_.tokens.dedent;
    return !is_made_here && rule != kNone && is_only_declared(syntax_.rules[rule]);
  }

  bool is_dynamic() const { return kind_ == kDynamic || kind_ == kDynamicComplete; }

  Input cut(const Source& source) const override {
    if (terminals_.is_over_limit()) {
      return TokenStream{.error = LexError{{}, "One of the grammar's terminals is over a limit.", true}};
    }
    if (is_dynamic()) return make_dynamic_scanner(kind_, terminals_, source);
    StreamMaker maker(terminals_, indentation_, source);
    if (kind_ == kBasic) {
      maker.add_rest(kept_for(source.start));
    } else if (source.inquiry != nullptr || !maker.add_rest_unless_contested()) {
      // Only where two terminals compete does the parser's state make a difference.
      return cut_in_context(terminals_, indentation_, *lalr_, grammar_, source);
    }
    return std::move(maker.stream());
  }

  std::vector<DeadToken> find_dead_tokens() const override {
    // A rule that was not read may be the very one in which a terminal has no rival.
    if (is_dynamic() || std::ranges::count(syntax_.diagnostics, Severity::Error, &Diagnostic::severity) > 0) return {};
    return dead_tokens_of(terminals_, {syntax_, grammar_, terminals_.automaton()}, [&] { return contexts(); });
  }

  /// For `contextual`, those of the states that a token leads to. None if the tables are over the limit.
  LexerContexts contexts() const {
    std::set<std::vector<uint64_t>> contexts;
    for (const SymbolId start : grammar_.entries) {
      if (kind_ == kBasic) {
        contexts.emplace(kept_for(start).bits.begin(), kept_for(start).bits.end());
        continue;
      }
      const auto tables = lalr_->tables_for(start);
      if (tables == nullptr) return {};
      const LrAutomaton& states = tables->automaton();
      std::set<LrState> lexing{0};
      for (const LrState state : states.states()) {
        for (const LrAutomaton::Transition& transition : states.transitions(state)) {
          if (grammar_.is_terminal(transition.symbol)) lexing.insert(transition.target);
        }
      }
      for (const LrState state : lexing) {
        std::vector<uint64_t> allowed = no_terminals(grammar_);
        std::ranges::copy(states.shifts(state), allowed.begin());
        for (const uint32_t reduction : states.reductions(state)) {
          unite(std::span(allowed).first(states.shifts(state).size()), states.look_ahead(reduction));
        }
        if (indentation_.exists()) set_bit(allowed, indentation_.tokens.newline);
        contexts.insert(std::move(allowed));
      }
    }
    return {contexts.begin(), contexts.end()};
  }

  Expected kept_for(SymbolId start) const {
    const std::lock_guard lock(kept_mutex_);
    std::vector<uint64_t>& kept = kept_[start];
    if (kept.empty()) {
      kept = terminals_kept_for(start, grammar_);
      if (indentation_.exists()) set_bit(kept, indentation_.tokens.newline);
    }
    return {kept};
  }

  LexerKind kind_;
  const Syntax& syntax_;
  const Grammar& grammar_;
  LexerTags tags_;
  Indentation indentation_;
  Terminals terminals_;
  std::unique_ptr<const LalrCache> lalr_;
  Speller speller_;
  std::vector<SymbolId> unmade_;
  std::string caveat_;
  mutable std::mutex kept_mutex_;
  mutable std::map<SymbolId, std::vector<uint64_t>> kept_;
};

}  // namespace

ChosenLexer make_lexer(std::optional<LexerKind> kind, const Syntax& syntax, const Grammar& grammar,
                       std::vector<Diagnostic>& diagnostics) {
  // The tables that decide the default also serve the lexer.
  auto lalr = std::make_unique<const LalrCache>(syntax, grammar);
  if (!kind && grammar.start != kNone && std::ranges::none_of(syntax.rules, is_only_declared)) {
    const auto tables = lalr->tables_for(grammar.start);
    if (!tables || !collisions_in(*tables, 1).empty()) kind = kDynamic;
  }
  if (!kind) kind = kContextual;
  return {*kind, std::make_unique<LarkLexer>(*kind, syntax, grammar, std::move(lalr), diagnostics)};
}

const LalrCache& lalr_tables_of(const Lexer& lexer) { return static_cast<const LarkLexer&>(lexer).lalr(); }

}  // namespace earley::lark
