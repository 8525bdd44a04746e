#!/usr/bin/env python3
"""Compares earley-ls with parsers that ANTLR 3 generates, on tokens and acceptance.

usage: antlr3_peer.py BINARY [CORPUS]
ANTLR 3.5 takes no left-recursive rule, so it has no precedence to compare. Its lexer seldom backs up to a
shorter token, where ours does, so a text that its lexer rejects is left out.
"""

import random
import sys
import tempfile
from pathlib import Path

from peers import GRAMMARS, Answer, JavaPeer, Score, ask, corpus_entries, damaged_texts, leaves, own_inputs


def miss(theirs: tuple | None, ours: Answer) -> str:
    if theirs is None or ours.parses == "0":
        return "" if theirs is None and ours.parses == "0" else f"{ours.parses} parses, where ANTLR has {theirs}"
    different = sorted(set(leaves(ours.trees[0])) ^ set(theirs))
    return f"the tokens {different} differ" if different else ""


def compare(peer: JavaPeer, grammar: Path, start: str, texts: list[str], score: Score) -> bool:
    """Returns whether ANTLR could build the grammar."""
    rng = random.Random(1)
    with tempfile.TemporaryDirectory() as folder:
        if not peer.call("load", grammar, folder):
            return False
        results = {text: peer.parse(start, text) for text in texts}
        for text in texts:
            copies = damaged_texts(text, results[text], rng, 8) if results[text] else []
            results |= {copy: peer.parse(start, copy) for copy in copies}
    results = {text: theirs for text, theirs in results.items() if theirs is not False}
    for (text, theirs), ours in zip(results.items(), ask(sys.argv[1], grammar, start, list(results)), strict=True):
        score.record(grammar, text, theirs is not None, miss(theirs, ours))
    return True


def main() -> None:
    score = Score("antlr3")
    with JavaPeer("Antlr3Peer.java", "antlr3") as peer:
        for grammar in sorted(GRAMMARS.glob("*.g")):
            if not compare(peer, grammar, "start", own_inputs(grammar), score):
                sys.exit(f"ANTLR rejects {grammar}")
        for root, entry in corpus_entries("antlr3"):
            texts = [(root / path).read_bytes().decode() for path in entry.get("unchecked_inputs", [])]
            if texts and not compare(peer, root / entry["path"], entry["start"], texts, score):
                print(f"{entry['path']} is left out: its Java parser does not build")
    score.finish()


if __name__ == "__main__":
    main()
