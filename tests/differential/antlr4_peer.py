#!/usr/bin/env python3
"""Compares earley-ls with ANTLR 4 on tokens, acceptance and trees, for real grammars and for random ones.

usage: antlr4_peer.py BINARY [CORPUS]
ANTLR takes one reading of an ambiguous text, which must be one of ours.
"""

import random
import re
import sys
import tempfile
from pathlib import Path

from peers import GRAMMARS, JavaPeer, Score, ask, corpus_entries, damaged_texts, leaves, own_inputs


class Comparison:
    def __init__(self, peer: JavaPeer):
        self.peer = peer
        self.rng = random.Random(1)
        self.score = Score("antlr4")

    def load(self, grammar: Path) -> bool:
        vocabulary = re.search(r"tokenVocab *= *(\w+)", grammar.read_text("utf-8"))
        return self.peer.call("load", grammar.with_stem(vocabulary[1]) if vocabulary else grammar, grammar)

    def compare(self, grammar: Path, start: str, texts: list[str], damages: int, unambiguous: bool = False) -> None:
        trees = {text: self.peer.parse(start, text) for text in texts}
        for text in texts:
            copies = damaged_texts(text, leaves(trees[text]), self.rng, damages) if trees[text] else []
            trees |= {copy: self.peer.parse(start, copy) for copy in copies}
        for (text, tree), ours in zip(trees.items(), ask(sys.argv[1], grammar, start, list(trees)), strict=True):
            if tree is None:
                agrees = ours.parses == "0"
            else:
                agrees = ours.may_have(tree) and (ours.parses == "1" or not unambiguous)
            miss = "" if agrees else f"{ours.parses} parses: {ours.trees[:1]}, where ANTLR has {tree}"
            self.score.record(grammar, text, tree is not None, miss)

    def real(self, grammar: Path, start: str, texts: list[str]) -> None:
        if not self.load(grammar):
            sys.exit(f"ANTLR rejects {grammar}")
        self.compare(grammar, start, texts, 3)

    def random_lexer(self, grammar: Path) -> None:
        rng = self.rng

        def piece(depth: int) -> str:
            if depth > 0 and rng.random() < 0.3:
                atom = f"({sequence(depth - 1)} | {sequence(depth - 1)})"
            else:
                atom = rng.choice(["'a'", "'b'", "'c'", "'ab'", "[ab]", "~'a'", ".", ".", "F", "T0"])
            return atom + rng.choice(["", "", "", "?", "*", "+", "??", "*?", "+?"])

        def sequence(depth: int) -> str:
            # It reads a character first, so it is neither empty nor left-recursive.
            return " ".join(
                [rng.choice(["'a'", "'b'", "[bc]", "."]), *(piece(depth) for _ in range(rng.randint(0, 2)))]
            )

        commands = ["", "", "", " -> skip", " -> more", " -> type(T0)", " -> channel(HIDDEN)"]
        rules = [f"T{n}: {sequence(1)}{rng.choice(commands)} | {sequence(1)}{rng.choice(commands)};" for n in range(3)]
        lines = ["grammar Random;", "s: (T0 | T1 | T2 | 'ba')* EOF;", *rules, f"fragment F: {sequence(1)};"]
        grammar.write_text("\n".join(lines) + "\n")
        if self.load(grammar):
            self.compare(grammar, "s", ["".join(rng.choices("abc", k=rng.randint(1, 7))) for _ in range(40)], 0, True)

    def random_operators(self, grammar: Path) -> None:
        forms = ["e X e", "<assoc=right> e X e", "X e", "e X", "e X e ':' e", "<assoc=right> e X e ':' e", "X e ':' e"]
        chosen = [self.rng.choice(forms).replace("X", f"'{letter}'") for letter in "abcdef"]
        alternatives = self.rng.sample([*chosen, "'1'", "'(' e ')'"], len(chosen) + 2)

        def expression(depth: int) -> str:
            pieces = self.rng.choice(alternatives).removeprefix("<assoc=right>").split() if depth else ["'1'"]
            return "".join(expression(depth - 1) if piece == "e" else piece[1] for piece in pieces)

        grammar.write_text(f"grammar Random;\ns: e EOF;\ne: {' | '.join(alternatives)};\n")
        if not self.load(grammar):
            sys.exit(grammar.read_text())
        self.compare(grammar, "s", [expression(3) for _ in range(20)], 1, True)


def main() -> None:
    with JavaPeer("Antlr4Peer.java", "antlr4") as peer, tempfile.TemporaryDirectory() as folder:
        comparison = Comparison(peer)
        for grammar in sorted(GRAMMARS.glob("*.g4")):
            if texts := own_inputs(grammar):
                comparison.real(grammar, "start", texts)
        for root, entry in corpus_entries("antlr4"):
            texts = [(root / sample["input"]).read_bytes().decode() for sample in entry["accepts"]]
            comparison.real(root / entry["path"], entry["start"], texts)
        for _ in range(80):
            comparison.random_lexer(Path(folder, "Random.g4"))
        for _ in range(30):
            comparison.random_operators(Path(folder, "Random.g4"))
    comparison.score.finish()


if __name__ == "__main__":
    main()
