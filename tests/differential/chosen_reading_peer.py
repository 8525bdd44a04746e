#!/usr/bin/env python3
"""Checks that the reading marked as chosen is the tree that Lark or ANTLR 4 builds, on random ambiguous grammars.

usage: chosen_reading_peer.py BINARY
"""

import itertools
import json
import random
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import lark
from peers import JavaPeer, nested

RULES = ["p", "q", "r"]
TEXTS = ["".join(letters) for size in range(1, 5) for letters in itertools.product("ab", repeat=size)]


def random_rules(rng: random.Random, quote: str, suffixes: list[str]) -> dict[str, str]:
    """No rule is empty, and a rule starts with a later one, a literal or itself: both tools take those."""
    literals = [f"{quote}{letter}{quote}" for letter in "ab"]

    def alternative(index: int) -> str:
        rest = [rng.choice(RULES + literals) + rng.choice(suffixes) for _ in range(rng.randint(0, 2))]
        if rng.random() < 0.2:
            return " ".join([RULES[index], rng.choice(literals), *rest])
        return " ".join([rng.choice(RULES[index + 1 :] + literals), *rest])

    bodies = [
        dict.fromkeys([alternative(index), rng.choice(literals), alternative(index)]) for index in range(len(RULES))
    ]
    return {name: " | ".join(body) for name, body in zip(RULES, bodies, strict=True)}


def marked_trees(grammar: Path, counts: Counter) -> dict[str, tuple]:
    command = [sys.argv[1], "parse", grammar, "-", "--lines", "--json", "--trees", "1"]
    done = subprocess.run(command, input="\n".join(TEXTS), capture_output=True, encoding="utf-8", check=False)
    rows = dict(zip(TEXTS, map(json.loads, done.stdout.splitlines()), strict=True))
    counts["ambiguous"] += sum(row["parses"] not in ("0", "1") for row in rows.values())
    return {text: nested(row["trees"][0]["nodes"])[0] for text, row in rows.items() if "readings" in row}


def shape(tree: tuple) -> tuple | int:
    """Rules by name, and tokens by where they start."""
    return tree[1] if len(tree) > 1 and isinstance(tree[1], int) else (tree[0], *map(shape, tree[1:]))


def lark_shape(tree: lark.Tree | lark.Token) -> tuple | int:
    return tree.start_pos if isinstance(tree, lark.Token) else (str(tree.data), *map(lark_shape, tree.children))


def record(counts: Counter, grammar: Path, text: str, ours: tuple, theirs: tuple) -> None:
    counts["marked"] += 1
    if shape(ours) != theirs:
        counts["wrong"] += 1
        print(f"{grammar.read_text()}{text}: we mark {shape(ours)}, and the tool builds {theirs}\n")


def check_lark(rng: random.Random, grammar: Path) -> Counter:
    counts = Counter()
    for _ in range(80):
        rules = random_rules(rng, '"', ["", "", "", "", "?", "+"])
        lines = [f"{name}.{rng.randint(-1, 2)}: {body}" for name, body in rules.items()]
        grammar.write_text("\n".join(["// @lexer dynamic", "start: p", *lines, ""]))
        parser = lark.Lark(grammar.read_text(), keep_all_tokens=True)
        for text, tree in marked_trees(grammar, counts).items():
            record(counts, grammar, text, tree, lark_shape(parser.parse(text)))
    return counts


def check_antlr(rng: random.Random, grammar: Path) -> Counter:
    counts = Counter()
    with JavaPeer("Antlr4Peer.java", "antlr4") as peer:
        for _ in range(80):
            rules = random_rules(rng, "'", ["", "", "", "", "?", "*", "+", "??", "*?", "+?"])
            lines = [f"{name}: {body};" for name, body in rules.items()]
            grammar.write_text("\n".join(["// @start s", "grammar Random;", "s: p EOF;", *lines, ""]))
            if peer.call("load", grammar, grammar):
                for text, tree in marked_trees(grammar, counts).items():
                    record(counts, grammar, text, tree, shape(peer.parse("s", text) or ("rejected",)))
    return counts


def main() -> int:
    rng = random.Random(1)
    with tempfile.TemporaryDirectory() as folder:
        results = {
            "Lark": check_lark(rng, Path(folder, "random.lark")),
            "ANTLR": check_antlr(rng, Path(folder, "Random.g4")),
        }
    for tool, counts in results.items():
        print(
            f"{tool}: {counts['marked']} of {counts['ambiguous']} ambiguous texts are marked, {counts['wrong']} wrongly"
        )
    return int(any(counts["wrong"] or not counts["marked"] for counts in results.values()))


if __name__ == "__main__":
    sys.exit(main())
