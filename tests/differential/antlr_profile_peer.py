#!/usr/bin/env python3
"""Compares `earley-ls profile` with ANTLR 4's own profiler.

usage: antlr_profile_peer.py BINARY [GRAMMARS_V4]
The ten costliest decisions must have the same rules, invocations, look-ahead and second tries. With a checkout of
antlr/grammars-v4, real grammars are compared too.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from peers import GRAMMARS, JavaPeer, own_inputs

TOP = 10

# A parser's file, its start rule, and some of its examples.
REAL = [
    ("css3/css3Parser.g4", "stylesheet", "examples/bootstrap-theme.css"),
    ("html/HTMLParser.g4", "htmlDocument", "examples/google.html"),
    ("modelica/modelica.g4", "stored_definition", "examples/Continuous.mo"),
    ("asm/ptx/ptx-isa-2.1/Ptx.g4", "prog", "examples/f2.ptx"),
    ("java/java20/Java20Parser.g4", "start_", "examples/helloworld.java"),
    ("sql/sqlite/SQLiteParser.g4", "parse", "examples/Window*.sql"),
]

# Rules, and a text for them.
SMALL = [
    ("s: b* EOF; b: t+; t: 'x' 'y'* ';'? | ';';", "xyy;x;;xy"),
    ("s: e* EOF; e: 'o' (e* 'c')?;", "ooocococ"),
    ("s: e EOF; e: e '*' e | e '+' e | '(' t ')' e | '(' e ')' | 'n'; t: 'n' '*'*;", "(n**)n+(n*n)*(n)"),
    ("s: (a 'x' 'y' | 'z' a 'y')* EOF; a: 'w' 'x'?;", "wxyzwxywxxy"),
]


def agrees(peer: JavaPeer, grammar: Path, start: str, files: list[Path]) -> bool:
    lexer = grammar.with_name(grammar.name.replace("Parser", "Lexer"))
    theirs = [row for row in peer.call(lexer, grammar, start, *files) if row[2] > row[1]]
    command = [sys.argv[1], "profile", grammar, *files, "--start", start, "--json", "--budget", "0", "--top", "100000"]
    decisions = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["decisions"]
    ours = [(each["rule"], each["times"], each["lookAhead"], each["retries"]) for each in decisions]
    tops = [sorted(rows, key=lambda row: (-row[2], row))[:TOP] for rows in (theirs, ours)]
    print(f"{grammar.name}: {len(set(theirs) & set(ours))} of {len(set(theirs))} decisions have the same figures")
    if tops[0] != tops[1]:
        print(f"  ANTLR: {tops[0]}\n  ours:  {tops[1]}")
    return tops[0] == tops[1] and bool(ours)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, JavaPeer("Antlr4Profiler.java", "antlr4") as peer:

        def saved(name: str, text: str) -> Path:
            Path(scratch, name).write_text(text, "utf-8")
            return Path(scratch, name)

        cases = [
            (saved(f"G{number}.g4", f"grammar G{number};\n{rules}"), "s", [saved(f"{number}.txt", text)])
            for number, (rules, text) in enumerate(SMALL)
        ]
        script = GRAMMARS / "Script.g4"
        cases.append(
            (script, "start", [saved(f"script{at}.txt", text) for at, text in enumerate(own_inputs(script)[:3])])
        )
        for name, start, pattern in REAL if len(sys.argv) > 2 else []:
            grammar = Path(sys.argv[2], name)
            cases.append((grammar, start, sorted(grammar.parent.glob(pattern))))
        results = [agrees(peer, *case) for case in cases]
    sys.exit(0 if all(results) else 1)


if __name__ == "__main__":
    main()
