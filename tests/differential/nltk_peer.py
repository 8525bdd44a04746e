#!/usr/bin/env python3
"""Checks probabilities, induced rules and CKY acceptance against NLTK.

usage: nltk_peer.py EARLEY_LS
"""

import itertools
import json
import math
import random
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import nltk
from nltk.parse.generate import generate

WORDS = ["a", "b"]
RULES = ["S", "A", "B", "C"]


class Peer:
    def __init__(self, binary, folder):
        self.binary = binary
        self.folder = Path(folder)
        self.random = random.Random(1)
        self.checked = Counter()
        self.misses = 0

    def write(self, name, text):
        (self.folder / name).write_text(text, encoding="utf-8")
        return name

    def run(self, *arguments, stdin=""):
        done = subprocess.run(
            [self.binary, *arguments], cwd=self.folder, input=stdin, capture_output=True, encoding="utf-8", check=False
        )
        if done.returncode not in (0, 1):
            sys.exit(f"earley-ls {' '.join(arguments)} failed: {done.stderr}")
        return done.stdout

    def rows(self, *arguments, stdin=""):
        return [json.loads(line) for line in self.run(*arguments, "--json", stdin=stdin).splitlines()]

    def expect(self, kind, agrees, about):
        self.checked[kind] += 1
        if not agrees:
            self.misses += 1
            print(f"{kind} differs: {about}")


def sentences_up_to(length):
    return [list(words) for size in range(1, length + 1) for words in itertools.product(WORDS, repeat=size)]


def as_lines(sentences):
    return "".join(" ".join(words) + "\n" for words in sentences)


def random_rules(rng, has_empty_and_cycles):
    """By rule, its distinct right sides. Every word is among them, since NLTK refuses a word that it does not know."""
    rules = {}
    for index, name in enumerate(RULES):
        sides = {(f"'{WORDS[index % len(WORDS)]}'",)}
        for _ in range(3):
            length = rng.randint(0 if has_empty_and_cycles else 1, 3)
            rule_names = RULES if length > 1 or has_empty_and_cycles else RULES[index + 1 :]
            sides.add(tuple(rng.choice(rule_names + [f"'{word}'" for word in WORDS]) for _ in range(length)))
        rules[name] = sorted(sides)
    return rules


def weighted_text(rng, rules):
    lines = []
    for name, sides in rules.items():
        cuts = [0, *sorted(rng.sample(range(1, 1000), len(sides) - 1)), 1000]
        for side, low, high in zip(sides, cuts, cuts[1:], strict=False):
            lines.append(f"{name} -> {' '.join(side)} [{(high - low) / 1000}]\n")
    return "".join(lines)


def tree_probability(grammar, tree):
    weights = {(rule.lhs(), rule.rhs()): rule.prob() for rule in grammar.productions()}
    return math.prod(weights[rule.lhs(), rule.rhs()] for rule in tree.productions())


def are_close(ours, theirs):
    return len(ours) == len(theirs) and all(map(math.isclose, ours, theirs))


def check_probabilities(peer):
    """The five best trees against all of a chart parser's, and the best against the Viterbi parser's."""
    sentences = sentences_up_to(4)
    for _ in range(15):
        text = weighted_text(peer.random, random_rules(peer.random, has_empty_and_cycles=False))
        grammar = nltk.PCFG.fromstring(text)
        rows = peer.rows("parse", peer.write("g.pcfg", text), "-", "--lines", "--trees", "5", stdin=as_lines(sentences))
        for words, row in zip(sentences, rows, strict=True):
            about = f"{words} under\n{text}"
            readings = row.get("readings", [])
            ours = [reading["probability"] for reading in readings]
            trees = nltk.ChartParser(grammar).parse(words)
            theirs = sorted((tree_probability(grammar, tree) for tree in trees), reverse=True)
            peer.expect("count", int(row["parses"]) == len(theirs), about)
            if not theirs:
                continue
            peer.expect("five best", are_close(ours, theirs[:5]), about)
            best = [tree.prob() for tree in nltk.ViterbiParser(grammar).parse(words)]
            peer.expect("Viterbi", are_close(ours[:1], best), about)
            our_trees = [nltk.Tree.fromstring(reading["tree"], brackets="[]") for reading in readings]
            peer.expect(
                "trees' weights", are_close(ours, [tree_probability(grammar, tree) for tree in our_trees]), about
            )


def random_tree(rng, label, depth):
    if depth == 0 or (label != "S" and rng.random() < 0.3):
        return nltk.Tree(
            label, [nltk.Tree(rng.choice(["NN", "VB", "DT"]), [rng.choice(["dog", "it's", "1\\/2", "."])])]
        )
    children = [random_tree(rng, rng.choice(["NP", "VP", "PP"]), depth - 1) for _ in range(rng.randint(1, 3))]
    return nltk.Tree(label, children)


def in_penn_style(rng, tree):
    """With what `induce` has to remove again: function tags, traces and empty outer brackets."""
    dressed = tree.copy(deep=True)
    for phrase in list(dressed.subtrees(lambda node: node.height() > 2)):
        phrase.set_label(phrase.label() + rng.choice(["", "", "-SBJ", "-TMP-1", "=2"]))
        if rng.random() < 0.2:
            phrase.insert(rng.randint(0, len(phrase)), nltk.Tree.fromstring("(SBAR (-NONE- 0) (S (-NONE- *T*-1)))"))
    return f"( {dressed.pformat(margin=40)} )\n"


def check_induction(peer):
    for _ in range(10):
        trees = [random_tree(peer.random, "S", 3) for _ in range(12)]
        treebank = "".join(in_penn_style(peer.random, tree) for tree in trees)
        text = peer.run("induce", peer.write("bank.mrg", treebank))
        ours = nltk.PCFG.fromstring(text)
        theirs = nltk.induce_pcfg(nltk.Nonterminal("S"), [rule for tree in trees for rule in tree.productions()])
        our_rules, their_rules = ({(r.lhs(), r.rhs()): r.prob() for r in g.productions()} for g in (ours, theirs))
        peer.expect(
            "induced rules", ours.start() == theirs.start() and our_rules.keys() == their_rules.keys(), treebank
        )
        for rule, weight in their_rules.items():
            peer.expect("induced weight", are_close([our_rules.get(rule, 0)], [weight]), f"{rule} of\n{treebank}")

        sentences = [tree.leaves() for tree in trees]
        rows = peer.rows("parse", peer.write("induced.g", text), "-", "--lines", stdin=as_lines(sentences))
        for words, row in zip(sentences, rows, strict=True):
            peer.expect("induced grammar's sentence", row["accepted"], f"{words} under\n{text}")
            if row["accepted"] and len(words) <= 6:
                best = [tree.prob() for tree in nltk.ViterbiParser(theirs).parse(words)]
                peer.expect("Viterbi", are_close([row["readings"][0]["probability"]], best), f"{words} under\n{text}")


def accepts(grammar, words):
    chart = nltk.EarleyChartParser(grammar).chart_parse(words)
    return any(True for _ in chart.select(start=0, end=len(words), is_complete=True, lhs=grammar.start()))


def check_cky(peer):
    for _ in range(12):
        rules = random_rules(peer.random, has_empty_and_cycles=True)
        text = "".join(f"{name} -> {' '.join(side)}\n" for name, sides in rules.items() for side in sides)
        grammar = nltk.CFG.fromstring(text)
        path = peer.write("g.cfg", text)
        for words in [[], *sentences_up_to(3), *peer.random.sample(sentences_up_to(6), 6)]:
            (row,) = peer.rows("chart", path, "--cky", "--text", " ".join(words))
            peer.expect("CKY acceptance", row["accepted"] == accepts(grammar, words), f"{words} under\n{text}")


def check_normal_form(peer):
    """NLTK reads the printed form, calls it normal, and finds the original's sentences in it."""
    for _ in range(12):
        rules = random_rules(peer.random, has_empty_and_cycles=False)
        text = "".join(f"{name} -> {' '.join(side)}\n" for name, sides in rules.items() for side in sides)
        original = nltk.CFG.fromstring(text)
        normal = nltk.CFG.fromstring(peer.run("cnf", peer.write("g.cfg", text)))
        peer.expect("normal form", normal.is_chomsky_normal_form(), text)
        for words in generate(normal, depth=4, n=10):
            peer.expect("normal form's sentence", accepts(original, words), f"{words} under\n{text}")


def main():
    with tempfile.TemporaryDirectory() as folder:
        peer = Peer(str(Path(sys.argv[1]).resolve()), folder)
        for check in (check_probabilities, check_induction, check_cky, check_normal_form):
            check(peer)
    for kind, count in peer.checked.items():
        print(f"{kind}: {count} checked")
    print(f"{peer.misses} differ from NLTK {nltk.__version__}")
    return 1 if peer.misses else 0


if __name__ == "__main__":
    sys.exit(main())
