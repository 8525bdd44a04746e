#!/usr/bin/env python3
"""Compares earley-ls with each of Lark's two parsers on random and on randomly changed grammars: whether Lark builds
them, its counts of conflicts, which texts it accepts, and the trees that it prints.

usage: lark_tool_peer.py BINARY [SEED]
"""

import itertools
import json
import logging
import random
import subprocess
import sys
import tempfile
import warnings
from pathlib import Path

import lark
from peers import GRAMMARS, BuildScore, check_all, mutated

POOL = r"""
    ( ) [ ] | ? * + ~2 ~3..1 -> : . .2 ! _ { } , x X _x _X Mixed é "" "a" "a"i "a".."z" /a*/ /[\w-.]/ /(?<=a+)b/ /(?i)a/
    /\e/ /a**/ /(?<n>a)/ /a{2,1}/ /\1/ /a|/ /[z-a]/ /\b+/ /(a)\1/ /a/l %ignore %declare %extend %override start
""".split()
TEXTS = [" ".join(letters) for size in range(1, 6) for letters in itertools.product("abc", repeat=size)]


class ShiftCounter(logging.Handler):
    count = 0

    def emit(self, record: logging.LogRecord) -> None:
        self.count += "Shift/Reduce" in record.getMessage()


def random_grammar(rng: random.Random) -> str:
    """With all that shapes a tree."""
    rules = ["start", "p", "_q"]

    def item(depth: int) -> str:
        if depth < 2 and rng.random() < 0.25:
            inside = " | ".join(sequence(depth + 1) for _ in range(rng.randint(1, 2)))
            return rng.choice([f"[{inside}]", f"({inside}){rng.choice(['', '?', '*', '+'])}"])
        symbol = rng.choice(['"a"', '"b"', '"c"', "A", "_B", "/c/", "p", "p", "_q", "pair{A}", 'pair{"c"}'])
        return symbol + rng.choice([*[""] * 9, "?", "*", "+", "~1..2"])

    def sequence(depth: int) -> str:
        return " ".join(item(depth) for _ in range(rng.randint(1, 3 - depth // 2)))

    def rule(name: str) -> str:
        aliases = [""] if name.startswith("_") else ["", "", " -> named"]
        alternatives = [sequence(0) + rng.choice(aliases) for _ in range(rng.randint(1, 2))] + [
            rng.choice("A _B".split())
        ]
        marks = rng.choice(["", "!"] if name.startswith("_") else ["", "?", "?", "!"])
        return f"{marks}{name}{rng.choice(['', '', '', '.2'])}: {' | '.join(alternatives)}"

    extension = [f"%extend p: {sequence(0)}"] if rng.random() < 0.15 else []
    return "\n".join([*map(rule, rules), *extension, "pair{x}: x _B", 'A: "a"', '_B: "b"', '%ignore " "', ""])


def build(grammar: Path, parser: str) -> tuple[lark.Lark | None, str, list[int]]:
    """The parser, or why there is none, and the conflicts."""
    shifts = ShiftCounter()
    lark.logger.handlers = [shifts]
    try:
        built = lark.Lark.open(str(grammar), parser=parser)
        # The lexers compile their patterns on first use.
        for lexer in built.parser.lexer.lexers.values() if parser == "lalr" else []:
            assert lexer.scanner
        return built, "", [shifts.count, 0]
    except Exception as error:  # Lark lets assertions and Python's own errors through.
        return None, repr(error), [shifts.count, str(error).count("Reduce/Reduce")]


def printed(built: lark.Lark, text: str) -> str | None:
    try:
        tree = built.parse(text)
    except lark.UnexpectedInput:
        return None
    return tree.pretty() if isinstance(tree, lark.Tree) else f"{tree}\n"


def compare_texts(grammar: Path, parser: str, built: lark.Lark, rng: random.Random, score: BuildScore) -> None:
    def ours(texts: list[str], *options: str) -> subprocess.CompletedProcess:
        command = [sys.argv[1], "parse", grammar, "-", "--lines", "--parser", parser, *options]
        return subprocess.run(command, input="\n".join(texts), capture_output=True, encoding="utf-8")

    known = dict(zip(TEXTS, map(json.loads, ours(TEXTS, "--json").stdout.splitlines()), strict=True))
    by_acceptance = sorted(rng.sample(TEXTS, len(TEXTS)), key=lambda text: not known[text]["accepted"])
    texts = by_acceptance[:20] + by_acceptance[-8:]
    rows = [known[text] for text in texts]
    trees = {text: printed(built, text) for text, row in zip(texts, rows, strict=True) if row["parses"] != "infinite"}
    for text, row in zip(texts, rows, strict=True):
        if text in trees and row["tool"]["accepts"] != (trees[text] is not None):
            return score.miss("wrong", grammar, f"{parser}: on `{text}` we say {row['tool']}")
    accepted = [text for text, tree in trees.items() if tree is not None]
    score.counts["trees"] += len(accepted)
    if accepted and ours(accepted, "--format", "tool").stdout != "".join(trees[text] for text in accepted):
        text = next(text for text in accepted if ours([text], "--format", "tool").stdout != trees[text])
        done = ours([text], "--format", "tool")
        score.miss("wrong", grammar, f"{parser}: `{text}` is\n{trees[text]}and not\n{done.stdout}{done.stderr}")


def compare(grammars: list[Path], parser: str, with_texts: bool, rng: random.Random, score: BuildScore) -> None:
    for grammar, report in zip(grammars, check_all(sys.argv[1], grammars, "--parser", parser), strict=True):
        built, refusal, counts = build(grammar, parser)
        # Lark can be told of another start, and of other folders to import from.
        if "NonTerminal('start')" in refusal or "KeyError(NonTerminal" in refusal or "FileNotFound" in refusal:
            continue
        score.record(grammar, refusal, report)
        ours = [report.get("tool", {}).get(key) for key in ("shiftReduce", "reduceReduce")]
        is_cyclic = any(rule["cyclic"] for rule in report["rules"])
        # On a cycle of empty rules, Lark's states share one look-ahead set, so its refusal lists too many.
        if parser == "lalr" and (built or (counts[1] and not is_cyclic)) and ours != counts:
            score.miss("wrong", grammar, f"we count {ours}, and Lark {counts}")
        if built and with_texts and not is_cyclic:
            compare_texts(grammar, parser, built, rng, score)


def main() -> None:
    warnings.simplefilter("ignore")
    lark.logger.setLevel(logging.DEBUG)
    rng, score = random.Random(int(sys.argv[2]) if len(sys.argv) > 2 else 1), BuildScore("Lark")
    own = [path.read_text("utf-8") for path in sorted(GRAMMARS.glob("*.lark")) if "modules" not in path.name]
    with tempfile.TemporaryDirectory() as folder:

        def written(name: str, texts: list[str]) -> list[Path]:
            paths = [Path(folder, f"{name}{number}.lark") for number in range(len(texts))]
            for path, text in zip(paths, texts, strict=True):
                path.write_text(text, "utf-8")
            return paths

        sound = written("random", [random_grammar(rng) for _ in range(100)])
        changed = written("changed", [mutated(rng.choice([*own, random_grammar(rng)]), POOL, rng) for _ in range(300)])
        for parser in ("lalr", "earley"):
            compare(sound, parser, True, rng, score)
            compare(changed, parser, False, rng, score)
    print(f"Lark: {score.counts['trees']} trees compared")
    score.finish()


if __name__ == "__main__":
    main()
