#!/usr/bin/env python3
"""Measures how many grammars `check` and `bison -Wcounterexamples` each decide within a second, in one run.

FOLDER has an index.jsonl, whose lines give each yacc grammar's `path` and its `status`: ambiguous, unambiguous or
unknown. Bison decides a grammar if it has no conflict, or if it prints a counterexample that unifies; those are taken
on trust. Exits 1 if a verdict of ours contradicts a status, or if our share is under the target.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

TARGET = 320 / 329


def output_within(seconds: float, *command: object) -> tuple[str, bool]:
    """What the command printed in time, and whether it ended."""
    try:
        environment = os.environ | {"LC_ALL": "C"}
        done = subprocess.run(list(map(str, command)), capture_output=True, timeout=seconds, env=environment)
        return (done.stdout + done.stderr).decode(errors="replace"), done.returncode in (0, 1)
    except subprocess.TimeoutExpired as late:
        return (late.stderr or b"").decode(errors="replace"), False


def our_verdict(binary: str, grammar: Path, seconds: float) -> str:
    output, has_ended = output_within(seconds, binary, "check", grammar, "--json")
    return json.loads(output)["verdict"] if has_ended else "unknown"


def bison_verdict(grammar: Path, seconds: float) -> str:
    with tempfile.TemporaryDirectory() as folder:
        output, has_ended = output_within(seconds, "bison", "-Wcounterexamples", "-o", Path(folder, "out.c"), grammar)
    # A counterexample that does not unify is printed as a "First example" and a "Second example".
    if "  Example: " in output:
        return "ambiguous"
    return "unambiguous" if has_ended and "conflict" not in output and "error:" not in output else "unknown"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth grammar only")
    parser.add_argument("--seconds", type=float, default=1, help="the time that each tool has for a grammar")
    arguments = parser.parse_args()

    lines = (arguments.folder / "index.jsonl").read_text("utf-8").splitlines()[:: arguments.every]
    ours, bisons, wrong = Counter(), Counter(), 0
    for entry in map(json.loads, lines):
        grammar = arguments.folder / entry["path"]
        verdict = our_verdict(arguments.binary, grammar, arguments.seconds)
        ours[verdict] += 1
        bisons[bison_verdict(grammar, arguments.seconds)] += 1
        if verdict != entry["status"]:
            print(f"{entry['path']}: {verdict} (known: {entry['status']})", flush=True)
            wrong += "unknown" not in (verdict, entry["status"])
    for name, verdicts in (("earley-ls", ours), ("bison", bisons)):
        print(f"{name}: {len(lines) - verdicts['unknown']} of {len(lines)} decided", dict(sorted(verdicts.items())))
    return 0 if not wrong and len(lines) - ours["unknown"] >= int(TARGET * len(lines)) else 1


if __name__ == "__main__":
    sys.exit(main())
