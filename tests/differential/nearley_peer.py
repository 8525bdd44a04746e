#!/usr/bin/env python3
"""Compares earley-ls with nearley and moo: which files build, and each text's tokens and number of parses.

usage: tests/differential/nearley_peer.py EARLEY_LS [GRAMMAR...]

It takes the grammars beside this file and random ones, or else those that are named.
"""

import random
import sys
import tempfile
from pathlib import Path

from peers import (
    GRAMMARS,
    BuildScore,
    NodePeer,
    Score,
    ask,
    check_all,
    damaged,
    finish_all,
    generated,
    leaves,
    mutated,
    own_inputs,
)

# nearley builds every tree.
MOST_PARSES = 500
CHARACTERS = ['"a"', '"b"', '"ab"', '"A"i', '"ba"i', "[ab]", "[^a]", ".", "[a-c1]", '"1"', "null", "_", "int"]
TOKENS = ["%word", "%number", "%ws", "%sign", '"if"', '"a"', '"1"', '"<"', '"<="', '" "', "null"]
MOO_RULES = {
    "word": ["/[a-z]+/", "/[a-z]/", "{match: /[a-z]+/, type: moo.keywords({sign: 'if'})}", r"/if\b|a+/"],
    "number": ["/[0-9]+/", r"/\d+?/", r"/1(?!1)|\d\d/"],
    "ws": ["/ +/", "' '", r"{match: /\s+/, lineBreaks: true}"],
    "sign": ["['<', '<=']", "/<|<=/", "['if', '<', /1+/]"],
}
PIECES = ["null", "|", "(", ")", ":*", ":", "->", '""', "'a'", '"\\q"', "$x", "%y", "[", "]", ",", "{% id %}", "[z-a]"]


def random_grammar(rng: random.Random) -> str:
    has_lexer = rng.random() < 0.5
    names = ["s", "t", "u"]

    def item(depth: int) -> str:
        roll = rng.random()
        if roll < 0.12 and depth < 2:
            text = f"({choice(depth + 1)})"
        elif roll < 0.2 and depth < 2:
            text = f"pair[{item(depth + 1)}, {sequence(depth + 1)}]"
        else:
            text = rng.choice(names if roll < 0.4 else TOKENS if has_lexer else CHARACTERS)
        return text + rng.choice([""] * 8 + [":?", ":?", ":+", ":*"])

    def sequence(depth: int) -> str:
        return " ".join(item(depth) for _ in range(rng.randint(1, 3 - min(depth, 1))))

    def choice(depth: int) -> str:
        return " | ".join(sequence(depth) for _ in range(rng.randint(2, 3)))

    head = '@builtin "whitespace.ne"\n@builtin "number.ne"\n'
    if has_lexer:
        rules = ", ".join(f"{name}: {rng.choice(MOO_RULES[name])}" for name in rng.sample(list(MOO_RULES), 4))
        head = f"@{{%\nconst moo = require('moo')\nconst lexer = moo.compile({{{rules}}})\n%}}\n@lexer lexer\n"
    return head + "pair[x, y] -> $x $y | $y\n" + "".join(f"{name} -> {choice(0)}\n" for name in names)


def compare_texts(binary: str, peer: NodePeer, grammar: Path, rng: random.Random, score: Score) -> None:
    texts = own_inputs(grammar) + generated(binary, grammar, 8)
    texts += ["".join(copy) for text in texts for copy in damaged(list(text), rng, 1)]
    texts += ["".join(rng.choices(["a", "b", "if", "1", " ", "<", "=", "A"], k=rng.randint(0, 4))) for _ in range(8)]
    answers = dict(zip(texts, ask(binary, grammar, None, texts), strict=True))
    # Where a rule can be just itself, nearley may never end.
    known = [text for text, ours in answers.items() if ours.parses.isdigit() and int(ours.parses) <= MOST_PARSES]
    if any(ours.parses != "0" and not ours.tool_accepts and ours.parses != "unknown" for ours in answers.values()):
        return
    for text, theirs in zip(known, peer.call("parse", known), strict=True):
        ours = answers[text]
        miss = "" if ours.parses == str(theirs["parses"]) else f"{ours.parses} parses, and nearley has {theirs}"
        if not miss and ours.trees and theirs.get("tokens") is not None and text.isascii():
            spans = [list(leaf[1:]) for leaf in leaves(ours.trees[0])]
            miss = "" if spans == theirs["tokens"] else f"the tokens {spans}, and moo has {theirs['tokens']}"
        score.record(grammar, text, theirs["parses"] > 0, miss)


def main() -> None:
    binary, named = sys.argv[1], [Path(name) for name in sys.argv[2:]]
    rng = random.Random(1)
    texts, builds = Score("nearley"), BuildScore("nearleyc")
    with tempfile.TemporaryDirectory() as folder, NodePeer() as peer:

        def written(name: str, text: str) -> Path:
            (Path(folder) / name).write_text(text, "utf-8")
            return Path(folder) / name

        own = sorted(GRAMMARS.glob("*.ne"))
        parsed = named or own + [written(f"random{number}.ne", random_grammar(rng)) for number in range(60)]
        broken = []
        for number in range(0 if named else 200):
            # The code stays as it is, since its syntax is not checked.
            code, mark, rules = rng.choice(parsed[len(own) :]).read_text("utf-8").partition("pair[x, y]")
            broken.append(written(f"broken{number}.ne", code + mutated(mark + rules, PIECES, rng)))
        for grammar, report in zip(parsed + broken, check_all(binary, parsed + broken), strict=True):
            refusal = peer.call("build", str(grammar))["refusal"]
            builds.record(grammar, refusal, report)
            if not refusal and grammar in parsed and not any(rule["cyclic"] for rule in report["rules"]):
                compare_texts(binary, peer, grammar, rng, texts)
    finish_all(texts, builds)


main()
