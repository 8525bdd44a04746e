#!/usr/bin/env python3
"""Compares earley-ls with the parsers that ANTLR 4 and ANTLR 3 generate from random grammars.

usage: antlr_parsers_peer.py BINARY [SEED [COUNT]]
They must agree on whether a grammar builds. For each text they must agree on whether the parser accepts it, rejects
it or stops early, and with ANTLR 4 on the printed tree.
"""

import json
import random
import subprocess
import sys
import tempfile
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

from peers import JavaPeer

LITERALS = ["'a'", "'b'", "'c'", "'d'"]
RULES = ["s", "t", "u"]

# An item is a symbol, or a list of alternatives with its suffix. An alternative is a list of items.
Item = str | tuple[list[list["Item"]], str]


class RandomGrammar:
    def __init__(self, rng: random.Random, is_four: bool):
        self.rng = rng
        self.is_four = is_four
        self.rules = {name: [self.alternative(1) for _ in range(rng.randint(1, 3))] for name in RULES}
        if is_four and rng.random() < 0.5:
            for _ in range(rng.randint(1, 3)):
                operator = rng.choice(LITERALS)
                form = rng.choice([["t", operator, "t"], ["t", operator], [operator, "t"], ["t", operator, "u", "t"]])
                self.rules["t"].insert(rng.randint(0, len(self.rules["t"])), form)
        for alternative in self.rules["s"] if rng.random() < 0.5 else []:
            alternative += ["EOF"] * (rng.random() < 0.9)

    def alternative(self, depth: int) -> list[Item]:
        return [self.item(depth, at) for at in range(self.rng.choice([0, 1, 1, 2, 2, 2, 3, 3]))]

    def item(self, depth: int, at: int) -> Item:
        symbol = self.rng.choice(LITERALS * (2 if at else 5) + ["t", "u", "u"] + ["."] * (self.rng.random() < 0.2))
        suffix = self.rng.choice([""] * 9 + ["?", "?", "*", "+"] + ["??", "*?", "+?"] * (self.is_four and at > 0))
        if depth > 0 and self.rng.random() < 0.2:
            return [self.alternative(depth - 1) for _ in range(self.rng.randint(1, 2))], suffix
        return ([[symbol]], suffix) if suffix else symbol

    def spelled(self, alternatives: list[list[Item]]) -> str:
        def one(items: list[Item]) -> str:
            text = " ".join(item if isinstance(item, str) else f"({self.spelled(item[0])}){item[1]}" for item in items)
            if self.is_four:
                return "<assoc=right> " * (items[:1] == ["t"] and self.rng.random() < 0.3) + text
            return f"({text})=> " * (self.rng.random() < 0.1) + text

        return " | ".join(map(one, alternatives))

    def text(self, name: str) -> str:
        options = ["", "", "", "options { k = 1; }", "options { k = 2; }", "options { backtrack = true; }"]
        lines = [f"grammar {name};", "" if self.is_four else self.rng.choice(options)]
        lines += [f"{rule}: {self.spelled(alternatives)};" for rule, alternatives in self.rules.items()]
        return "\n".join([*lines, "A: 'a'; B: 'b'; C: 'c'; D: 'd';", ""])

    def sentence(self, item: Item, depth: int) -> str:
        if isinstance(item, tuple):
            rounds = {"": (1, 1), "?": (0, 1), "*": (0, 2), "+": (1, 2)}[item[1][:1]]
            picked = [self.rng.choice(item[0]) for _ in range(self.rng.randint(*rounds))]
            return "".join(self.sentence(part, depth) for parts in picked for part in parts)
        if item in RULES:
            return self.sentence((self.rules[item], ""), depth - 1) if depth else ""
        return {"EOF": "", ".": "a"}.get(item, item[1:-1])

    def texts(self, start: str) -> list[str]:
        sentences = [self.sentence(start, 4)[:14] for _ in range(12)]
        return sorted({*sentences, *(text + self.rng.choice("abcd") for text in sentences), "ax", "abx"} - {""})


class RandomLexer:
    """For ANTLR 3, whose lexer decides by tables too."""

    def __init__(self, rng: random.Random):
        self.rng = rng

    def sequence(self, depth: int) -> str:
        def piece() -> str:
            if depth > 0 and self.rng.random() < 0.3:
                atom = f"({self.sequence(depth - 1)} | {self.sequence(depth - 1)})"
            else:
                atom = self.rng.choice([*LITERALS, *LITERALS, "'ab'", "'a'..'c'", "~'a'", ".", "F"])
            return atom + self.rng.choice(["", "", "", "", "?", "*", "+"])

        return " ".join([self.rng.choice([*LITERALS, "'b'..'d'"]), *(piece() for _ in range(self.rng.randint(0, 2)))])

    def text(self, name: str) -> str:
        tokens = [f"T{number}: {self.sequence(1)}{self.rng.choice(['', '', ' { skip(); }'])};" for number in range(3)]
        rules = ["s: (T0 | T1 T2 | 'ba')* EOF;", "t: T0*;", *tokens, f"fragment F: {self.sequence(0)};"]
        return "\n".join([f"grammar {name};", *rules, ""])

    def texts(self, _start: str) -> list[str]:
        return sorted({"".join(self.rng.choices("abcd", k=self.rng.randint(1, 5))) for _ in range(30)})


def ours(*arguments: object, text: str = "") -> list[str]:
    done = subprocess.run([sys.argv[1], *arguments], input=text, capture_output=True, text=True, timeout=3000)
    if done.returncode not in (0, 1):
        sys.exit(f"{arguments}: {done.stderr}")
    return done.stdout.splitlines()


def our_results(path: Path, start: str, texts: list[str]) -> list[str]:
    def parse(lines: list[str], *flags: str) -> list[str]:
        return ours(
            "parse", path, "-", "--lines", "--start", start, *flags, text="".join(f"{line}\n" for line in lines)
        )

    tools = [json.loads(line)["tool"] for line in parse(texts, "--json")]
    results = [
        "stops early"
        if "stops before" in tool.get("reason", "")
        else {True: "accepts", False: "rejects"}.get(tool["accepts"])
        for tool in tools
    ]
    accepted = [text for text, result in zip(texts, results, strict=True) if result == "accepts"]
    if path.suffix == ".g" or not accepted:
        return results
    trees = iter(parse(accepted, "--format", "tool"))
    return [next(trees, None) if result == "accepts" else result for result in results]


def our_errors(answer: dict) -> list[str]:
    return [found["message"] for found in answer["diagnostics"] if found["severity"] == "error"]


def compare(version: int, grammars: dict[Path, RandomGrammar | RandomLexer], peers: ExitStack) -> Counter:
    def new_peer() -> JavaPeer:
        return peers.enter_context(JavaPeer(f"Antlr{version}Generator.java", f"antlr{version}"))

    def miss(path: Path, what: str) -> None:
        counts["misses"] += 1
        print(f"{what}\n{path.read_text()}", flush=True)

    counts, built, peer = Counter(), [], new_peer()
    for path, line in zip(grammars, ours("check", "--json", "--budget", "0", *grammars), strict=True):
        errors, answer = peer.call("build", path.parent / "out", path), json.loads(line)
        counts["endless" if errors is None else "refused" if errors else "built"] += 1
        if errors is None:
            peer = new_peer()
        elif answer["tool"]["builds"] != (not errors):
            miss(path, f"ANTLR's errors are {errors}, ours {our_errors(answer)}")
        elif not errors:
            built.append(path)
        for generated in [] if errors == () else (path.parent / "out").glob(f"{path.stem}[LP]*.java"):
            generated.unlink()
    if not peer.call("compile", built[0].parent / "out"):
        sys.exit("the generated parsers do not compile")
    for path in built:
        if len(list((path.parent / "out").glob(f"{path.stem}[LP]*.java"))) < 2:
            counts["uncompiled"] += 1
            continue
        for start in "s", "t":
            texts = grammars[path].texts(start)
            theirs = [peer.parse(f"{path.stem}\t{start}", text) for text in texts]
            counts.update("accepts" if result[0] == "(" else result for result in theirs)
            if "endless" in theirs:
                continue
            if different := [
                row for row in zip(texts, theirs, our_results(path, start, texts), strict=True) if row[1] != row[2]
            ]:
                miss(path, f"from {start}, the text, ANTLR's result and ours: {different[:3]}")
    return counts


def main() -> None:
    rng = random.Random(int(sys.argv[2]) if len(sys.argv) > 2 else 1)
    count = int(sys.argv[3]) if len(sys.argv) > 3 else 50
    agree = True
    for version, suffix in (4, ".g4"), (3, ".g"):
        with ExitStack() as peers, tempfile.TemporaryDirectory() as folder:
            grammars = {}
            for number in range(count):
                grammar = RandomLexer(rng) if version == 3 and number % 3 == 0 else RandomGrammar(rng, version == 4)
                path = Path(folder, f"G{number}{suffix}")
                path.write_text(grammar.text(path.stem))
                grammars[path] = grammar
            counts = compare(version, grammars, peers)
        print(f"antlr{version}: {dict(counts)}", flush=True)
        agree &= not counts["misses"] and all(counts[key] for key in ("refused", "accepts", "rejects", "stops early"))
    sys.exit(0 if agree else 1)


if __name__ == "__main__":
    main()
