// How a client names a sample or a witness, so that it is found again after edits with no state on either side.
#pragma once

#include "server/workspace/context.h"

namespace earley::inline features {

struct Target {
  std::string uri;
  /// A cursor, in a sample or a rule.
  std::optional<lsp::Position> position;

  /// A sample. If its id is gone but there are as many samples as before, it is its text that has been edited.
  std::optional<std::string> id;
  std::optional<uint32_t> index;
  std::optional<uint32_t> among;

  /// A rule's witness. The text keeps it in view when an edit has ended the ambiguity.
  std::optional<std::string> rule;
  std::optional<std::string> text;
};
EARLEY_JSON(Target, uri, position, id, index, among, rule, text)

/// The rule that a sample was parsed from, or empty.
std::string rule_name_of(const Language& language, const SampleResult& result);

/// One for each result.
std::vector<Target> sample_targets(const Document& document, std::span<const SampleResult> results);
/// `rule` is a source of ambiguity.
Target witness_target(const Document& document, SymbolId rule);
Target token_ambiguity_target(const Document& document, const TokenAmbiguity& ambiguity);

/// The sample whose tag, or whose `@tree`, the cursor is in; or null.
const Sample* sample_at(const Language& language, uint32_t offset);
/// Several for `file=`.
std::span<const SampleResult> results_of(const Sample& sample, std::span<const SampleResult> results);
/// The one to show for them all: the first that fails, else the first.
const SampleResult& most_telling(std::span<const SampleResult> results);

/// Null if the target names no sample, or none any more.
const SampleResult* find_sample(const Context& context, const Document& document, const Target& target);

/// By RuleId, the symbol that speaks for the rule, or kNone. Of a template's instances it is a source if there is one.
std::vector<SymbolId> symbols_of_rules(const Document& document);

}  // namespace earley::inline features
