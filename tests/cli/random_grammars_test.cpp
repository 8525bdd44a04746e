// The fuzz targets' checks, on seeded random grammars. EARLEY_ROUNDS multiplies their number.
#include <doctest/doctest.h>
#include <fmt/format.h>

#include <array>
#include <cstdlib>
#include <random>
#include <string>
#include <vector>

#include "tests/cli/command_invariants.h"

using namespace earley::fuzzing;

namespace {

/// How to write a small grammar in one notation. Each word stands between blanks, so that an edit can pick it.
struct GrammarForm {
  const char* path;
  /// One of them opens the file.
  std::vector<std::string> heads;
  std::vector<std::string> rules;
  /// One of them stands before each rule's name.
  std::vector<std::string> modifiers;
  std::vector<std::string> terminals;
  const char* mark;
  const char* terminator;
  bool has_groups;
  const char* foot;
};

const std::array<GrammarForm, 4> kGrammarForms{{
    {"G.g4",
     {"grammar G;\n"},
     {"s", "t", "u"},
     {""},
     {"'a'", "'b'", "'a'", "'b'", "C", "EOF"},
     ":",
     " ;",
     true,
     "C : [bc] ;\nW : ' ' -> skip ;\n"},
    {"g.y",
     {"%%\n", "%left 'a'\n%right 'b'\n%%\n", "%nonassoc 'b'\n%%\n"},
     {"s", "t", "u"},
     {""},
     {"'a'", "'b'", "'a'", "'b'", "'c'", "error"},
     ":",
     " ;",
     false,
     ""},
    {"g.lark",
     {"", "// @lexer basic\n", "// @lexer dynamic\n"},
     {"start", "t", "u"},
     {"", "", "?", "!"},
     {"\"a\"", "\"ab\"", "B", "C"},
     ":",
     "",
     true,
     "B : /[bd]/\nC : /[cd]/\n%ignore \" \"\n"},
    {"g.bnf", {"", "# @sample(parses=any) a\n"}, {"S", "T", "U"}, {""}, {"a", "b", "c"}, "->", "", false, ""},
}};

class GrammarWriter {
 public:
  GrammarWriter(const GrammarForm& form, uint64_t seed) : form_(form), random_(seed) {}

  std::string write() {
    std::string text = pick(form_.heads);
    for (const std::string& rule : form_.rules) {
      text += fmt::format("{}{} {} {}", pick(form_.modifiers), rule, form_.mark, pick(form_.terminals));
      for (size_t count = random_() % 3; count > 0; --count) text += " | " + sequence(true);
      text += fmt::format("{}\n", form_.terminator);
    }
    return text + form_.foot;
  }

 private:
  std::string pick(const std::vector<std::string>& words) { return words[random_() % words.size()]; }

  std::string sequence(bool may_nest) {
    std::string text = item(may_nest);
    for (size_t count = random_() % 3; count > 0; --count) text += " " + item(may_nest);
    return text;
  }

  std::string item(bool may_nest) {
    if (!form_.has_groups || !may_nest || random_() % 6 != 0)
      return pick(random_() % 2 == 0 ? form_.rules : form_.terminals);
    std::string text = "( " + sequence(false);
    if (random_() % 2 == 0) text += " | " + sequence(false);
    return text + " )" + pick({"", "?", "*", "+"});
  }

  const GrammarForm& form_;
  std::mt19937_64 random_;
};

template <typename Check>
void for_random_grammars(uint64_t count, Check check) {
  if (const char* rounds = std::getenv("EARLEY_ROUNDS")) count *= std::stoul(rounds);
  for (uint64_t seed = 0; seed < count; ++seed) {
    const GrammarForm& form = kGrammarForms[seed % kGrammarForms.size()];
    const std::string text = GrammarWriter(form, seed).write();
    INFO(text);
    CHECK_NOTHROW(check(form.path, text, seed));
  }
}

}  // namespace

TEST_CASE("compare is right about random grammars that are one edit apart") {
  for_random_grammars(200, check_comparison);
}

TEST_CASE("the commands agree with each other on random grammars") { for_random_grammars(60, check_commands); }

TEST_CASE("edits of random grammars keep their promises") {
  size_t done = 0;
  for_random_grammars(
      16, [&](const char* path, const std::string& text, uint64_t seed) { done += check_edits(path, text, seed); });
  CHECK(done > 10);
}
