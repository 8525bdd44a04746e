#include "tests/fuzz/checks.h"

using namespace earley;
using namespace earley::fuzzing;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  check_reader(text_of(data, size), "jison");
  return 0;
}
