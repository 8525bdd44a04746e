// A model as bytes: a signature, the format's version, the size and checksum of the rest, and then its parts in order.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "engine/treebank/span_model.h"

namespace earley::inline treebank {

inline constexpr size_t kMaxModelBytes = size_t{512} << 20;

/// Whether a file starts as a model does. It may be cut short.
bool looks_like_model(std::string_view bytes);

std::string write_model(const SpanModel& model);

/// A model, or why there is none, worded to follow the file's path: "is cut short".
struct ReadModel {
  std::optional<SpanModel> model;
  std::string problem;
};

ReadModel read_model(std::string_view bytes);

}  // namespace earley::inline treebank
