#pragma once

#include <memory>
#include <optional>
#include <string>

#include "server/features/targets.h"

namespace earley::inline features {

/// A parsed sentence that a target names.
struct ForestSubject {
  Target target;
  Span where;
  SymbolId rule = kNone;
  std::string text;
  /// A sample's belongs to the document.
  const Parse* parse = nullptr;
  std::unique_ptr<Parse> own_parse;
  Count count;
  /// As in SampleResult, with the reason in full.
  std::string obstacle;
  LexerKind lexer = kTokenNames;
  /// Of several parses, the one that the tool takes.
  std::optional<ToolReading> reading;
  /// Null for a witness.
  const SampleResult* sample = nullptr;
  /// Why the tool's parser rejects a sample that the grammar has.
  std::string loss;
};

/// Nothing if the target names no sample and no witness.
std::optional<ForestSubject> find_subject(const Context& context, const Document& document, const Target& target);

/// Empty where there is a forest to show.
std::string why_no_forest(const Language& language, const ForestSubject& subject);

}  // namespace earley::inline features
