#include <doctest/doctest.h>

#include <set>

#include "tests/cli/shell.h"

namespace earley::testing {
namespace {

using Arguments = std::vector<std::string>;

constexpr std::string_view kDrawnStatements = "%token IF ELSE X\n%%\ns: IF e s | IF e s ELSE s | e;\ne: e '+' e | X;\n";

bool shows(const std::string& text, std::string_view part) { return text.find(part) != std::string::npos; }

/// What follows each `opening`, up to a quote.
std::set<std::string> values_after(const std::string& html, const std::string& opening) {
  std::set<std::string> values;
  for (size_t at = html.find(opening); at != std::string::npos; at = html.find(opening, at)) {
    at += opening.size();
    values.insert(html.substr(at, html.find('"', at) - at));
  }
  return values;
}

}  // namespace

TEST_CASE_FIXTURE(Shell, "diagram draws a flaw's two paths, and what each takes") {
  write("s.y", kDrawnStatements);
  CHECK('\n' + run({"diagram", "s.y", "--rule", "e", "--flaw", "1", "--budget", "0.1"}).out == R"(
e

Flaw: missing associativity. `e '+' e` can group to the left or to the right.

├━━┯━━━ e ━━━━━ '+' ━━━━ e ━━━━┯━━┤
   │  ① X              ① X + X │
   │  ② X + X          ② X     │
   ╰─ X ───────────────────────╯

 ① X + (X + X)  ← bison
 ② (X + X) + X

Used by s
)");
  const std::string svg = run({"diagram", "s.y", "--format", "svg", "--budget", "0.1"}).out;
  CHECK(svg.starts_with("<svg"));
  CHECK(shows(svg, R"(<path class="path first")"));
  CHECK(shows(svg, R"(<path class="path second")"));
  CHECK_FALSE(shows(run({"diagram", "s.y", "--format", "svg", "--flaw", "0"}).out, R"(<path class="path )"));
}

TEST_CASE_FIXTURE(Shell, "every link of an HTML page leads to one of its sections") {
  write("s.y", kDrawnStatements);
  write("odd.bnf", "<a b> ::= <c é> '</svg><script>&'\n<c é> ::= 'c'\n");
  for (const Arguments& command :
       {Arguments{"diagram", "s.y", "--budget", "0.1"}, Arguments{"diagram", "odd.bnf", "--flaw", "0"},
        Arguments{"table", "s.y"}, Arguments{"table", "odd.bnf", "--parser", "ll1"},
        Arguments{"table", "s.y", "--rule", "e"}}) {
    Arguments arguments = command;
    arguments.insert(arguments.end(), {"--format", "html"});
    const std::string html = run(arguments).out;
    CAPTURE(html);
    CHECK(values_after(html, "href=\"#").size() > 1);
    CHECK(values_after(html, "href=\"#") == values_after(html, "<section id=\""));
    CHECK_FALSE(shows(html, "<script"));
  }
}

TEST_CASE_FIXTURE(Shell, "diagram says what it cannot draw") {
  write("s.y", kDrawnStatements);
  CHECK(run({"diagram", "s.y", "--rule", "nope"}).err == "earley-ls: s.y has no rule `nope`\n");
  CHECK(run({"diagram", "s.y", "--rule", "IF"}).err == "earley-ls: `IF` is only declared, so it has no diagram\n");
  CHECK(shows(run({"diagram", "s.y", "--flaw", "9", "--budget", "0"}).err, "there is no flaw 9"));
  CHECK(run({"diagram", "s.y", "--width", "3"}).status == 2);
}

TEST_CASE_FIXTURE(Shell, "table prints one state, with a way to it and what precedence settled") {
  write("e.y", "%left '+'\n%%\ne: e '+' e | e '*' e | 'n';\n");
  CHECK(run({"table", "e.y", "--state", "5"}).out.ends_with(R"(
state 5

├── 0 ── e ── 2 ── '+' ── 3 ── e ── 5 ──┤

Items
    e → e • '+' e
    e → e '+' e •
    e → e • '*' e

Conflict before '*'

  first choice  shift, and go to state 4
  or            reduce e → e '+' e

Moves
  reduce  e → e '+' e, before '+' $

Settled by precedence
  reduce  before '+', for e → e '+' e
)"));
  CHECK(run({"table", "e.y", "--state", "5", "--json"}).json()["states"].size() == 1);
  CHECK(run({"table", "e.y", "--state", "70"}).err == "earley-ls: there is no state 70; the last is 6\n");
  CHECK(run({"table", "e.y", "--state", "0", "--parser", "ll1"}).status == 2);
}

}  // namespace earley::testing
