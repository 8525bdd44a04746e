#include <string>

#include "tests/fuzz/checks.h"

using namespace earley;
using namespace earley::fuzzing;

// The input is the scanner, and also the text that it cuts.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  std::string files = "// @scanner s.l\n%token A B C END 0\n%%\ns: %empty | s A | s B C | s '(' s ')';";
  (files += '\0') += text_of(data, size);
  check_reader(files, "yacc");
  return 0;
}
