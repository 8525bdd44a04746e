// Uses the engine as a library: prints how many parses the argument has as a sum, such as "n + n + n".
#include <iostream>

#include "engine/analysis/text_parser.h"
#include "engine/earley/count.h"

int main(int argc, char** argv) {
  if (argc != 2) {
    std::cerr << "usage: count_parses SENTENCE\n";
    return 2;
  }
  const earley::Language language(std::make_shared<earley::SourceFile>("sum.g", "E -> E + E | n"));
  earley::TextParser parser(language);
  const earley::Parse parse = parser.parse(argv[1]);
  if (!parse.accepted()) {
    std::cerr << "not accepted\n";
    return 1;
  }
  std::cout << earley::count_trees(parse.forest).text << '\n';
}
