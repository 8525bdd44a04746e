#!/usr/bin/env python3
"""Cuts grammars off, or deletes a line, and checks that the damage stays where it is.

The file keeps its notation, syntax errors are near the damage, and the other rules are still read. A Lark file has a
syntax error whenever Lark's own parser refuses it, and an ANTLR file whenever it stops inside a rule.

usage: damaged_files.py BINARY [CORPUS]
"""

import json
import random
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from lark.load_grammar import find_grammar_errors
from peers import GRAMMARS, Score

EXAMPLES = Path(__file__).parents[2] / "examples"
EXTENSIONS = {".g", ".g4", ".lark", ".y", ".ypp", ".bnf", ".ebnf", ".cfg", ".pcfg"}
TRIES = 6


def check(grammar: Path) -> dict:
    done = subprocess.run([sys.argv[1], "check", grammar, "--budget", "0", "--json"], capture_output=True, timeout=60)
    if done.returncode not in (0, 1):
        sys.exit(f"{grammar}: exit {done.returncode}: {done.stderr.decode()}")
    return json.loads(done.stdout)


def must_have_error(notation: str, text: str, is_cut_inside_rule: bool) -> bool:
    if notation != "lark":
        return notation == "antlr" and is_cut_inside_rule
    try:
        return bool(find_grammar_errors(text))
    except Exception:  # Lark's recovery has failures of its own.
        return True


def miss(whole: dict, damaged: dict, line: int, is_cut: bool, needs_error: bool) -> str:
    starts = sorted({rule["line"] for rule in whole["rules"]})
    before = [start for start in starts if start <= line]
    after = [start for start in starts if start > line]
    if damaged["notation"] != whole["notation"]:
        return "" if len(before) < 3 and (is_cut or not before) else f"read as {damaged['notation']}"

    # Deleting a rule's first line joins the rest to the rule above, and deleting its last joins it to the one below.
    first = before[-2] if len(before) > 1 else 1
    after = after if before else after[1:]
    last = after[0] if after and not is_cut else sys.maxsize
    errors = [found for found in damaged["diagnostics"] if found["code"] == "syntax"]
    if far := [found for found in errors if not first <= found["line"] <= last]:
        return f"an error far away, on line {far[0]['line']}: {far[0]['message']}"
    if needs_error and not errors:
        return "no syntax error"
    kept = {rule["name"] for rule in whole["rules"] if rule["line"] < first or rule["line"] >= last}
    lost = {name for name in kept - {rule["name"] for rule in damaged["rules"]} if "{" not in name}
    return f"the rules {sorted(lost)[:5]} are lost" if lost else ""


def damage(grammar: Path, rng: random.Random, score: Score) -> None:
    whole = check(grammar)
    source = grammar.read_bytes()
    lines = source.splitlines(keepends=True)
    if not whole.get("rules") or any(found["code"] == "syntax" for found in whole["diagnostics"]):
        return
    # Those of imported files depend on the import, wherever it stands.
    whole["rules"] = [
        rule
        for rule in whole["rules"]
        if re.match(rf"\W*{re.escape(rule['name'])}".encode(), b"".join(lines[rule["line"] - 1 :][:1]))
    ]
    heads = {rule["line"] for rule in whole["rules"]}
    for is_cut in [True, False] * TRIES:
        line = rng.choice([number for number, text in enumerate(lines, 1) if text.strip()])
        if not is_cut and (b"/*" in lines[line - 1]) != (b"*/" in lines[line - 1]):
            continue  # That changes what is a comment, however far it goes.
        stump = lines[line - 1][: rng.randrange(len(lines[line - 1]))]
        text = b"".join(lines[: line - 1]) + (stump if is_cut else b"".join(lines[line:]))
        grammar.write_bytes(text)
        is_inside_rule = is_cut and line in heads and b":" in stump and b";" not in stump
        needs_error = must_have_error(whole["notation"], text.decode(errors="replace"), is_inside_rule)
        what = f"line {line} cut after {stump.decode(errors='replace')}" if is_cut else f"line {line} deleted"
        score.record(grammar, what, not needs_error, miss(whole, check(grammar), line, is_cut, needs_error))
    grammar.write_bytes(source)


def main() -> None:
    score = Score("damage")
    for folder in [GRAMMARS, EXAMPLES, *map(Path, sys.argv[2:])]:
        with tempfile.TemporaryDirectory() as scratch:
            copy = shutil.copytree(folder, Path(scratch, folder.name), copy_function=shutil.copyfile)
            for grammar in sorted(copy.rglob("*")):
                if grammar.suffix in EXTENSIONS and "inputs" not in grammar.parts:
                    damage(grammar, random.Random(grammar.name), score)
    score.finish()


if __name__ == "__main__":
    main()
