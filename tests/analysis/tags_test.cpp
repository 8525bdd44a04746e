// These pin the tag format: what is read here must be read the same way in every later release.
#include <doctest/doctest.h>
#include <fmt/format.h>

#include "engine/analysis/samples.h"
#include "tests/support/fixtures.h"

namespace earley::testing {
namespace {

using TagTexts = std::vector<std::string>;

TagTexts sample_texts(std::string_view grammar, const std::string& path = "test.g") {
  const auto language = load(grammar, path);
  CHECK(language->tags().diagnostics.empty());
  TagTexts texts;
  for (const Sample& sample : language->tags().samples) texts.push_back(sample.text.text());
  return texts;
}

TagTexts sample_rules(std::string_view grammar, const std::string& path = "test.g") {
  const auto language = load(grammar, path);
  TagTexts rules;
  for (const Sample& sample : language->tags().samples) {
    rules.push_back(language->grammar().symbol(rule_of_sample(*language, sample)).name);
  }
  return rules;
}

TEST_CASE("a sample is the rest of its line, trimmed, with any quotes") {
  CHECK(sample_texts("# @sample   \"a\"  b \t\n#@sample (a)\n# @reject\ta\\n # b\nS -> a") ==
        TagTexts{"\"a\"  b", "(a)", "a\\n # b"});
}

TEST_CASE("a no-break space beside a keyword does not hide the tag") {
  CHECK(sample_texts("#\u00A0@sample\u00A0a\nS -> a") == TagTexts{"a"});
}

TEST_CASE("a keyword with a capital or a colon is no tag, and gets a note") {
  const auto language = load("# @Sample a\n# @reject: a\n# @lexer::members\n# @samples\nS -> a");
  CHECK(language->tags().all.empty());
  CHECK(summary(*language, language->diagnostics()) == TagTexts{"1:3 unclear-notation", "2:3 unclear-notation"});
}

TEST_CASE("tags are read in every kind of comment") {
  CHECK(sample_texts(
            "; @sample a\n;; @sample b\n(* @sample c *)\n/* @sample d */\n/// @sample e\n## @sample f\n\n<s> ::= \"a\"",
            "test.bnf") == TagTexts{"a", "b", "c", "d", "e", "f"});
  CHECK(sample_texts("grammar T;\n/** @sample a\n * Prose.\n * @sample * b\n */\ns: 'a';", "T.g4") ==
        TagTexts{"a", "* b"});
  CHECK(sample_texts("/*\n@sample a\n*/\n%%\ns: 'a';", "test.y") == TagTexts{"a"});
}

TEST_CASE("unknown tags, and known ones in the middle of a line, are left alone") {
  const auto language = load("# @author A\n# @samples a\n# @lexer::members {\n# see @sample a\n# # @sample a\nS -> a");
  CHECK(language->tags().all.empty());
}

TEST_CASE("words that also begin prose are tags only with the right argument") {
  const auto prose = load(
      "/** @token the next one\n @model of the world\n @model bicycle.\n @skip slow tests\n @indent the second line\n"
      " @scanner the one to use\n @Token it\n @token\n */\n%token A\n%%\ns: A;",
      "test.y");
  CHECK(prose->tags().all.empty());
  CHECK(prose->diagnostics().empty());

  const auto close = load("// @token A [a-z]+\n// @skip /a\n// @indent A A\n%token A\n%%\ns: A;", "test.y");
  CHECK(summary(*close, close->diagnostics()) ==
        TagTexts{"1:4 unclear-notation", "2:4 unclear-notation", "3:4 unclear-notation"});

  const auto language = load(
      "// @token A /[/a] b/i\n// @skip \"\\t \"\n// @indent '\\n' A B\n// @model \"my models/a.bin\"\n%token A "
      "B\n%%\ns: A B '\\n';",
      "test.y");
  const Tags& tags = language->tags();
  REQUIRE(tags.tokens.size() == 2);
  CHECK(tags.tokens[0].token.value_or(Mention{}).name == "A");
  CHECK(tags.tokens[0].pattern.text + tags.tokens[0].pattern.flags == "[/a] bi");
  CHECK(tags.tokens[1].pattern.text == "\t ");
  CHECK(tags.indent.value_or(IndentTag{}).newline.name == "'\\n'");
  CHECK(tags.model.value_or(PathTag{}).path == "my models/a.bin");
}

TEST_CASE("@ambiguous(only) has a text as a sample does, and the bare tag has any words") {
  const auto language =
      load("# @ambiguous(only, from=T, escaped)\n#   a\\x20\n#   b\nS -> T\n# @ambiguous(see) below\nT -> a");
  const Tags& tags = language->tags();
  CHECK(tags.diagnostics.empty());
  REQUIRE(tags.accepted_flaws.size() == 1);
  CHECK(tags.accepted_flaws[0].sample.text.text() == "a \nb");
  CHECK(tags.accepted_flaws[0].sample.from.value_or(Mention{}).name == "T");
  CHECK(!tags.is_ambiguous_on_purpose(tags.accepted_flaws[0].rule));
  CHECK(tags.ambiguous.size() == 1);
}

TEST_CASE("indented lines make a sample of several lines") {
  CHECK(sample_texts("# @sample\n#     a\n#\n#   @reject b\n#\n# Prose.\nS -> a") == TagTexts{"  a\n\n@reject b"});
  CHECK(sample_texts("# @sample\n#\ta\n#\t\tb\nS -> a") == TagTexts{"a\n\tb"});
  CHECK(sample_texts("grammar T;\n/* @sample\n *   a\n *     b\n */\n/* @sample\n     c\n     * d */\ns: 'a';",
                     "T.g4") == TagTexts{"a\n  b", "c\n* d"});
  CHECK(sample_texts("# @sample a\n#   prose\nS -> a") == TagTexts{"a"});
}

TEST_CASE("with no lines, a sample is the empty sentence") {
  CHECK(sample_texts("# @sample\n# Prose.\n# @reject\n\n#   prose\nS -> a") == TagTexts{"", ""});
}

TEST_CASE("line ends and a byte order mark make no difference to tags") {
  for (const std::string_view end : {"\n", "\r\n", "\r"}) {
    const std::string grammar =
        fmt::format("\xEF\xBB\xBF# @sample{0}#   a{0}#   é{0}{0}S -> T{0}# @sample b {0}T -> b", end);
    CHECK(sample_texts(grammar) == TagTexts{"a\né", "b"});
    CHECK(sample_rules(grammar) == TagTexts{"S", "T"});
  }
}

TEST_CASE("escapes are read only when asked for") {
  CHECK(sample_texts("# @sample(escaped) \\x20a\\n\\t\\r\\\\n\\xC3\\xa9\nS -> a") == TagTexts{" a\n\t\r\\né"});
}

TEST_CASE("options") {
  const auto language = load(
      "# @sample(from=<t>, parses=007,lexer = words) a\n# @reject(file=\"in, out/*.txt\")\n"
      "# @sample(parses=any)a\n<s> ::= <t>\n<t> ::= \"a\"");
  const std::vector<Sample>& samples = language->tags().samples;
  REQUIRE(samples.size() == 3);
  CHECK(samples[0].from->name == "t");
  CHECK(language->syntax().text_at(samples[0].from->where) == "t");
  CHECK(samples[0].parses == "7");
  CHECK(samples[0].lexer == bnf::kWords);
  CHECK(samples[1].files == "in, out/*.txt");
  CHECK(samples[1].parses == "0");
  CHECK(samples[2].parses == "any");
  CHECK(samples[2].text.text() == "a");
}

TEST_CASE("a sample parses from the rule that it touches") {
  CHECK(sample_rules(R"(// @sample apart from any rule

start: one two
// @sample above
// Prose.
one: "a"   // @sample at the end of its line
   // @sample between its alternatives
   | "b"   // @sample at the end of its last line
two: "c"
// @sample below a rule

// @sample above a token
NAME: "n"  // @sample after a token
// @sample above a template
list{x}: x+
)") == TagTexts{"start", "one", "one", "one", "one", "start", "start", "start", "start"});
  CHECK(sample_rules("%%\ns: t;\n/* @sample a */ t: 'a';", "test.y") == TagTexts{"t"});
}

TEST_CASE("settings and rule tags") {
  const auto language = load("# @start T\n# @lexer words\n# @ambiguous by design\n\nS -> T\nT -> a  # @head a\n");
  const Tags& tags = language->tags();
  CHECK(language->grammar().symbol(language->grammar().start).name == "T");
  CHECK(language->lexer_kind() == bnf::kWords);
  CHECK(tags.is_ambiguous_on_purpose(0));
  CHECK(!tags.is_ambiguous_on_purpose(1));
  REQUIRE(tags.heads.size() == 1);
  CHECK(tags.heads[0].rule == 1);
  CHECK(tags.heads[0].tag.argument.in(language->file().text()) == "a");
}

TEST_CASE("the names in tags are mentions") {
  const auto language =
      load("# @start S\n# @sample(from=T) a\n# @tree (T\n#   (U a))\n# Prose.\nS -> T\nT -> U\nU -> a");
  TagTexts names;
  for (const Mention& mention : language->tags().mentions)
    names.emplace_back(language->syntax().text_at(mention.where));
  CHECK(names == TagTexts{"S", "T", "T", "U"});
}

TEST_CASE("a sample's text maps to the file and back") {
  const auto language = load("# @sample(escaped)\n#   a\\tb\n#   cd\nS -> a");
  const MappedText& text = language->tags().samples.at(0).text;
  const std::string_view file = language->file().text();
  CHECK(text.in_file({1, 2}).in(file) == "\\t");
  CHECK(text.in_file({2, 5}).in(file) == "b\n#   c");
  CHECK(text.in_file({6, 7}) == Span{34, 34});
  for (uint32_t offset = 0; offset <= text.text().size(); ++offset) {
    CHECK(text.offset_at(text.in_file({offset, offset}).begin) == offset);
  }
  CHECK(!text.offset_at(3));
  CHECK(!text.offset_at(29));
}

}  // namespace
}  // namespace earley::testing
