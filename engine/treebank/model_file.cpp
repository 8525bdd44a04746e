#include "engine/treebank/model_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <boost/crc.hpp>
#include <cmath>

namespace earley::inline treebank {

namespace {

static_assert(std::endian::native == std::endian::little);

/// No text starts with its first byte.
constexpr std::string_view kModelSignature =
    "\x89"
    "earley-ls model\n";
/// It must change with the file's layout, with the network and with `features_of`.
constexpr uint32_t kModelVersion = 1;

uint32_t checksum_of(std::string_view bytes) {
  boost::crc_32_type checksum;
  checksum.process_bytes(bytes.data(), bytes.size());
  return checksum.checksum();
}

struct ModelWriter {
  void number(size_t value) {
    const auto narrow = static_cast<uint32_t>(value);
    bytes.append(reinterpret_cast<const char*>(&narrow), sizeof narrow);
  }
  void names(std::span<const std::string> all) {
    number(all.size());
    for (const std::string& name : all) {
      number(name.size());
      bytes += name;
    }
  }
  /// Each keeps its upper 16 bits, rounded. That halves the file, and the trees hardly notice.
  void floats(std::span<const float> all) {
    number(all.size());
    for (const float value : all) {
      const uint32_t rounded = std::bit_cast<uint32_t>(value) + 0x8000;
      bytes += static_cast<char>(rounded >> 16);
      bytes += static_cast<char>(rounded >> 24);
    }
  }

  std::string bytes;
};

/// Past the end it gives zeros and empty lists.
struct ModelReader {
  std::string_view take(size_t count) {
    is_short |= count > rest.size();
    const std::string_view taken = rest.substr(0, is_short ? 0 : count);
    rest.remove_prefix(taken.size());
    return taken;
  }
  uint32_t number() {
    uint32_t value = 0;
    take(sizeof value).copy(reinterpret_cast<char*>(&value), sizeof value);
    return value;
  }
  std::vector<std::string> names() {
    std::vector<std::string> all;
    for (uint32_t count = number(); count > 0 && !is_short; --count) all.emplace_back(take(number()));
    return all;
  }
  Vocabulary vocabulary() {
    Vocabulary all;
    for (const std::string& name : names()) all.add(name);
    return all;
  }
  std::vector<float> floats() {
    const std::string_view bytes = take(size_t{2} * number());
    const auto byte_at = [&](size_t index) -> uint32_t { return static_cast<unsigned char>(bytes[index]); };
    std::vector<float> all(bytes.size() / 2);
    for (size_t at = 0; at < all.size(); ++at)
      all[at] = std::bit_cast<float>(byte_at(2 * at) << 16 | byte_at(2 * at + 1) << 24);
    return all;
  }

  std::string_view rest;
  bool is_short = false;
};

/// Whether its parts fit each other, so that parsing stays inside them.
bool is_sound(const SpanModel& model) {
  constexpr float kLargestWeight = 1e6;
  const auto is_usable = [](float weight) { return std::abs(weight) <= kLargestWeight; };
  const auto is_within = [](size_t count, size_t most) { return count > 0 && count <= most; };
  return is_within(model.width, kMaxModelWidth) && model.vectors.width <= kMaxModelWidth &&
         is_within(model.features.size(), kMaxModelFeatures) && is_within(model.tags.size(), kMaxModelLabels) &&
         is_within(model.labels.size(), kMaxModelLabels) &&
         std::ranges::none_of(model.labels, [](const auto& chain) { return chain.empty(); }) &&
         model.vectors.values.size() == uint64_t{model.vectors.words.size()} * model.vectors.width &&
         model.weights.size() == model.network().shape.weight_count() &&
         std::ranges::all_of(model.weights, is_usable) && std::ranges::all_of(model.vectors.values, is_usable);
}

}  // namespace

bool looks_like_model(std::string_view bytes) {
  return !bytes.empty() && kModelSignature.starts_with(bytes.substr(0, kModelSignature.size()));
}

std::string write_model(const SpanModel& model) {
  ModelWriter body;
  body.number(model.width);
  body.names(model.features.names());
  body.names(model.tags.names());
  body.number(model.labels.size());
  for (const std::vector<std::string>& chain : model.labels) body.names(chain);
  body.number(model.vectors.width);
  body.names(model.vectors.words.names());
  body.floats(model.vectors.values);
  body.floats(model.weights);

  ModelWriter head{std::string(kModelSignature)};
  head.number(kModelVersion);
  head.number(body.bytes.size());
  head.number(checksum_of(body.bytes));
  return head.bytes + body.bytes;
}

ReadModel read_model(std::string_view bytes) {
  if (!looks_like_model(bytes)) return {.problem = "is not a model; `earley-ls train` makes one"};
  ModelReader reader{bytes};
  reader.take(kModelSignature.size());
  if (const uint32_t version = reader.number(); !reader.is_short && version != kModelVersion) {
    return {.problem = fmt::format("is a model in format {}, but this earley-ls reads format {}; train it again",
                                   version, kModelVersion)};
  }
  const uint32_t size = reader.number();
  const uint32_t checksum = reader.number();
  if (reader.is_short || reader.rest.size() < size)
    return {.problem = "is a model that is cut short; copy it or train it again"};
  ReadModel damaged{.problem = "is a model that is damaged; copy it or train it again"};
  if (reader.rest.size() > size || checksum_of(reader.rest) != checksum) return damaged;

  SpanModel model{reader.number(), reader.vocabulary(), reader.vocabulary()};
  for (uint32_t count = reader.number(); count > 0 && !reader.is_short; --count) model.labels.push_back(reader.names());
  model.vectors = {reader.number(), reader.vocabulary(), reader.floats()};
  model.weights = reader.floats();
  if (reader.is_short || !reader.rest.empty() || !is_sound(model)) return damaged;
  return {std::move(model)};
}

}  // namespace earley::inline treebank
