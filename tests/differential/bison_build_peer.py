#!/usr/bin/env python3
"""Compares earley-ls with bison on randomly changed grammars: whether it builds them, its counts of conflicts, the
precedence that it does not use, and the alternatives that never win.

usage: bison_build_peer.py BINARY [CORPUS [SEED]]
"""

import os
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from bison_peer import random_grammar
from peers import GRAMMARS, BuildScore, check_all, corpus_entries, mutated

POOL = r"""
    %prec %empty %left %token %type %nterm %start %expect %dprec %merge %glr-parser %expect-rr %define %code %union
    %precedence %% ; | : , = [x] [ ] <number> <name> <> {} {$$=0;} {f($4);} {f($0);} {f($nobody);} $1 $9 $$ @7 error
    YYEOF 0 1 2 43 300 '+' 'ab' '\n' '\q' '\0' "text" "number" é other lr.type ielr ( ) * ?
""".split()


def found(pattern: str, text: str) -> int:
    return sum(map(int, re.findall(pattern, text)))


def compare(grammar: Path, report: dict, score: BuildScore) -> None:
    command = ["bison", "-Wprecedence", "-fno-caret", "-v", "-o", grammar.with_suffix(".out.c"), grammar]
    done = subprocess.run(
        command, capture_output=True, encoding="utf-8", errors="replace", env=os.environ | {"LC_ALL": "C"}
    )
    score.record(grammar, done.stderr if done.returncode else "", report)
    if done.returncode or not report["tool"]["builds"]:
        return
    states = grammar.with_suffix(".out.output").read_text("utf-8", "replace")
    counts = [found(rf"(?m)^State \d+ conflicts:.* (\d+) {kind}/reduce", states) for kind in ("shift", "reduce")]
    codes = [each["message"] for each in report["diagnostics"] if each["code"] in ("no-effect", "dead-alternative")]
    theirs = (*counts, "useless precedence" in done.stderr, "useless in parser" in done.stderr)
    ours = (
        report["tool"]["shiftReduce"],
        report["tool"]["reduceReduce"],
        any(message.startswith("The precedence") for message in codes),
        any("never uses" in message for message in codes),
    )
    # Bison warns of more, such as a mid-rule action that never runs.
    if ours[:2] != theirs[:2] or any(mine and not its for mine, its in zip(ours[2:], theirs[2:], strict=True)):
        score.miss("wrong", grammar, f"we have {ours}, and bison has {theirs}")


def main() -> None:
    rng, score = random.Random(int(sys.argv[3]) if len(sys.argv) > 3 else 1), BuildScore("bison")
    own = [path.read_text("utf-8") for path in sorted(GRAMMARS.glob("*.y"))]
    texts = [mutated(rng.choice(own), POOL, rng) for _ in range(300)] + [random_grammar(rng) for _ in range(150)]
    texts += [(root / entry["path"]).read_text("utf-8") for root, entry in corpus_entries("yacc")]
    with tempfile.TemporaryDirectory() as folder:
        grammars = [Path(folder, f"{number}.y") for number in range(len(texts))]
        for grammar, text in zip(grammars, texts, strict=True):
            grammar.write_text(text, "utf-8")
        for grammar, report in zip(grammars, check_all(sys.argv[1], grammars), strict=True):
            compare(grammar, report, score)
    score.finish()


if __name__ == "__main__":
    main()
