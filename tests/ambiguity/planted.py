#!/usr/bin/env python3
"""Plants ambiguous alternatives in real grammars, one at a time, and checks that `check` blames the right rule.

CORPUS is a folder with an index.jsonl, whose lines give each grammar's `path` and `notation`. The notations take turns.
A plant counts once `parse` shows that it gives a known sentence more trees. It is found if its rule becomes a source
and has an `ambiguous-rule` diagnostic of its own.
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
from dataclasses import dataclass
from functools import cache
from pathlib import Path

NOTATIONS = ("bnf", "lark", "antlr", "yacc")
TARGET = 0.98
# What can stand between a rule's name and its defining mark, and then the mark.
HEAD = re.compile(r"""(?:/\*.*?\*/|//[^\n]*|\[[^\]]*\]|\{[^}]*\}|<[^>]*>|.)*?(::=|->|→|:=|:|=)""", re.S)


@dataclass
class Plant:
    kind: str
    alternatives: list[list[str]]
    sentence: list[str]


class Product:
    def __init__(self, binary: str) -> None:
        self.binary = binary
        self.baseline = cache(lambda grammar: self.call("check", grammar))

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
    one, two = ("'`'", "'#'") if notation == "yacc" else (chance.choice(tokens), chance.choice(tokens))
    name = spell(rule)
    # ANTLR 3 has no left recursion, and ANTLR 4 gives every operator a precedence.
    kind = chance.choice(("shortcut", "shortcut", "dangling", "shortcut" if notation == "antlr" else "operator"))
    if kind == "operator":
        return Plant(kind, [[name, one, name]], [*tokens, one, *tokens, one, *tokens])
    if kind == "dangling":
        return Plant(kind, [[one, name], [one, name, two, name]], [one, one, *tokens, two, *tokens])
    return Plant(kind, [frontier(nodes, chance, spell)], tokens)


def try_plant(product: Product, grammar: Path, notation: str, chance: random.Random) -> bool | None:
    """Whether the plant was found, or None where none could be made."""
    rules = [r for r in product.baseline(grammar).get("rules", []) if r["reachable"] and not r["source"]]
    rules = [r for r in rules if r.get("file", str(grammar)) == str(grammar) and "{" not in r["name"]]
    if not rules:
        return None
    rule = chance.choice(rules)
    name = rule["name"]
    options = ("--start", name, "--lexer", "tokens", "--max-length", 12, "--seed", chance.randrange(1000))
    tokens = product.call("generate", grammar, *options).get("tokens")
    before = product.parse(grammar, name, tokens) if tokens else {}
    if not before.get("accepted"):
        return None

    text = grammar.read_bytes().decode("utf-8", "surrogateescape")
    line_start = sum(len(line) + 1 for line in text.split("\n")[: rule["line"] - 1])
    name_start = text.index(name, line_start)
    spell = "<{}>".format if text[name_start - 1 : name_start] == "<" else str
    plant = make_plant(notation, name, tokens, before["trees"][0]["nodes"], chance, spell)
    mark = HEAD.match(text, name_start + len(name)).end()
    planted = "".join(f" {' '.join(alternative)} |" for alternative in plant.alternatives)

    with tempfile.TemporaryDirectory() as folder:
        copy = Path(shutil.copytree(grammar.parent, Path(folder, "grammar")), grammar.name)
        copy.write_bytes((text[:mark] + planted + text[mark:]).encode("utf-8", "surrogateescape"))
        least = before["parses"] if plant.kind == "shortcut" else "1"
        if product.parse(copy, name, plant.sentence).get("parses", "unknown") in ("0", "1", least, "unknown"):
            return None
        answer = product.call("check", copy)
    is_source = any(r["name"] == name and r["source"] for r in answer["rules"])
    is_blamed = any(d["code"] == "ambiguous-rule" and d["line"] == rule["line"] for d in answer["diagnostics"])
    if not (is_source and is_blamed):
        print(f"{grammar}:{rule['line']}: {'not blamed' if is_source else 'not found'}: {name} :{planted}", flush=True)
    return is_source and is_blamed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()

    product, chance = Product(arguments.binary), random.Random(arguments.seed)
    index = [json.loads(line) for line in (arguments.corpus / "index.jsonl").read_text("utf-8").splitlines()]
    found = 0
    for notation in itertools.islice(itertools.cycle(NOTATIONS), arguments.count):
        grammars = [arguments.corpus.resolve() / entry["path"] for entry in index if entry["notation"] == notation]
        outcomes = (try_plant(product, chance.choice(grammars), notation, chance) for _ in range(100))
        found += next(outcome for outcome in outcomes if outcome is not None)
    print(f"{found} of {arguments.count} found and blamed on the right rule")
    return 0 if found >= TARGET * arguments.count else 1


if __name__ == "__main__":
    sys.exit(main())
