#!/usr/bin/env python3
"""Compares earley-ls with Jison: which files build, their conflicts, and each text's tokens and acceptance.

usage: tests/differential/jison_peer.py EARLEY_LS [GRAMMAR...]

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

PATTERNS = {
    "IF": ['"if"', "if", "[i][f]", '"if"/!"a"'],
    "NAME": ["[a-z]+", "{letter}+", "a|ab", r"[a-z]\w*"],
    "NUMBER": ["[0-9]+", r"\d{1,2}", '1+/"+"|[0-9]'],
    "+": ['"+"', r"\+", "'+'+?"],
    "*": ['"*"', "[*]"],
    "<": ['"<"', '"<"|"<="'],
}
SYMBOLS = ["IF", "NAME", "'NUMBER'", "'+'", '"*"', "'<'", "s", "s", "t", "u"]
PIECES = [";", ":", "|", "%prec", "{ }", "-> 1\n", "%left", "(", ")", "*", "[x]", "%empty", "%%", "'", "%start"]


def random_grammar(rng: random.Random) -> str:
    has_ebnf = rng.random() < 0.3

    def item(depth: int) -> str:
        text = f"({sequence(1)} | {sequence(1)})" if has_ebnf and depth == 0 and rng.random() < 0.15 else ""
        return (text or rng.choice(SYMBOLS)) + (rng.choice(["", "", "", "?", "*", "+"]) if has_ebnf else "")

    def sequence(depth: int) -> str:
        return " ".join(item(depth) for _ in range(rng.randint(depth, 3)))

    def alternative() -> str:
        return sequence(0) + (" %prec '*'" if not has_ebnf and rng.random() < 0.1 else "")

    options = rng.choice(["", "", "%options flex\n", "%options case-insensitive\n"])
    rules = "".join(f"{rng.choice(PATTERNS[name])} return '{name}'\n" for name in rng.sample(list(PATTERNS), 6))
    lexer = f"%lex\n{options}letter [a-z]\n%%\n\\s+ /* skip */\n{rules}<<EOF>> return 'EOF'\n/lex\n"
    levels = rng.sample(["'+'", "'*'", "'<'", "IF"], 0 if has_ebnf else rng.randint(0, 4))
    head = "".join(f"%{rng.choice(['left', 'right', 'nonassoc'])} {token}\n" for token in levels)
    body = "".join(f"{name}: {' | '.join(alternative() for _ in range(rng.randint(2, 3)))} ;\n" for name in "stu")
    return lexer + head + ("%ebnf\n" if has_ebnf else "") + "%%\nfile: s EOF ;\n" + body


def compare_texts(binary: str, peer: NodePeer, grammar: Path, rng: random.Random, score: Score) -> None:
    texts = own_inputs(grammar) + generated(binary, grammar, 8)
    texts += ["".join(copy) for text in texts for copy in damaged(list(text), rng, 1)]
    texts += ["".join(rng.choices(["a", "b", "if", "1", " ", "<", "+", "*"], k=rng.randint(0, 4))) for _ in range(8)]
    answers = dict(zip(texts, ask(binary, grammar, None, texts), strict=True))
    known = [text for text, ours in answers.items() if ours.tool_accepts is not None]
    for text, theirs in zip(known, peer.call("parse", known), strict=True):
        ours, accepted = answers[text], theirs["parses"] > 0
        miss = "" if ours.tool_accepts == accepted else f"it says {ours.tool_accepts}, and Jison has {theirs}"
        if not miss and accepted and ours.trees and text.isascii():
            # Where start conditions gather a string, the token also takes in what they dropped before it.
            ends = [(name.strip("'\""), end) for name, _, end in leaves(ours.trees[0]) if name != "EOF"]
            their_ends = [(name, end) for name, _, end in theirs["tokens"] if name != "EOF"]
            miss = "" if ends == their_ends else f"the tokens {ends}, and Jison has {their_ends}"
        score.record(grammar, text, accepted, miss)


def main() -> None:
    binary, named = sys.argv[1], [Path(name) for name in sys.argv[2:]]
    rng = random.Random(1)
    texts, builds = Score("Jison"), BuildScore("Jison")
    with tempfile.TemporaryDirectory() as folder, NodePeer() as peer:

        def written(name: str, text: str) -> Path:
            (Path(folder) / name).write_text(text, "utf-8")
            return Path(folder) / name

        own = sorted(GRAMMARS.glob("*.jison"))
        parsed = named or own + [written(f"random{number}.jison", random_grammar(rng)) for number in range(40)]
        broken = []
        for number in range(0 if named else 120):
            lexer, mark, rules = rng.choice(parsed[len(own) :]).read_text("utf-8").partition("/lex\n")
            broken.append(written(f"broken{number}.jison", lexer + mark + mutated(rules, PIECES, rng)))
        # Once a Jison has seen %ebnf, it reads every later file with it.
        grammars = sorted(parsed + broken, key=lambda grammar: "%ebnf" in grammar.read_text("utf-8"))
        for grammar, report in zip(grammars, check_all(binary, grammars), strict=True):
            theirs = peer.call("build", str(grammar))
            builds.record(grammar, theirs["refusal"], report)
            if theirs["refusal"] or grammar not in parsed or not report.get("tool", {}).get("builds"):
                continue
            conflicts = report["tool"]["shiftReduce"] + report["tool"]["reduceReduce"]
            if conflicts != theirs["conflicts"]:
                builds.miss("wrong", grammar, f"{conflicts} conflicts, and Jison has {theirs['conflicts']}")
            # Where a rule can be just itself, Jison's parser may never end.
            if report["lexer"] == "jison" and not any(rule["cyclic"] for rule in report["rules"]):
                compare_texts(binary, peer, grammar, rng, texts)
    finish_all(texts, builds)


main()
