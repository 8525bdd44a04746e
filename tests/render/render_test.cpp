#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <set>

#include "engine/analysis/text_parser.h"
#include "server/render/folded_view.h"
#include "server/render/json.h"
#include "server/render/pictures.h"
#include "server/render/terminal.h"
#include "server/render/text.h"
#include "tests/support/fixtures.h"

namespace earley::testing {
namespace {

struct RenderedText {
  RenderedText(std::string_view grammar, std::string sentence)
      : language(load(grammar)), text(std::move(sentence)), parse(TextParser(*language).parse(text)) {
    REQUIRE(parse.accepted());
  }

  TreeView tree() const { return view_of(*language, Trees(parse.forest).at(0), words_in(text)); }
  std::string ambiguities() const {
    return ambiguities_text(*language, smallest_ambiguous_spans(parse.forest, 3, 3), words_in(text));
  }
  JsonExporter exporter() const {
    return {*language, text, [this](Location where) { return location_json(language->syntax(), where); }};
  }

  std::shared_ptr<const Language> language;
  std::string text;
  Parse parse;
};

std::string repeated_text(std::string_view piece, size_t count) {
  std::string text;
  while (count-- > 0) text += piece;
  return text;
}

std::vector<std::string> titles_of(std::string_view grammar) {
  const auto language = load(grammar);
  std::vector<std::string> titles;
  for (const SampleResult& result : run_samples(*language)) titles.push_back(sample_title(*language, result));
  return titles;
}

TEST_CASE("lens titles") {
  CHECK(titles_of("# @sample 1 + 2 * 3\n# @reject 1 + + 2\n# @sample +\n# @reject 1\n# @sample(parses=2) 1\n# "
                  "@sample(from=X) 1\n"
                  "# @sample 1\n# @tree [E 2]\nE -> E + E | E * E | 1 | 2 | 3\n") ==
        std::vector<std::string>{"2 parses · 1 + (2 * 3) | (1 + 2) * 3 · from E", "rejected, as expected · from E",
                                 "rejected · from E", "accepted, but must be rejected · from E",
                                 "1 parse, expected 2 · from E", "no such rule", "1 parse · from E · tree differs"});
}

TEST_CASE("competing trees stand side by side, with what they share folded") {
  CHECK(RenderedText("E -> E + E | E * E | T\nT -> f x | n", "f x + n * n").ambiguities() ==
        R"(1. f x + (n * n)    E → E + E
2. (f x + n) * n    E → E * E

1. E             2. E
   ├─ E: f x        ├─ E ◂
   ├─ +             │  ├─ E: f x
   └─ E ◂           │  ├─ +
      ├─ E: n       │  └─ E: n
      ├─ *          ├─ *
      └─ E: n       └─ E: n
)");
}

TEST_CASE("trees that differ only in a repetition show it") {
  const std::string text = RenderedText("start: \"x\"? \"x\"?", "x").ambiguities();
  CHECK(text.find("├─ \"x\"?: ε ◂") != std::string::npos);
  CHECK(text.find("└─ \"x\"?: ε ◂") != std::string::npos);
}

TEST_CASE("a report stays short however many parses there are") {
  const RenderedText many("E -> E + E | n", "n" + repeated_text(" + n", 56));
  CHECK(std::ranges::count(many.ambiguities(), '\n') < 40);
  const RenderedText endless("start: (item?)*\nitem: \"a\" | item", repeated_text("a", 300));
  CHECK(std::ranges::count(endless.ambiguities(), '\n') < 60);
}

TEST_CASE("every format is linear in a deep tree") {
  const auto sizes = [](size_t depth) {
    const RenderedText deep("S -> ( S ) | ε", repeated_text("(", depth) + repeated_text(")", depth));
    const std::vector<TreeView> views{deep.tree()};
    const ForestView forest = view_of(deep.parse.forest, {.edges = 10 * depth});
    CHECK(!forest.truncated);
    return std::array{tree_text(views[0]).size(),
                      trees_dot(views).size(),
                      trees_svg(views).size(),
                      deep.exporter().tree_line(views[0]).size(),
                      forest_text(*deep.language, forest, deep.text).size(),
                      forest_svg(*deep.language, forest, deep.text).size()};
  };
  const auto small = sizes(500);
  const auto large = sizes(5'000);
  for (size_t format = 0; format < small.size(); ++format) CHECK(large[format] < 13 * small[format]);
}

TEST_CASE("a large tree is folded to the size asked for") {
  const RenderedText wide("start: pair*\npair: \"a\" \"b\"", repeated_text("ab", 1000));
  CHECK(tree_text(folded_view_of(*wide.language, Trees(wide.parse.forest).at(0), words_in(wide.text), 4)) == R"(start
├─ pair: a b
├─ pair: a b
├─ a b a b a b a b … a b a b
└─ pair: a b
)");
}

TEST_CASE("a forest's only tree folds as that tree does when it is built") {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"E -> E + T | T\nT -> ( E ) | n", "n" + repeated_text(" + ( n + ( n ) )", 300)},
      {"start: (item | e \",\")* e\nitem: \"é\" e \"b\"+\ne:", repeated_text("ébb,,éb", 200)},
      {"grammar T; s: e EOF; e: e '*' e | e '+' e | '(' e ')' | 'n';", "n" + repeated_text("+(n*n+n)*n", 50)},
      {"%left '+'\n%right '*'\n%%\ne: e '+' e | e '*' e | 'n';", "n" + repeated_text(" + n * n * n", 50)},
      {"S -> a S | ε", "a a a"}};
  for (const auto& [grammar, text] : cases) {
    const RenderedText rendered(grammar, text);
    REQUIRE(count_trees(rendered.parse.forest).clamped == 1);
    const Tree tree = Trees(rendered.parse.forest).at(0);
    for (const size_t most : {1, 4, 7, 8, 9, 30, 400}) {
      CHECK(tree_text(folded_view_of(*rendered.language, rendered.parse.forest, text, most)) ==
            tree_text(folded_view_of(*rendered.language, tree, words_in(text), most)));
    }
  }
}

TEST_CASE("the JSON of a tree and of a forest") {
  const RenderedText rendered("start: WORD \"x\"? \"x\"?\nWORD: \"é\"", "éx");
  const nlohmann::json place = R"({"file": "test.g", "line": 1, "column": 8})"_json;
  nlohmann::json tree = R"({"nodes": [
    {"id": 0, "symbol": "start", "span": [0, 2], "alternative": "WORD \"x\"? \"x\"?", "children": [1, 2]},
    {"id": 1, "symbol": "WORD", "span": [0, 1], "text": "é"},
    {"id": 2, "symbol": "\"x\"", "span": [1, 2], "text": "x"}]})"_json;
  tree["nodes"][0]["location"] = place;
  CHECK(rendered.exporter().tree(rendered.tree()) == tree);
  CHECK(nlohmann::json::parse(rendered.exporter().tree_line(rendered.tree())) == tree);

  nlohmann::json forest = tree;
  forest["truncated"] = false;
  forest["nodes"][0] = R"({"id": 0, "symbol": "start", "span": [0, 2], "ambiguous": true,
    "families": [{"alternative": "WORD \"x\"? \"x\"?", "children": [1, 2], "ways": 2}]})"_json;
  forest["nodes"][0]["families"][0]["location"] = place;
  CHECK(rendered.exporter().forest(view_of(rendered.parse.forest)) == forest);
  CHECK(nlohmann::json::parse(rendered.exporter().forest_line(view_of(rendered.parse.forest))) == forest);
}

TEST_CASE("competing trees keep their rules' names in JSON") {
  const RenderedText rendered("grammar T; s: {p()}? 'x' | 'x';", "x");
  const auto views =
      competing_views(*rendered.language, forks_at_root(rendered.parse.forest, 1, 2).at(0), words_in(rendered.text));
  const nlohmann::json tree = rendered.exporter().tree(views.at(0));
  CHECK(tree["reading"] == "[s#1 x]");
  CHECK(tree["nodes"][0]["symbol"] == "s");
  CHECK(tree["nodes"][0]["alternative"] == "{…}? 'x'");
}

uint64_t trees_in_view(const ForestView& view, uint32_t id) {
  uint64_t sum = view.nodes[id].is_token ? 1 : 0;
  for (const ForestFamily& family : view.nodes[id].families) {
    uint64_t product = family.ways;
    for (const uint32_t child : family.children) product *= trees_in_view(view, child);
    sum += product;
  }
  return sum;
}

TEST_CASE("a forest's families hold just as many trees as were counted") {
  size_t compared = 0;
  const auto compare = [&](const Language& language, const Parse& parse) {
    const Count count = count_trees(parse.forest);
    if (count.clamped == 0 || count.clamped > 500) return;
    const ForestView view = view_of(parse.forest, {100'000, 1'000});
    CHECK(trees_in_view(view, 0) == count.clamped);
    CHECK(std::ranges::none_of(view.nodes,
                               [&](const auto& node) { return language.grammar().symbol(node.symbol).is_helper(); }));
    ++compared;
  };
  std::mt19937 random(2);
  for (int round = 0; round < 150; ++round) {
    const auto language = load(to_text(random_grammar(random)));
    TextParser parser(*language);
    for (const auto& sentence : all_sequences(language->grammar(), 3))
      compare(*language, parser.parse_tokens(sentence));
  }
  for (const auto& [grammar, text] : {std::pair{"start: (a | a a)* a? (\"x\"+)*\na: \"x\"", "xxxxx"},
                                      {"grammar T; e: e '*' e | e '+' e | n EOF?; n: 'n' | 'n';", "n+n*n"},
                                      {"%left '+'\n%%\ne: e '+' e | e '*' e | 'n';", "n + n * n + n"}}) {
    const RenderedText rendered(grammar, text);
    compare(*rendered.language, rendered.parse);
  }
  CHECK(compared > 100);
}

TEST_CASE("a forest that is cut keeps its ambiguous places, and a way to each") {
  const std::string items = "\nitem: e \";\"\ne: e \"+\" e | \"n\"";
  for (const std::string_view list : {"item*", "start item | item", "item start | item"}) {
    for (const size_t count : {40, 3000}) {
      INFO(list, " ", count);
      const std::string plain = repeated_text("n+n;", count);
      const RenderedText rendered("start: " + std::string(list) + items, plain + "n+n+n;" + plain + "n+n+n;" + plain);
      const ForestView view = view_of(rendered.parse.forest, {.edges = 600});
      CHECK(view.truncated);
      std::set<uint32_t> reached;
      for (std::vector<uint32_t> pending{0}; !pending.empty();) {
        const uint32_t id = pending.back();
        pending.pop_back();
        if (!reached.insert(id).second) continue;
        const ForestViewNode& node = view.nodes[id];
        CHECK((node.below.empty() || node.truncated));
        pending.insert(pending.end(), node.below.begin(), node.below.end());
        for (const ForestFamily& family : node.families) {
          pending.insert(pending.end(), family.children.begin(), family.children.end());
        }
      }
      CHECK(reached.size() == view.nodes.size());
      CHECK(view.nodes.size() < 1'200);
      CHECK(std::ranges::count_if(view.nodes, &ForestViewNode::is_ambiguous) == 2);
    }
  }
}

TEST_CASE("an endless repetition is cut, and leaves room for the other alternatives") {
  const RenderedText endless("start: empty* \"a\" | \"a\"\nempty:", "a");
  const ForestView view = view_of(endless.parse.forest);
  CHECK(view.truncated);
  CHECK(view.nodes[0].families.front().production != view.nodes[0].families.back().production);
}

TEST_CASE("a family that doubles at each level is left out") {
  const RenderedText doubling(
      "// @lexer dynamic\nstart: \"a\" " + repeated_text("(", 60) + "\"b\"?" + repeated_text(" | \"c\")~2", 60), "a");
  const ForestView view = view_of(doubling.parse.forest);
  CHECK(view.nodes.size() == 1);
  CHECK(view.truncated);
}

TEST_CASE("a text stays text in pictures") {
  const RenderedText hostile("start: ANY\nANY: /[^z]+/", "</text>&amp;\"];\\N\x1B\n");
  const std::vector<TreeView> views{hostile.tree()};
  CHECK(trees_svg(views).find(R"(>&lt;/text&gt;&amp;amp;"];\N\x1B\n</tspan>)") != std::string::npos);
  CHECK(trees_dot(views).find(R"(label="ANY\n</text>&amp;amp;\"];\\N\\x1B\\n")") != std::string::npos);
}

TEST_CASE("a diagnostic's caret stands under its place") {
  const auto shown = [](const std::string& text, Span span, Colour colour = Colour::Off) {
    const std::vector<SharedFile> files{std::make_shared<const SourceFile>("a\x1B.g", text)};
    return diagnostic_text(files, {{kMainFile, span}, Severity::Warning, "code", "Bad\x07."}, colour);
  };
  CHECK(shown("\xEF\xBB\xBF\t語\x1B ab\r\nc", {9, 14}) == R"(a\x1B.g:1:5: warning: Bad\x07. [code]
    1 |     語\x1B ab
      |            ^~
)");
  CHECK(shown("", {0, 0}).ends_with("    1 | \n      | ^\n"));
  CHECK(shown(repeated_text("é", 100'000), {100'000, 100'002}).size() < 400);
  CHECK(shown("a", {0, 1}, Colour::On).find("\x1B[1;33mwarning:\x1B[0m") != std::string::npos);
}

}  // namespace
}  // namespace earley::testing
