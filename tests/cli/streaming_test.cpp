#include <doctest/doctest.h>

#include <sstream>

#include "engine/analysis/text_parser.h"
#include "server/cli/parse_export.h"
#include "tests/support/fixtures.h"

namespace earley::testing {

TEST_CASE("a streamed tree is what its format has for the whole tree") {
  const auto language = load("grammar g; s: e* EOF; e: e e | o ('[' | W)+ o; o: '!'?; W: [a-z] ' '?;", "g.g4");
  const SourceFile file("text", "a [b!c");
  TextParser parser(*language);
  const Parse parse = parser.parse(file.text());
  REQUIRE(parse.accepted());
  const Count count = count_trees(parse.forest);
  const ParsedText parsed{*language, file, {0, 6}, parse.forest, count};
  for (const std::string_view format : {"brackets", "tokens", "text", "dot"}) {
    for (uint64_t number = 1; number <= 8; ++number) {
      const ExportOptions options{.tree = number};
      const std::vector<Tree> trees = chosen_trees(parsed, options);
      std::ostringstream out;
      tree_streamer(parsed, options, number % 2 == 0 && format != "text" ? &trees : nullptr, format)(out);
      CHECK(out.str() == export_trees(parsed, trees, format));
    }
  }
  CHECK_FALSE(tree_streamer(parsed, {.trees = 2}, nullptr, "brackets"));
}

}  // namespace earley::testing
