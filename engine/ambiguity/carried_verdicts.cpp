#include "engine/ambiguity/carried_verdicts.h"

#include <algorithm>
#include <set>
#include <utility>

#include "engine/ambiguity/correspondence.h"
#include "engine/ambiguity/flaws/acceptance.h"
#include "engine/ambiguity/warnings.h"

namespace earley::inline ambiguity {
namespace {

/// The symbols that derive one of `targets`, using only the productions that `counts`.
template <typename Counts>
std::vector<bool> symbols_above(const Grammar& grammar, std::span<const SymbolId> targets, Counts counts) {
  std::vector<Graph::Edge> users;
  for (const ProductionId production : grammar.productions()) {
    if (!counts(production)) continue;
    for (const SymbolId symbol : grammar.rhs(production))
      users.emplace_back(symbol, grammar.production(production).lhs);
  }
  return reachable_from(Graph(grammar.symbol_count(), users), targets);
}

/// Each carry() turns a value about the searched language into one about the edited, and returns whether it could.
class VerdictCarrier {
 public:
  VerdictCarrier(const Language& searched, const Verdicts& verdicts, const Language& edited, const std::string& reason)
      : searched_(searched),
        found_(verdicts),
        edited_(edited),
        match_(searched, edited),
        has_same_lexer_(match_.has_same_lexer()),
        carried_(undecided(edited, reason)) {}

  Verdicts run(const std::optional<StandingConflicts>& newest) && {
    if (!match_.has_same_precedence()) return std::move(carried_);
    find_changes();
    carry_sources();
    for (const SymbolId symbol : searched_.grammar().nonterminals()) carry_other_rule(symbol);
    carry_grammar_verdict();
    for (TokenAmbiguity ambiguity : found_.token_ambiguities) {
      if (carry(ambiguity)) carried_.token_ambiguities.push_back(std::move(ambiguity));
    }
    carry_conflicts(newest);
    carry_flaws();
    carried_.diagnostics = warnings_of(edited_, carried_);
    return std::move(carried_);
  }

 private:
  void find_changes() {
    std::vector<SymbolId> changed;
    for (const SymbolId symbol : searched_.grammar().nonterminals()) {
      if (!match_.is_unchanged(symbol)) changed.push_back(symbol);
    }
    has_change_below_ = symbols_above(searched_.grammar(), changed, [](ProductionId) { return true; });
  }

  void carry_sources() {
    std::vector<SymbolId> sources;
    for (const SymbolId symbol : searched_.grammar().nonterminals()) {
      if (!found_.rules[symbol].is_source()) continue;
      RuleVerdict verdict = found_.rules[symbol];
      if (carry(*verdict.flaw) && carry(verdict)) {
        sources.push_back(match_.symbol(symbol));
        carried_.rules[sources.back()] = std::move(verdict);
      }
    }
    if (sources.empty()) return;
    const Grammar& grammar = edited_.grammar();
    const std::vector<bool> productive = productive_symbols(grammar);
    reaches_source_ = symbols_above(grammar, sources, [&](ProductionId production) {
      return std::ranges::all_of(grammar.rhs(production), [&](SymbolId symbol) { return productive[symbol]; });
    });
  }

  void carry_flaws() {
    // To parse the tags' texts would be too slow here. A tag that the code action writes has the witness itself.
    const auto texts_in = [](const Language& language) {
      std::set<std::string> texts;
      for (const FlawTag& tag : language.tags().accepted_flaws) texts.insert(tag.sample.text.text());
      return texts;
    };
    const std::set<std::string> texts = texts_in(edited_);
    const bool keeps_its_tags = std::ranges::includes(texts, texts_in(searched_));
    for (Flaw flaw : found_.flaws) {
      if (!carry(flaw)) continue;
      if (flaw.acceptance == Flaw::Acceptance::FlawTag && !keeps_its_tags) flaw.acceptance = Flaw::Acceptance::None;
      if (flaw.witness.text && texts.contains(*flaw.witness.text)) flaw.acceptance = Flaw::Acceptance::FlawTag;
      carried_.flaws.push_back(std::move(flaw));
    }
    accept_by_rule_tags(edited_, carried_.flaws);
  }

  void carry_other_rule(SymbolId symbol) {
    const SymbolId now = match_.symbol(symbol);
    if (now == kNone || found_.rules[symbol].is_source() || searched_.grammar().symbol(symbol).is_helper()) return;
    if (has_change_below_[symbol] && !inherits_still(found_.rules[symbol], now)) return;
    RuleVerdict verdict = found_.rules[symbol];
    if (carry(verdict)) carried_.rules[now] = std::move(verdict);
  }

  void carry_grammar_verdict() {
    const std::vector<SymbolId>& entries = edited_.grammar().entries;
    const bool is_unchanged = std::ranges::equal(searched_.grammar().entries, entries, [&](SymbolId was, SymbolId now) {
      return !has_change_below_[was] && match_.symbol(was) == now;
    });
    const auto inherits = [&](SymbolId entry) { return inherits_still(found_.grammar, entry); };
    if (!is_unchanged && std::ranges::none_of(entries, inherits)) return;
    RuleVerdict verdict = found_.grammar;
    if ((!verdict.flaw || carry(*verdict.flaw)) && carry(verdict)) carried_.grammar = std::move(verdict);
  }

  void carry_conflicts(const std::optional<StandingConflicts>& newest) {
    carried_.warns_of_conflicts = found_.warns_of_conflicts && (!newest || newest->are_news);
    for (ExplainedConflict conflict : found_.conflicts) {
      if (newest && !newest->names.contains({conflict.rule, conflict.token, conflict.kind})) continue;
      if (!carry(conflict.sides[0].move.where) || !carry(conflict.sides[1].move.where)) continue;
      if (conflict.source != kNone) conflict.source = match_.symbol(conflict.source);
      carried_.conflicts.push_back(std::move(conflict));
    }
  }

  bool inherits_still(const RuleVerdict& verdict, SymbolId now) const {
    const SymbolId source = verdict.source == kNone ? kNone : match_.symbol(verdict.source);
    return source != kNone && carried_.rules[source].is_source() && reaches_source_[now];
  }

  bool carry_symbol(SymbolId& symbol) const { return (symbol = match_.symbol(symbol)) != kNone; }

  bool carry_production(ProductionId& production) const {
    return production == kNone || (production = match_.production(production)) != kNone;
  }

  bool carry(Location& where) const {
    const std::optional<Location> now = match_.location(where);
    if (now) where = *now;
    return now.has_value();
  }

  bool carry(Flaw& flaw) const {
    for (Tree& tree : flaw.trees) {
      for (TreeNode& node : tree.nodes) {
        if (!carry_symbol(node.symbol) || !carry_production(node.production)) return false;
      }
    }
    if (flaw.sentence && (has_change_below_[flaw.sentence->rule] || !carry(*flaw.sentence))) flaw.sentence.reset();
    if (!carry(flaw.witness) || (flaw.keyword && !carry_symbol(flaw.keyword->names))) return false;
    for (SymbolId& echo : flaw.echoes) carry_symbol(echo);
    std::erase(flaw.echoes, kNone);
    return std::ranges::all_of(flaw.cause.competitors, [this](Competitor& competitor) {
      return carry_production(competitor.production) && carry(competitor.where);
    });
  }

  bool carry(Witness& witness) const {
    if (!has_same_lexer_) witness.text.reset();
    return carry_symbol(witness.rule) &&
           std::ranges::all_of(witness.tokens, [this](SymbolId& token) { return carry_symbol(token); });
  }

  /// All but its flaw. A witness that has no trees to vouch for it lasts only while nothing below its rule changes.
  bool carry(RuleVerdict& verdict) const {
    const auto carry_or_drop = [&](std::optional<Witness>& witness) {
      if (!witness) return;
      const bool has_trees = verdict.flaw && &witness == &verdict.witness && witness->rule == verdict.source;
      if ((!has_trees && has_change_below_[witness->rule]) || !carry(*witness)) witness.reset();
    };
    carry_or_drop(verdict.witness);
    carry_or_drop(verdict.sentence);
    return verdict.source == kNone || carry_symbol(verdict.source);
  }

  bool carry(TokenAmbiguity& ambiguity) const {
    if (!has_same_lexer_ || has_change_below_[ambiguity.rule] || !carry_symbol(ambiguity.rule)) return false;
    for (std::vector<Token>& cut : ambiguity.cuts) {
      if (!std::ranges::all_of(cut, [this](Token& token) { return carry_symbol(token.terminal); })) return false;
    }
    return std::ranges::all_of(ambiguity.terminals,
                               [this](SymbolId& terminal) { return terminal == kNone || carry_symbol(terminal); });
  }

  const Language& searched_;
  const Verdicts& found_;
  const Language& edited_;
  Correspondence match_;
  bool has_same_lexer_;
  Verdicts carried_;
  /// Numbered as in the searched language.
  std::vector<bool> has_change_below_;
  /// Numbered as in the edited language.
  std::vector<bool> reaches_source_;
};

}  // namespace

std::optional<StandingConflicts> standing_conflicts(const Language& language, const ToolBuild& build,
                                                    const std::stop_token& stop) {
  if (language.grammar().start == kNone || language.has_errors()) return std::nullopt;
  StandingConflicts standing{.are_news = build.warns_of_conflicts};
  if (language.tool().parser() == ParserKind::Earley) return standing;
  const std::shared_ptr<const ParserTables> tables = language.tool().tables(kNone, stop);
  if (!tables) return std::nullopt;
  if (!tables->has_choices()) return standing;
  const Grammar& grammar = tables->grammar();
  tables->for_each_conflict([&](const Conflict& conflict) {
    if (++standing.count <= kMaxListedConflicts) {
      standing.names.emplace(grammar.symbol(grammar.production(conflict.moves[1].production).lhs).name,
                             grammar.symbol(conflict.terminal).name, tables->name_of(conflict));
    }
    return !stop.stop_requested();
  });
  return standing;
}

void borrow_conflicts(const Language& language, Verdicts& incomplete, const Verdicts& carried) {
  if (carried.conflicts.empty()) return;
  incomplete.conflicts = carried.conflicts;
  incomplete.warns_of_conflicts = carried.warns_of_conflicts;
  incomplete.diagnostics = warnings_of(language, incomplete);
}

Verdicts carry_verdicts(const Language& searched, const Verdicts& verdicts, const Language& edited,
                        const std::string& reason, const std::optional<StandingConflicts>& newest) {
  if (searched.grammar().start == kNone || edited.grammar().start == kNone) {
    return undecided(edited, reason);
  }
  return VerdictCarrier(searched, verdicts, edited, reason).run(newest);
}

}  // namespace earley::inline ambiguity
