#include <doctest/doctest.h>

#include "engine/edit/actions/scanner_offer.h"
#include "engine/edit/rename.h"
#include "tests/edit/marked_files.h"

namespace earley::testing {
namespace {

using namespace editing;

TEST_CASE("a token is renamed in its scanner, behind a prefix too, and in samples of token names") {
  const MarkedFiles files(R"(
=== p.y
// @scanner s.l
%define api.token.prefix {T_}
%token «NUM»
%%
// @sample «NUM»
s: «‸NUM»;
=== s.l
%{
#define GIVE(name) return T_##name
%}
%%
0 return T_«NUM»; /* T_NUM */
1 GIVE(«NUM»);
2 return parser::make_«NUM»(NUM);
)");
  const Renaming renaming = rename(files.names(), files.occurrence(), "NUMBER", {});
  CHECK(renaming.refusal == "");
  std::multimap<std::string, Span> found;
  for (const Reference& place : renaming.places) found.emplace(place.file().path(), place.occurrence->where.span);
  CHECK(files.with_places(found) == files.with_marked_places());
  CHECK(definition_targets(files.names(), files.names().name_of(files.occurrence())).size() == 4);
}

TEST_CASE("a rename that a scanner's macro would not follow is refused") {
  const MarkedFiles files(
      "=== p.y\n// @scanner s.l\n%token K_IF\n%%\ns: ‸K_IF;\n=== s.l\n%{\n#define KEY(x) return K_##x\n%}\n%%\nif "
      "KEY(IF);\n");
  CHECK(rename(files.names(), files.occurrence(), "WHEN", {}).refusal != "");
}

TEST_CASE("a flex file beside a grammar is offered as its scanner") {
  const MarkedFiles files("=== p.y\n%token A\n%%\ns: ‸A;\n");
  Knowledge known;
  known.sample_options.finder = [](const std::string&, const std::string&) {
    return FoundFiles{{"notes.html", "s.l"}};
  };
  const EditContext context(files.names(), std::move(known));
  Offers offers;
  offer_scanners(context, files.selection(), offers);
  REQUIRE(offers.size() == 1);
  CHECK(carry_out(context, offers[0], {}).edits.at(0).text.find("@scanner s.l") != std::string::npos);
}

}  // namespace
}  // namespace earley::testing
