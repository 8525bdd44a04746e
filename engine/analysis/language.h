#pragma once

#include "engine/frontend/tool.h"
#include "engine/notations/detection.h"

namespace earley::inline analysis {

struct LoadOptions {
  ReadOptions read;
  Choices choices;
};

/// One version of a grammar file in any notation, with all that follows from it alone.
class Language : public LoadedGrammar {
 public:
  explicit Language(const SharedFile& file, const LoadOptions& options = {});

  /// The program that the file is for.
  const Tool& tool() const { return *tool_; }

  /// What reading the file and building its lexer found, in no order. It needs no facts.
  std::vector<Diagnostic> reading_diagnostics() const;
  /// All that needs no sample, no tables and no verdict: syntax, tags, tokens, symbols and the tool's objections.
  std::vector<Diagnostic> diagnostics() const;

 private:
  Language(Syntax&& syntax, const Choices& choices);

  std::unique_ptr<const Tool> tool_;
};

}  // namespace earley::inline analysis
