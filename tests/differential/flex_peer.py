#!/usr/bin/env python3
"""Compares earley-ls with the scanners that flex generates, on random scanners and random texts.

usage: flex_peer.py BINARY [SEED [SCANNERS]]
The grammar takes any tokens. So the two must agree on whether the scanner fails, and otherwise on each token and on
where it ends.
"""

import random
import subprocess
import sys
import tempfile
from pathlib import Path

from peers import ask, leaves

TOKENS = ["A", "B", "C"]
CHARACTERS = "abcAB1 "
GRAMMAR = "// @scanner s.l\n%token A B C\n%%\ns: %empty | s A | s B | s C" + "".join(f" | s '{c}'" for c in CHARACTERS)
ATOMS = ["a", "b", "c", "A", '"ab"', '" "', "[ab]", "[^a\\n]", "[[:upper:]1]", ".", "\\x62", "{WORD}", "[a-c]{-}[b]"]
ACTIONS = [
    ";",
    "return A;",
    "return B;",
    "GIVE(C)",
    "{ BEGIN(X); return A; }",
    "BEGIN S;",
    "{ BEGIN(INITIAL); return B; }",
    "yy_push_state(X);",
    "{ yy_pop_state(); return C; }",
    "{ yyless(1); return A; }",
    "{ if (yyleng > 1) return B; else return C; }",
    "{ if (yytext[0] == '\\n') return A; return yytext[0]; }",
    "return YY_START == X ? A : B;",
    "{ if (++count % 2 == 0) return A; }",
    "yymore();",
    "REJECT;",
    "yyterminate();",
]
PROLOGUE = """%{
#include <setjmp.h>
enum { A = 300, B, C };
static jmp_buf failure;
static int count = 0;
#define YY_FATAL_ERROR(message) longjmp(failure, 1)
#define ECHO
#define GIVE(token) { return token; }
%}
%option noyywrap stack
%x X
%s S
WORD [a-c]+|1
"""
# Prints a line of tokens for each text on standard input. The texts end in NUL bytes.
DRIVER = r"""#include "lex.yy.c"
int main(void) {
  char* text = NULL;
  for (size_t size = 0; getdelim(&text, &size, 0, stdin) > 0; puts("")) {
    const char* begin = yy_scan_string(text)->yy_ch_buf;
    if (setjmp(failure)) {
      printf("failed");
    } else {
      for (int token; (token = yylex());) printf("%d:%d ", token, (int)(yytext + yyleng - begin));
    }
    yylex_destroy();
    count = yy_more_len = yy_more_flag = 0;
  }
}
"""


def pattern(rng: random.Random, depth: int = 2) -> str:
    """It never matches the empty text."""
    if depth == 0 or rng.random() < 0.3:
        return rng.choice([*ATOMS, "\\n"])
    one, other = pattern(rng, depth - 1), pattern(rng, depth - 1)
    forms = ["({0}|{1})", "{0}{1}", "({0})+", "{0}({1})*", "({0})?{1}", "({0}){{2,3}}", "(?i:{0})", "(?s:{0})"]
    return rng.choice(forms).format(one, other)


def scanner(rng: random.Random) -> str:
    options = [f"%option {name}\n" for name in ("caseless", "nodefault") if rng.random() < 0.2]
    rules = []
    for _ in range(rng.randint(5, 12)):
        conditions = rng.choice(["", "", "", "<X>", "<S,X>", "<*>"])
        anchor = "^" if rng.random() < 0.1 else ""
        context = rng.choice(["", "", "", "", "$", "/" + pattern(rng, 1)])
        rules.append(f"{conditions}{anchor}{pattern(rng)}{context} {rng.choice(ACTIONS)}\n")
    if rng.random() < 0.5:
        rules.append("<X><<EOF>> BEGIN(INITIAL);\n")
    return PROLOGUE + "".join(options) + "%option yymore\n%%\n" + "".join(rules)


def flex_tokens(folder: Path, texts: list[str]) -> list[list[tuple] | None] | None:
    """None for a scanner whose trailing context flex itself does not trust, and for a text that it fails on."""
    generated = subprocess.run(["flex", "s.l"], cwd=folder, capture_output=True, text=True, check=True)
    if "dangerous trailing context" in generated.stderr:
        return None
    subprocess.run(["cc", "-w", "driver.c", "-o", "scan"], cwd=folder, check=True)
    data = "".join(text + "\0" for text in texts)
    done = subprocess.run([folder / "scan"], input=data, capture_output=True, text=True, check=True, timeout=60)

    def token(word: str) -> tuple:
        number, end = map(int, word.split(":"))
        return (TOKENS[number - 300] if number >= 300 else f"'{chr(number)}'", end)

    return [None if "failed" in line else [*map(token, line.split())] for line in done.stdout.splitlines()]


def main() -> None:
    rng = random.Random(int(sys.argv[2]) if len(sys.argv) > 2 else 1)
    compared = wrong = 0
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "p.y").write_text(GRAMMAR + ";\n")
        (folder / "driver.c").write_text(DRIVER)
        for _ in range(int(sys.argv[3]) if len(sys.argv) > 3 else 30):
            source = scanner(rng)
            (folder / "s.l").write_text(source)
            alphabets = [CHARACTERS] * 30 + [CHARACTERS + "\n\n"] * 6
            texts = ["".join(rng.choices(alphabet, k=rng.randint(1, 14))) for alphabet in alphabets]
            theirs = flex_tokens(folder, texts)
            if theirs is None:
                continue
            answers = ask(sys.argv[1], folder / "p.y", None, texts)
            for text, expected, answer in zip(texts, theirs, answers, strict=True):
                ours = [(symbol, end) for symbol, _, end in leaves(answer.trees[0])] if answer.trees else None
                compared += 1
                if ours != expected or answer.parses == "unknown":
                    wrong += 1
                    print(f"{text!r}: flex gives {expected}, and we {ours}\n{source[len(PROLOGUE) :]}")
                    break
    print(f"flex: {compared} texts, {wrong} wrong")
    sys.exit(1 if wrong or not compared else 0)


if __name__ == "__main__":
    main()
