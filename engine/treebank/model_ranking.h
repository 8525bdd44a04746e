// Ranks a grammar's readings by a span scorer. A reading's score is the number of its phrases that the model expects to
// be right, less the number that it expects to be wrong.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "engine/analysis/best_readings.h"
#include "engine/syntax/file_loader.h"
#include "engine/treebank/span_model.h"

namespace earley::inline treebank {

/// What a rule's name means to a model.
struct RuleMeaning {
  /// Of a helper or a part.
  bool is_hidden = false;
  /// The labels whose chains have it.
  std::vector<uint32_t> labels;
  uint32_t tag = kNone;
};

class ModelRanker final : public OutsideRanker {
 public:
  ModelRanker(std::shared_ptr<const SpanModel> model, const Language& language);

  BestReadings best(const Forest& forest, std::string_view text, size_t count) const override;

 private:
  std::shared_ptr<const SpanModel> model_;
  /// By symbol.
  std::vector<RuleMeaning> meanings_;
};

/// For LoadOptions::load_model. The language has a `@model` tag.
TaggedModel load_tagged_model(const Language& language, const FileLoader& loader);

}  // namespace earley::inline treebank
