#include "server/features/targets.h"

#include <fmt/format.h>

#include <algorithm>

namespace earley::inline features {

std::string rule_name_of(const Language& language, const SampleResult& result) {
  return result.rule == kNone ? "" : language.grammar().symbol(result.rule).name;
}

std::vector<Target> sample_targets(const Document& document, std::span<const SampleResult> results) {
  std::vector<Target> targets;
  std::map<size_t, size_t> copies;
  for (const SampleResult& result : results) {
    const std::string& content = result.file ? result.file->path() : result.sample->text.text();
    const size_t hash = std::hash<std::string>()(rule_name_of(document.language(), result) + '\n' + content);
    targets.push_back({.uri = document.uri(),
                       .id = fmt::format("{:x}-{}", hash, copies[hash]++),
                       .index = targets.size(),
                       .among = results.size()});
  }
  return targets;
}

Target witness_target(const Document& document, SymbolId rule) {
  const std::optional<Witness>& witness = document.verdicts().rules[rule].witness;
  return {.uri = document.uri(),
          .rule = document.language().grammar().symbol(rule).name,
          .text = witness ? witness->text : std::nullopt};
}

Target token_ambiguity_target(const Document& document, const TokenAmbiguity& ambiguity) {
  return {
      .uri = document.uri(), .rule = document.language().grammar().symbol(ambiguity.rule).name, .text = ambiguity.text};
}

const Sample* sample_at(const Language& language, uint32_t offset) {
  for (const Sample& sample : language.tags().samples) {
    if (sample.tag.whole.touches(offset) || (sample.tree && sample.tree->tag.whole.touches(offset))) return &sample;
  }
  return nullptr;
}

std::span<const SampleResult> results_of(const Sample& sample, std::span<const SampleResult> results) {
  // Both are in the order written.
  return {std::ranges::lower_bound(results, &sample, {}, &SampleResult::sample),
          std::ranges::upper_bound(results, &sample, {}, &SampleResult::sample)};
}

const SampleResult& most_telling(std::span<const SampleResult> results) {
  const auto failure = std::ranges::find_if_not(results, &SampleResult::ok);
  return failure != results.end() ? *failure : results.front();
}

const SampleResult* find_sample(const Context& context, const Document& document, const Target& target) {
  if (target.position) {
    const Sample* const sample = sample_at(document.language(), context.offset_of(document.file(), *target.position));
    if (sample == nullptr) return nullptr;
    const std::span<const SampleResult> results = results_of(*sample, document.samples(context.stop));
    return results.empty() ? nullptr : &most_telling(results);
  }
  if (!target.id) return nullptr;
  const std::vector<SampleResult>& results = document.samples(context.stop);
  for (const Target& present : sample_targets(document, results)) {
    if (present.id == target.id) return &results[*present.index];
  }
  return target.among == results.size() && target.index.value_or(kNone) < results.size() ? &results[*target.index]
                                                                                         : nullptr;
}

std::vector<SymbolId> symbols_of_rules(const Document& document) {
  const Grammar& grammar = document.language().grammar();
  const Verdicts& verdicts = document.verdicts();
  std::vector<SymbolId> symbols(document.language().syntax().rules.size(), kNone);
  for (const SymbolId id : IdRange<SymbolId>{0, grammar.symbol_count()}) {
    const Symbol& symbol = grammar.symbol(id);
    if (symbol.is_helper() || symbol.rule == kNone) continue;
    if (symbols[symbol.rule] == kNone || verdicts.rules[id].is_source()) symbols[symbol.rule] = id;
  }
  return symbols;
}

}  // namespace earley::inline features
