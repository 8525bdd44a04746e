#!/usr/bin/env python3
"""Compares earley-ls with the tables in bison's report, on random sentences and on damaged ones.

usage: bison_peer.py BINARY [CORPUS]
The two must agree on whether bison's parser accepts, and our first tree must be the one that it builds. Where it meets
no conflict that it settled by default, that is the only tree. The random grammars use each kind of table.
"""

import random
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from peers import GRAMMARS, Answer, Score, ask, corpus_entries, damaged

SYMBOL = r"""(?:'(?:\\.|[^\\'])+'|"(?:\\.|[^\\"])*"|\S+)"""


class Tables:
    def __init__(self, report: str, header: str):
        self.rules: list[tuple[str, list[str]]] = []
        listing = report[report.index("Grammar\n") : report.index("Terminals, with")]
        for name, body in re.findall(r"^ +\d+ +(?:(\S+):|\|) (.*)$", listing, re.M):
            symbols = [symbol for symbol in re.findall(SYMBOL, body) if symbol not in ("ε", "%empty")]
            self.rules.append((name or self.rules[-1][0], symbols))
        self.start, self.end = self.rules[0][1]
        # The report shows a token's alias, and the header has its name.
        self.names = {alias: name for name, alias in re.findall(r'(\w+) = \d+,? +/\* (".*") +\*/', header)}
        self.states = re.split(r"^State \d+\n", report, flags=re.M)[1:]
        self.known_actions: dict[int, dict[str, list[str]]] = {}

    def actions(self, state: int) -> dict[str, list[str]]:
        if state not in self.known_actions:
            self.known_actions[state] = defaultdict(list)
            pattern = rf"^    ({SYMBOL}) +(\[?(?:shift|reduce|go to|error|accept).*)$"
            for symbol, action in re.findall(pattern, self.states[state], re.M):
                self.known_actions[state][symbol].append(action)
        return self.known_actions[state]

    def parse(self, sentence: list[str]) -> tuple[tuple | None, bool]:
        """The tree, with () for each token, and whether a conflict came up."""
        states, trees, position, conflict = [0], [], 0, False
        for _ in range(100 * (len(sentence) + 10)):
            choices = self.actions(states[-1])
            listed = choices[sentence[position] if position < len(sentence) else self.end] or choices["$default"]
            action = next((choice for choice in listed if not choice.startswith("[")), "error")
            conflict |= len(listed) > 1 and not action.startswith("error")
            if action == "accept":
                return trees[0], conflict
            if action.startswith("error"):
                return None, conflict
            number = int(re.search(r"\d+", action)[0])
            if action.startswith("shift"):
                trees.append(() if position < len(sentence) else None)
                states.append(number)
                position += 1
                continue
            name, symbols = self.rules[number]
            kept = len(trees) - len(symbols)
            children = [child for child in trees[kept:] if child is not None]
            trees[kept:] = [None if "@" in name else (name, *children)]
            del states[kept + 1 :]
            states.append(int(self.actions(states[-1])[name][0].split()[-1]))
        return None, True

    def sentences(self, rng: random.Random, count: int) -> list[list[str]]:
        bodies = defaultdict(list)
        for name, symbols in self.rules[1:]:
            if "error" not in symbols:
                bodies[name].append(symbols)
        heights = {name: float("inf") for name, _ in self.rules}

        def height(symbols: list[str]) -> float:
            return 1 + max((heights.get(symbol, 0) for symbol in symbols), default=0)

        while lower := {name: h for name in bodies if (h := min(map(height, bodies[name]))) < heights[name]}:
            heights |= lower

        def derive(symbol: str, room: float) -> list[str]:
            if symbol not in heights:
                return [] if symbol == self.end else [symbol]
            fitting = [body for body in bodies[symbol] if height(body) <= room]
            return [token for part in rng.choice(fitting) for token in derive(part, room - 1)]

        derived = [derive(self.start, heights[self.start] + rng.randint(1, 12)) for _ in range(count)]
        return [sentence for sentence in derived if len(sentence) <= 60]


def run_bison(grammar: Path, folder: Path) -> Tables:
    command = ["bison", "-Wnone", "-v", "-Fapi.token.prefix={}", "--header=p.h", "-o", "p.c", "p.y"]
    (folder / "p.y").write_text(grammar.read_text("utf-8"), "utf-8")
    subprocess.run(command, cwd=folder, check=True)
    return Tables((folder / "p.output").read_text("utf-8"), (folder / "p.h").read_text("utf-8"))


def shape(tree: tuple) -> tuple:
    return () if len(tree) > 1 and isinstance(tree[1], int) else (tree[0], *map(shape, tree[1:]))


def miss(tree: tuple | None, conflict: bool, ours: Answer) -> str:
    if not conflict and ours.parses != ("1" if tree else "0"):
        return f"{ours.parses} parses, where bison has {tree}"
    if ours.tool_accepts != (tree is not None):
        return f"we say that bison's parser {'accepts' if ours.tool_accepts else 'rejects'} it"
    return (
        f"bison's tree is not the first of our {ours.parses}: {tree}" if tree and shape(ours.trees[0]) != tree else ""
    )


def compare(grammar: Path, tables: Tables, count: int, rng: random.Random, score: Score) -> None:
    valid = tables.sentences(rng, count)
    sentences = valid + [copy for sentence in valid for copy in damaged(sentence, rng, 1)]
    by_text = {" ".join(tables.names.get(token, token) for token in sentence): sentence for sentence in sentences}
    for text, ours in zip(by_text, ask(sys.argv[1], grammar, tables.start, list(by_text)), strict=True):
        tree, conflict = tables.parse(by_text[text])
        score.record(grammar, text, tree is not None, miss(tree, conflict, ours))


def random_grammar(rng: random.Random) -> str:
    tokens, names = ["'a'", "'b'", "'c'", "D"], ["s", "x", "y"]
    kinds = ["%left", "%right", "%nonassoc", "%precedence", "%token"]
    order = rng.sample(tokens, len(tokens))
    lines = [f"%define lr.type {rng.choice(['lalr', 'ielr', 'canonical-lr'])}"]
    lines += [f"{rng.choice(kinds)} {' '.join(level)}" for level in (order[:1], order[1:3], order[3:])] + ["%%"]

    def alternative() -> str:
        pieces = [rng.choice(tokens + names * 2 + ["{}"]) for _ in range(rng.choice([0, 2, 2, 3, 3, 3]))]
        return " ".join(pieces) + (f" %prec {rng.choice(tokens)}" if rng.random() < 0.3 else "")

    for name in names + rng.sample(names, 1):
        lines.append(f"{name}: {rng.choice(tokens)} | {alternative()} | {alternative()};")
    # Bison 3.8 splits states wrongly where it has dropped a useless rule, so each rule is used.
    return "\n".join([*lines, "s: x D y;", ""])


def main() -> None:
    rng, score = random.Random(1), Score("bison")
    real = sorted(GRAMMARS.glob("*.y")) + [root / entry["path"] for root, entry in corpus_entries("yacc")]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for grammar in real:
            compare(grammar, run_bison(grammar, folder), 200, rng, score)
        for _ in range(80):
            grammar = folder / "random.y"
            grammar.write_text(random_grammar(rng))
            compare(grammar, run_bison(grammar, folder), 25, rng, score)
    score.finish()


if __name__ == "__main__":
    main()
