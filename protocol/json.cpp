#include "protocol/json.h"

#include <algorithm>

namespace earley::lsp {

const Json& member(const Json& object, std::initializer_list<const char*> path) {
  static const Json kAbsent;
  const Json* value = &object;
  for (const char* key : path) {
    const auto found = value->find(key);
    if (found == value->end()) return kAbsent;
    value = &*found;
  }
  return *value;
}

void read_value(const Json& json, uint32_t& value) {
  if (!json.is_number_integer() || json.get<double>() < 0) throw std::invalid_argument("not a count");
  value = static_cast<uint32_t>(std::min<uint64_t>(json.get<uint64_t>(), UINT32_MAX));
}

}  // namespace earley::lsp
