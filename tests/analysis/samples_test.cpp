#include "engine/analysis/samples.h"

#include <doctest/doctest.h>

#include <algorithm>

#include "engine/analysis/coverage.h"
#include "engine/frontend/wording.h"
#include "tests/support/fixtures.h"

namespace earley::testing {
namespace {

/// Checks that the tags and samples of a grammar get just the diagnostics that its lines of ^^^ marks show, and returns
/// their messages.
std::string check_marks(std::string_view fixture, const std::string& path = "test.g") {
  const SourceFile marked("", std::string(fixture));
  std::string grammar;
  for (uint32_t index = 0; index + 1 < marked.line_count(); ++index) {
    const std::string_view line = marked.line(index).in(fixture);
    if (line.empty() || line[line.find_first_not_of(' ')] != '^') (grammar += line) += '\n';
  }
  const auto language = load(grammar, path);
  std::vector<Diagnostic> diagnostics = language->tags().diagnostics;
  for (const SampleResult& result : run_samples(*language)) {
    CHECK(result.ok() == result.diagnostics.empty());
    diagnostics.insert(diagnostics.end(), result.diagnostics.begin(), result.diagnostics.end());
  }
  std::string found;
  std::string messages;
  for (uint32_t index = 0; index + 1 < language->file().line_count(); ++index) {
    const Span line = language->file().line(index);
    (found += line.in(grammar)) += '\n';
    for (const Diagnostic& diagnostic : diagnostics) {
      const Span span = diagnostic.where.span;
      if (!line.touches(span.begin)) continue;
      found.append(span.begin - line.begin, ' ').append(std::max(std::min(span.end, line.end) - span.begin, 1U), '^');
      ((found += ' ') += diagnostic.code) += '\n';
      (messages += messages.empty() ? "" : "\n") += diagnostic.message;
    }
  }
  CHECK(found == fixture);
  return messages;
}

TEST_CASE("a rejected sample is marked at the failing character") {
  CHECK(check_marks(R"(
# @sample n + n
# @sample n + + n
              ^ rejected-sample
# @sample
#   n +
#     ( n
         ^ rejected-sample
# @reject n n
# @reject n
          ^ accepted-sample
E -> E + T | T
T -> ( E ) | n
)") == R"(`E` rejects this sample: unexpected `+`; expected `(` or `n`.
`E` rejects this sample: the text ends too soon; expected `+` or `)`.
This must be rejected, but `E` accepts it.)");
}

TEST_CASE("an ambiguous sample is marked at its smallest ambiguous span") {
  CHECK(check_marks(R"(
# @sample print n + n * n end
                ^^^^^^^^^ ambiguous-sample
# @sample(parses=2) print n + n * n end
# @sample(parses=any) print n + n + n + n end
# @sample(parses=2) print n end
                    ^^^^^^^^^^^ ambiguous-sample
S -> print E end
E -> E + E | E * E | n
)") == "This sample has 2 parses (missing precedence): print n + (n * n) end | print (n + n) * n end\n"
       "Nothing says whether `E + E` or `E * E` binds tighter.\nThis sample has 1 parse, not 2.");
  check_marks("# @sample(parses=infinite) a\nS -> S | a\n");
}

TEST_CASE("malformed tags are errors, and the other samples still run") {
  check_marks(R"(
# @tree [S a]
  ^^^^^ syntax
# @sample(a+b)
          ^^^ syntax
# @tree [S b]
# @sample(parses=-1, lexer=basic) a
                 ^^ syntax
                           ^^^^^ syntax
# @sample(from=S a
  ^^^^^^^^^^^^^^^^ syntax
# @sample(from=T) a
               ^ undefined-symbol
# @sample(escaped) a\q
                    ^^ syntax
# @sample(file=x) a
                  ^ syntax
# @reject(parses=1) b
                 ^ syntax
# @sample b
          ^ rejected-sample
# @tree [S [a]
        ^ syntax
# @start
  ^^^^^^ syntax
S -> a
# @ambiguous
  ^^^^^^^^^^ syntax
)");
}

TEST_CASE("a sample that the start symbol accepts is offered from=") {
  CHECK(check_marks(R"(
S -> T T
# @sample a a
            ^ rejected-sample
# @sample(from=S) a a
T -> a
)")
            .ends_with("The start symbol accepts it: write `@sample(from=S)`."));
}

TEST_CASE("a sample that only Lark's other lexer accepts is offered @lexer") {
  CHECK(check_marks(R"(
// @sample ab
             ^ rejected-sample
           ^^ unclear-parser
// @sample(lexer=dynamic) ab
start: "a" "b" | "ab" "c"
)")
            .find("The dynamic lexer accepts it: if that is the one you use, add `@lexer dynamic`.") !=
        std::string::npos);
}

TEST_CASE("a sample that fails only at its end is tried with a final newline") {
  const auto language = load("// @sample a\n// @reject a\n// @reject(escaped) a\n// @sample b\nstart: \"a\" \"\\n\"\n");
  const std::vector<SampleResult> results = run_samples(*language);
  REQUIRE(results.size() == 4);
  CHECK((results[0].ok() && results[0].added_newline));
  CHECK(!results[1].ok());
  CHECK(results[2].ok());
  CHECK((!results[3].ok() && !results[3].added_newline));
}

TEST_CASE("a final newline can finish a sample's last token, but never fails a @reject in that way") {
  const auto language = load(
      "// @lexer basic\n// @sample ab\n// @reject ab\nstart: A \"\\n\" | LINE\nA: /a|b/\n"
      "LINE: /ab\\n/\n");
  const std::vector<SampleResult> results = run_samples(*language);
  REQUIRE(results.size() == 2);
  CHECK((results[0].ok() && results[0].added_newline));
  CHECK((results[1].ok() && !results[1].added_newline));
}

TEST_CASE("a sentence that precedence takes away names the declaration") {
  const auto language = load("// @sample n < n < n\n%nonassoc '<'\n%%\ne: e '<' e | 'n';\n", "test.y");
  const Diagnostic rejection = run_samples(*language).at(0).diagnostics.at(0);
  CHECK(language->syntax().text_at(rejection.related.at(0).where).starts_with("%nonassoc"));
}

TEST_CASE("a result says what it rests on") {
  const auto guarded = load("grammar T;\n// @sample a\n// @sample b\ns: {ok()}? 'a' | 'b';\n", "T.g4");
  const std::vector<SampleResult> results = run_samples(*guarded);
  CHECK(results.at(0).ok());
  CHECK(results.at(0).reservation.note == "assumes that a predicate in `s` holds");
  CHECK(results.at(1).reservation.note.empty());

  const auto damaged = load("// @sample a\n// @sample c\nstart: \"a\" | broken\nbroken: \"b\" (\n", "test.lark");
  const std::vector<SampleResult> partial = run_samples(*damaged);
  CHECK(partial.at(0).ok());
  CHECK(partial.at(1).parses() == "unknown");
  CHECK(partial.at(1).diagnostics.empty());
}

TEST_CASE("each file that matches is a sample") {
  const auto language = load("# @sample(file=*.txt)\n# @sample(file=none)\nS -> a a\n", "dir/test.g");
  const std::map<std::string, std::string> files{{"dir/bad.txt",
                                                  "\xEF\xBB\xBF"
                                                  "a\n b"},
                                                 {"dir/good.txt",
                                                  "\xEF\xBB\xBF"
                                                  "a\r\na"}};
  const SampleOptions options{
      [](const std::string& folder, const std::string& pattern) {
        return pattern == "none" ? FoundFiles{} : FoundFiles{{folder + "/bad.txt", folder + "/good.txt"}};
      },
      [&](const std::string& path) { return LoadedFile{std::make_shared<const SourceFile>(path, files.at(path))}; }};
  const std::vector<SampleResult> results = run_samples(*language, options);
  REQUIRE(results.size() == 3);
  CHECK(results[0].diagnostics.at(0).message.starts_with("dir/bad.txt:2:2: "));
  CHECK(results[1].ok());
  CHECK(results[2].diagnostics.at(0).message == "`none` matches no file.");
}

TEST_CASE("too many files are a limit, and the other samples still run") {
  const auto language = load("# @sample(file=*)\n# @sample a\nS -> a\n");
  const SampleOptions options{[](auto&&...) { return FoundFiles{std::vector<std::string>(kMaxSampleFiles + 1)}; },
                              [](auto&&) { return LoadedFile{}; }};
  const std::vector<SampleResult> results = run_samples(*language, options);
  CHECK(results.at(0).diagnostics.at(0).code == "limit");
  CHECK(results.at(1).ok());
}

TEST_CASE("a lexer's own code is named in the result") {
  const auto language = load("grammar T;\n// @sample a\ns: A;\nA: 'a' {depth > 0}?;\n", "T.g4");
  CHECK(run_samples(*language).at(0).reservation.note == "rests on a predicate in `A`, which cannot be run here");
  const auto declared = load("// @sample a\nstart: \"a\" | MORE\n%declare MORE\n", "t.lark");
  CHECK(run_samples(*declared).at(0).reservation.note == "rests on a custom lexer for MORE, which cannot be run here");
}

TEST_CASE("a stopped run of samples has no results") {
  std::stop_source source;
  source.request_stop();
  CHECK(run_samples(*load("# @sample a\nS -> a\n"), {.stop = source.get_token()}).empty());
}

TEST_CASE("@tree takes square and round brackets, named tokens and empty rules") {
  check_marks(R"g(
// @sample (1)
// @tree[start ( [value 1] ) [tail]]
// @sample (1)
// @tree ( (start \( (value (NUMBER 1)) \)
//           (tail ε)))
start: "(" value+ ")" tail
value: NUMBER
tail: "!"?
NUMBER: /[0-9]/
)g");
}

TEST_CASE("a failed @tree shows what differs") {
  CHECK(check_marks(R"(
# @sample a b c
# @tree [S a [Y b c]]
  ^^^^^^^^^^^^^^^^^^^ tree-mismatch
# @sample a b c
# @tree [S [X a b] d]
  ^^^^^^^^^^^^^^^^^^^ tree-mismatch
S -> X c
X -> a b
)") == "The parse differs from this tree: it lacks [Y b c], and has [X a b] (precision 0.50, recall 0.50, F1 0.50, 1 "
       "crossing).\n"
       "The tree has `d` where the sample has the token `c`.");
}

TEST_CASE("@tree is found among any number of parses") {
  std::string text = "a";
  std::string tree = "[S a]";
  for (int count = 1; count < 40; ++count) {
    text += " a";
    tree = count % 3 == 0 ? "[S [S a] " + tree + "]" : "[S " + tree + " [S a]]";
  }
  const std::string sample = "# @sample(parses=any) " + text + "\n# @tree ";
  CHECK(run_samples(*load(sample + tree + "\nS -> S S | a\n")).at(0).ok());
  CHECK(!run_samples(*load(sample + "[S " + tree + "]\nS -> S S | a\n")).at(0).ok());
  CHECK(run_samples(*load(sample + "[S [S " + tree + "]]\nS -> S S | S | a\n")).at(0).ok());
}

TEST_CASE("coverage counts the alternatives in any parse of a @sample") {
  const auto language = load(
      "// @sample(parses=2) a\n// @reject b\nstart: one | two | \"b\" | list{\"c\"}\none: \"a\" |\ntwo: "
      "\"a\"\nlist{x}: x+\n");
  const Coverage coverage = coverage_of(*language, run_samples(*language));
  std::vector<std::string> messages;
  for (const Diagnostic& hint : coverage_diagnostics(*language, coverage)) messages.push_back(hint.message);
  CHECK(coverage.alternatives == 8);
  CHECK(messages == std::vector<std::string>{"No sample uses start → \"b\"", "No sample uses start → list{\"c\"}",
                                             "No sample uses one → ε", "No sample uses list{\"c\"} → x+"});
}

TEST_CASE("counts are rounded when they are long") {
  CHECK(describe_count({"1"}) == "1 parse");
  CHECK(describe_count({"1234567"}) == "1,234,567 parses");
  CHECK(describe_count({"2649" + std::string(27, '0')}) == "about 2.6×10^30 parses");
  CHECK(describe_count({"9960" + std::string(27, '0')}) == "about 1.0×10^31 parses");
  CHECK(describe_count({"infinite"}) == "infinitely many parses");
}

}  // namespace
}  // namespace earley::testing
