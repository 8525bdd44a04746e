#pragma once

#include "engine/frontend/tool.h"
#include "engine/notations/detection.h"

namespace earley::inline analysis {

class Language;
class OutsideRanker;

/// What a `@model` tag names, or a warning that says why it cannot be used. Both are empty where there is no tag.
struct TaggedModel {
  std::shared_ptr<const OutsideRanker> ranker;
  std::optional<Diagnostic> warning;
};

struct LoadOptions {
  ReadOptions read;
  Choices choices;
  /// Models belong to a higher layer. Without this, `@model` has no effect.
  TaggedModel (*load_model)(const Language&, const FileLoader&) = nullptr;
};

/// One version of a grammar file in any notation, with all that follows from it alone.
class Language : public LoadedGrammar {
 public:
  explicit Language(const SharedFile& file, const LoadOptions& options = {});

  /// The program that the file is for.
  const Tool& tool() const { return *tool_; }
  const TaggedModel& model() const { return model_; }

  /// What reading the file and building its lexer found, in no order. It needs no facts.
  std::vector<Diagnostic> reading_diagnostics() const;
  /// All that needs no sample, no tables and no verdict: syntax, tags, tokens, symbols and the tool's objections.
  std::vector<Diagnostic> diagnostics() const;

 private:
  Language(Syntax&& syntax, const Choices& choices);

  std::unique_ptr<const Tool> tool_;
  TaggedModel model_;
};

}  // namespace earley::inline analysis
