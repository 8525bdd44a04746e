#!/usr/bin/env python3
"""Plants ambiguous alternatives in real grammars, and checks that `check` reports them.

CORPUS is a folder with an index.jsonl, whose lines give each grammar's `path` and `notation`. The notations take turns.
A plant counts once `parse` shows that it gives a known sentence more trees. Each trial plants two in one rule.

  both found   each plant is a place of some flaw, and the rule has an `ambiguous-rule` diagnostic
  gate closed  under the baseline of the grammar as it was, the first plant alone is reported as a new flaw
  gate open    under that baseline, `check` passes with the file's layout changed and a rule added
"""

import argparse
import itertools
import json
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from functools import cache
from pathlib import Path

NOTATIONS = ("bnf", "lark", "antlr", "yacc")
TARGETS = {"both found": 0.98, "gate closed": 0.99, "gate open": 1.0}
NEW_TOKENS = ["'`'", "'#'", "'@'", "'$'"]
UNRELATED = {"bnf": None, "lark": 'unrelated_rule: "unrelated"', "antlr": "unrelatedRule: EOF;", "yacc": None}
# What can stand between a rule's name and its defining mark, and then the mark.
HEAD = re.compile(r"""(?:/\*.*?\*/|//[^\n]*|\[[^\]]*\]|\{[^}]*\}|<[^>]*>|.)*?(::=|->|→|:=|:|=)""", re.S)


@dataclass
class Plant:
    kind: str
    alternatives: list[list[str]]
    sentence: list[str]


class Product:
    def __init__(self, binary: str, scratch: Path) -> None:
        self.binary = binary
        self.scratch = scratch
        self.original = cache(self.copy_with_baseline)

    def copy_with_baseline(self, grammar: Path) -> tuple[Path, dict]:
        folder = Path(tempfile.mkdtemp(dir=self.scratch))
        copy = Path(shutil.copytree(grammar.parent, folder / "grammar"), grammar.name)
        return copy, self.call("check", copy, "--write-baseline", folder / ".earley-baseline")

    def call(self, *arguments: object) -> dict:
        done = subprocess.run([self.binary, *map(str, arguments), "--json"], capture_output=True, timeout=120)
        return json.loads(done.stdout.splitlines()[0]) if done.stdout else {}

    def parse(self, grammar: Path, rule: str, tokens: list[str]) -> dict:
        options = ("--start", rule, "--lexer", "tokens", "--trees", 1)
        return self.call("parse", grammar, *options, f"--text={' '.join(tokens)}")


def frontier(nodes: list[dict], chance: random.Random, spell) -> list[str]:
    """The symbols along a random cut through a tree, below its root."""
    form, pending = [], list(reversed(nodes[0].get("children", [])))
    while pending:
        node = nodes[pending.pop()]
        if "alternative" in node and chance.random() < 0.6:
            pending += reversed(node.get("children", []))
        else:
            form.append(spell(node["symbol"]) if "alternative" in node else node["symbol"])
    return form


def make_plant(notation: str, rule: str, tokens: list[str], nodes: list[dict], chance: random.Random, spell) -> Plant:
    # In yacc, new tokens, since precedence may settle the old ones.
    one, two = chance.sample(NEW_TOKENS, 2) if notation == "yacc" else (chance.choice(tokens), chance.choice(tokens))
    name = spell(rule)
    # ANTLR 3 has no left recursion, and ANTLR 4 gives every operator a precedence.
    kind = chance.choice(("shortcut", "shortcut", "dangling", "shortcut" if notation == "antlr" else "operator"))
    if kind == "operator":
        return Plant(kind, [[name, one, name]], [*tokens, one, *tokens, one, *tokens])
    if kind == "dangling":
        return Plant(kind, [[one, name], [one, name, two, name]], [one, one, *tokens, two, *tokens])
    return Plant(kind, [frontier(nodes, chance, spell)], tokens)


def write(grammar: Path, text: str) -> None:
    grammar.write_bytes(text.encode("utf-8", "surrogateescape"))


def rearranged(text: str, notation: str, rules: list[dict], chance: random.Random) -> str:
    """With one rule moved before another, blank lines added, and where the notation makes it easy a rule added."""
    lines = text.split("\n")
    # The first rule may be the start. A rule ends where the next begins, if both begin a line.
    starts = sorted({r["line"] - 1 for r in rules if lines[r["line"] - 1].startswith(r["name"])})[1:]
    if len(starts) < 3 or notation == "bnf":
        return "\n\n" + text
    last = chance.randrange(1, len(starts) - 1)
    first, (begin, end) = starts[chance.randrange(last)], starts[last : last + 2]
    added = [UNRELATED[notation], ""] if UNRELATED[notation] else []
    return "\n".join(["", *lines[:first], *lines[begin:end], "", *added, *lines[first:begin], *lines[end:]])


def run_trial(product: Product, source: Path, notation: str, chance: random.Random) -> dict[str, bool] | None:
    """None where no two plants could be made."""
    grammar, original = product.original(source)
    text = source.read_bytes().decode("utf-8", "surrogateescape")
    write(grammar, text)
    own_rules = [r for r in original.get("rules", []) if "file" not in r and "{" not in r["name"]]
    rules = [r for r in own_rules if r["reachable"]]
    if not rules:
        return None
    rule = chance.choice(rules)
    name = rule["name"]
    line_start = sum(len(line) + 1 for line in text.split("\n")[: rule["line"] - 1])
    name_start = text.index(name, line_start)
    spell = "<{}>".format if text[name_start - 1 : name_start] == "<" else str
    mark = HEAD.match(text, name_start + len(name)).end()

    plants: list[str] = []
    for _ in range(2):
        write(grammar, text)
        options = ("--start", name, "--lexer", "tokens", "--max-length", 12, "--seed", chance.randrange(1000))
        tokens = product.call("generate", grammar, *options).get("tokens")
        before = product.parse(grammar, name, tokens) if tokens else {}
        if not before.get("accepted"):
            return None
        plant = make_plant(notation, name, tokens, before["trees"][0]["nodes"], chance, spell)
        least = product.parse(grammar, name, plant.sentence).get("parses")
        plants.append("".join(f" {' '.join(alternative)} |" for alternative in plant.alternatives))
        write(grammar, text[:mark] + plants[-1] + text[mark:])
        if product.parse(grammar, name, plant.sentence).get("parses", "unknown") in ("0", "1", least, "unknown"):
            return None

    gated = product.call("check", grammar)
    write(grammar, text[:mark] + "".join(plants) + text[mark:])
    both = product.call("check", grammar, "--no-baseline")
    write(grammar, rearranged(text, notation, own_rules, chance))
    moved = product.call("check", grammar)

    line = text.count("\n", 0, mark) + 1
    first = mark - text.rfind("\n", 0, mark)
    columns = [place["column"] for flaw in both["flaws"] for place in flaw["places"] if place["line"] == line]
    bounds = itertools.pairwise(itertools.accumulate(map(len, plants), initial=first))
    outcome = {
        "both found": all(any(begin <= column < end for column in columns) for begin, end in bounds)
        and any(d["code"] == "ambiguous-rule" and d["line"] == rule["line"] for d in both["diagnostics"]),
        "gate closed": any(d["code"] == "ambiguous-rule" for d in gated["diagnostics"]),
        "gate open": all(d["severity"] not in ("error", "warning") for d in moved["diagnostics"]),
        "with a warning": any(d["severity"] in ("error", "warning") for d in gated["diagnostics"]),
    }
    for target in TARGETS:
        if not outcome[target]:
            detail = moved["diagnostics"][0]["message"] if target == "gate open" else " and".join(plants)
            print(f"{source}:{rule['line']}: not {target}: {name}: {detail}", flush=True)
    return outcome


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary")
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()

    chance = random.Random(arguments.seed)
    index = [json.loads(line) for line in (arguments.corpus / "index.jsonl").read_text("utf-8").splitlines()]
    totals: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        product = Product(arguments.binary, Path(scratch))
        for notation in itertools.islice(itertools.cycle(NOTATIONS), arguments.count):
            grammars = [arguments.corpus.resolve() / entry["path"] for entry in index if entry["notation"] == notation]
            outcomes = (run_trial(product, chance.choice(grammars), notation, chance) for _ in range(100))
            totals.update(next(outcome for outcome in outcomes if outcome is not None))
    print(*(f"{target}: {count:d} of {arguments.count}" for target, count in totals.items()), sep="\n")
    return 0 if all(totals[target] >= share * arguments.count for target, share in TARGETS.items()) else 1


if __name__ == "__main__":
    sys.exit(main())
