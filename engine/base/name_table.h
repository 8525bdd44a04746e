#pragma once

#include <string_view>

#include "engine/base/hash_index.h"

namespace earley::inline base {

/// Numbers distinct names in the order in which they are first added. It refers to their texts.
class NameTable {
 public:
  HashIndex::Added add(std::string_view name) {
    const HashIndex::Added added = index_.add(hash_of(name), [&](uint32_t id) { return names_[id] == name; });
    if (added.is_new) names_.push_back(name);
    return added;
  }

  /// kNone if it is not there.
  uint32_t find(std::string_view name) const {
    return index_.find(hash_of(name), [&](uint32_t id) { return names_[id] == name; });
  }
  bool contains(std::string_view name) const { return find(name) != kNone; }

 private:
  static uint64_t hash_of(std::string_view name) { return std::hash<std::string_view>()(name); }

  HashIndex index_;
  std::vector<std::string_view> names_;
};

}  // namespace earley::inline base
