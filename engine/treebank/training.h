// Learns a span scorer from a treebank.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>

#include "engine/treebank/span_model.h"
#include "engine/treebank/treebank.h"

namespace earley::inline treebank {

struct EpochReport {
  /// Counting from 1.
  size_t epoch = 0;
  size_t epochs = 0;
  /// For each word.
  double loss = 0;
  /// On the trees that are held out, or where there are none, on those that it learns from.
  double f1 = 0;
  bool is_best = false;
};

struct TrainingOptions {
  uint64_t seed = 1;
  uint32_t width = 120;
  /// The most passes over the trees. Nothing for a number that suits the treebank's size.
  std::optional<uint64_t> epochs;
  WordVectors vectors;
  /// The model does not depend on it.
  SideBySide side_by_side;
  std::function<void(const EpochReport&)> report;
};

struct Training {
  /// As it was after the best epoch.
  SpanModel model;
  EpochReport best;
  size_t learnt_from = 0;
  size_t held_out = 0;
  /// Trees with more than kMaxModelWords words.
  size_t left_out = 0;
  /// Why there is no model, as a clause. Otherwise empty.
  std::string obstacle;
};

/// Each tree has a word.
Training train_span_model(std::vector<TreebankTree> trees, TrainingOptions options);

}  // namespace earley::inline treebank
