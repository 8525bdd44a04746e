#include "engine/ambiguity/verdict_cache.h"

#include <algorithm>

#include "engine/base/sequence_set.h"
#include "engine/grammar/lr/actions.h"

namespace earley::inline ambiguity {
namespace {

uint64_t hash_of_name(const Symbol& symbol) {
  return mix_hash(std::hash<std::string>()(symbol.name), static_cast<uint64_t>(symbol.kind));
}

}  // namespace

std::vector<uint64_t> sub_grammar_hashes(const Ledger& ledger) {
  const Grammar& grammar = ledger.grammar();
  std::vector<uint64_t> hashes(grammar.symbol_count());
  for (const SymbolId terminal : grammar.terminals()) {
    const PrecedenceRank rank = !grammar.declares_precedence() ? PrecedenceRank{} : grammar.ranks[terminal];
    hashes[terminal] = mix_hash(mix_hash(hash_of_name(grammar.symbol(terminal)), rank.level),
                                static_cast<uint64_t>(rank.associativity) * 2 + (terminal == kEndOfInput ? 1 : 0));
  }
  const Components& components = ledger.components();
  for (uint32_t component = 0; component < components.members.size(); ++component) {
    std::vector<SymbolId> members(components.members[component].begin(), components.members[component].end());
    if (grammar.is_terminal(members[0])) continue;
    std::ranges::sort(members);
    // Until the component has a hash, its members are known by their rank in it.
    for (size_t rank = 0; rank < members.size(); ++rank) hashes[members[rank]] = rank;
    uint64_t hash = 1 + static_cast<uint64_t>(grammar.lr_method);
    for (const SymbolId member : members) {
      hash =
          mix_hash(mix_hash(hash, hash_of_name(grammar.symbol(member))), static_cast<uint64_t>(ledger.caveat(member)));
      for (const ProductionId id : grammar.productions_of(member)) {
        if (!derives_a_sentence(grammar, ledger.productive(), id)) continue;
        const Production& production = grammar.production(id);
        hash = mix_hash(mix_hash(hash, production.length), static_cast<uint64_t>(production.caveat));
        hash = mix_hash(hash, production.dynamic_precedence);
        hash = mix_hash(hash, production.precedence == kNone ? 0 : hashes[production.precedence]);
        for (const SymbolId symbol : grammar.rhs(id)) hash = mix_hash(hash, hashes[symbol]);
      }
    }
    for (const SymbolId member : members) hashes[member] = mix_hash(hash, hashes[member]);
  }
  return hashes;
}

void append_rules(const Grammar& grammar, std::vector<uint64_t>& task) {
  const auto add = [&](auto... values) { (task.push_back(static_cast<uint64_t>(values)), ...); };
  add(grammar.lr_method, grammar.start, grammar.entries.size(), grammar.ranks.size(), grammar.symbol_count(),
      grammar.item_count());
  for (const SymbolId entry : grammar.entries) add(entry);
  for (const PrecedenceRank& rank : grammar.ranks) add(rank.level, rank.associativity);
  for (SymbolId id = 0; id < grammar.symbol_count(); ++id) {
    add(hash_of_name(grammar.symbol(id)), grammar.symbol(id).written, grammar.symbol(id).owner);
  }
  for (const ProductionId id : grammar.productions()) {
    const Production& production = grammar.production(id);
    add(production.lhs, production.length, production.caveat, production.precedence, production.written,
        production.dynamic_precedence);
    for (const SymbolId symbol : grammar.rhs(id)) add(symbol);
  }
  if (!grammar.declares_precedence()) return;
  // yacc settles a state's reductions in the order written, and the alternatives of two rules can take turns.
  const auto first = static_cast<ptrdiff_t>(task.size());
  for (const ProductionId id : grammar.productions()) add(id);
  std::ranges::stable_sort(task.begin() + first, task.end(), {},
                           [&](uint64_t id) { return place_in_text(grammar, static_cast<uint32_t>(id)); });
}

VerdictCache::Memory memory_of(VerdictCache::SearchLog log, std::string extent, const Ledger& ledger,
                               const Grammar& grammar, const Verdicts& verdicts) {
  const std::vector<uint64_t> hashes = sub_grammar_hashes(ledger);
  VerdictCache::Memory memory{.log = std::move(log), .extent = std::move(extent)};
  memory.log.proofs.resize(hashes.size());
  for (const SymbolId symbol : ledger.grammar().nonterminals()) {
    memory.log.proofs[symbol] = {ledger.cleared_by(symbol), ledger.proved_alone_by(symbol)};
    memory.symbols[hashes[symbol]] = memory.log.proofs[symbol];
  }
  const auto keep = [&](const Witness& witness) {
    VerdictCache::Source& source = memory.sources.emplace_back(VerdictCache::Source{grammar.symbol(witness.rule).name});
    for (const SymbolId token : witness.tokens) source.tokens.push_back(grammar.symbol(token).name);
  };
  for (const RuleVerdict& rule : verdicts.rules) {
    if (rule.is_source()) keep(*rule.witness);
  }
  for (const Flaw& flaw : verdicts.flaws) keep(flaw.witness);
  return memory;
}

std::vector<Candidate> earlier_witnesses(const VerdictCache::Memory& memory, const Grammar& grammar) {
  if (memory.sources.empty()) return {};
  std::unordered_map<std::string_view, SymbolId> terminals;
  std::unordered_map<std::string_view, SymbolId> rules;
  for (SymbolId id = 1; id < grammar.symbol_count(); ++id) {
    if (!grammar.symbol(id).is_helper())
      (grammar.is_terminal(id) ? terminals : rules).emplace(grammar.symbol(id).name, id);
  }
  std::vector<Candidate> witnesses;
  for (const VerdictCache::Source& source : memory.sources) {
    const auto is_known = [&](const std::string& name) { return terminals.contains(name); };
    if (!rules.contains(source.rule) || !std::ranges::all_of(source.tokens, is_known)) continue;
    Candidate candidate{rules[source.rule]};
    for (const std::string& name : source.tokens) candidate.tokens.push_back(terminals[name]);
    witnesses.push_back(std::move(candidate));
  }
  return witnesses;
}

}  // namespace earley::inline ambiguity
