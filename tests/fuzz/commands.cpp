#include <functional>

#include "tests/cli/command_invariants.h"
#include "tests/fuzz/checks.h"

using namespace earley::fuzzing;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string_view text = text_of(data, size);
  check_commands("fuzz.g", text, std::hash<std::string_view>()(text));
  return 0;
}
