#!/usr/bin/env python3
"""Hands the results of our code actions and renames to ANTLR 4, bison and Lark, on random grammars that they build.

usage: edits_peer.py BINARY [CORPUS]
The tool must build each result and still accept what it accepted. After a rename, an extraction, an inlining or a
factoring it must build the same trees, but for the rule that was named, added or inlined. So it must after a
fix whose title does not say otherwise. EARLEY_GRAMMARS sets the
number of grammars for each tool.
"""

import itertools
import json
import os
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from xml.etree import ElementTree

import lark
from peers import JavaPeer

GRAMMARS_OF_EACH = int(os.environ.get("EARLEY_GRAMMARS", "6"))
PLACES_IN_EACH = 3
TEXTS = ["".join(letters) for size in range(5) for letters in itertools.product("abc", repeat=size)]
RULES = ["p", "q", "r"]
NEW_NAMES = ["z", "x", "one", "error", "mode", "import", "_p", "é", "A", "Z", "SKIP", "YYEOF"]

# A tree is a tuple of a label and its children, and a leaf is a string. None stands for a rejected text.
Trees = dict[str, tuple | str | None]


class Editor:
    """As much of an LSP client as asks for edits. It cannot resolve actions, so each comes checked."""

    def __init__(self, binary: str):
        self.process = subprocess.Popen([binary, "--stdio"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        literals = {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix", "refactor"]}}}
        capabilities = {"textDocument": {"codeAction": literals}}
        self.request("initialize", {"capabilities": capabilities, "initializationOptions": {"budget": 0.02}})
        self.send(method="initialized", params={})

    def send(self, **message: object) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def request(self, method: str, params: object = None) -> object:
        """None where it is refused."""
        self.send(id=1, method=method, params=params)
        while True:
            length = int(self.process.stdout.readline().split(b":")[1])
            self.process.stdout.readline()
            message = json.loads(self.process.stdout.read(length))
            if "method" not in message:
                return message.get("result")

    def edits_of(self, path: Path, text: str, rng: random.Random) -> Iterator[tuple[str, str]]:
        """The title and the result of each edit at a few places."""
        uri = path.as_uri()
        document = {"textDocument": {"uri": uri}}
        opened = {"uri": uri, "languageId": "", "version": 1, "text": text}
        self.send(method="textDocument/didOpen", params={"textDocument": opened})
        self.request("earley/idle")
        names = list(re.finditer(r"\b[pqrBC]\b(?!\])", text))
        runs = list(re.finditer(r"(?<=[:|] )[^ |;\n()]+( [^ |;\n()#-]+)?(?=[ \n])|\( [^()]* \)", text))
        spans = [(name.start(), name.start()) for name in rng.sample(names, PLACES_IN_EACH)]
        spans += [rng.choice(runs).span(), *(head.span(1) for head in re.finditer(r"^[?!]?([pqr]) :", text, re.M))]
        seen = set()
        for start, end in spans:
            selection = {"start": position(text, start), "end": position(text, end)}
            params = {**document, "range": selection, "context": {"diagnostics": []}}
            for action in self.request("textDocument/codeAction", params):
                result = applied(text, action["edit"]["changes"][uri]) if "edit" in action else text
                if rules_text(result) != rules_text(text) and result not in seen:
                    seen.add(result)
                    yield action["title"], result
        for name in rng.sample(names, PLACES_IN_EACH):
            new_name = rng.choice(NEW_NAMES)
            params = {**document, "position": position(text, name.start()), "newName": new_name}
            if edit := self.request("textDocument/rename", params):
                yield f"Rename `{name[0]}` to `{new_name}`", applied(text, edit["changes"][uri])
        self.send(method="textDocument/didClose", params=document)

    def close(self) -> None:
        self.request("shutdown")
        self.send(method="exit")
        self.process.communicate()


def position(text: str, offset: int) -> dict:
    return {"line": text.count("\n", 0, offset), "character": offset - text.rfind("\n", 0, offset) - 1}


def applied(text: str, edits: list[dict]) -> str:
    starts = [0, *(match.end() for match in re.finditer("\n", text))]
    for edit in reversed(edits):
        start, end = (starts[at["line"]] + at["character"] for at in (edit["range"]["start"], edit["range"]["end"]))
        text = text[:start] + edit["newText"] + text[end:]
    return text


def rules_text(text: str) -> str:
    return re.sub(r"^.*@(sample|ambiguous).*\n", "", text, flags=re.M)


def alternatives(rng: random.Random, rule: str, terminals: list[str], has_groups: bool) -> list[str]:
    def sequence(may_nest: bool) -> str:
        return " ".join(item(may_nest) for _ in range(rng.randint(1, 3)))

    def item(may_nest: bool) -> str:
        if has_groups and may_nest and rng.random() < 0.15:
            choices = " | ".join(sequence(False) for _ in range(rng.randint(1, 2)))
            return f"( {choices} ){rng.choice(['', '?', '*', '+'])}"
        return rng.choice(RULES if rng.random() < 0.35 else terminals)

    one, two, three = rng.sample(terminals[:3], 3)
    operators = [f"{rule} {one} {rule}", f"{rule} {two} {rule}", three]
    dangling_else = [f"{one} {rule}", f"{one} {rule} {two} {rule}", three]
    left_cycle = [f"{rng.choice(RULES)} {one}", f"{rng.choice(RULES)} {two}", three]
    if rng.random() < 0.3:
        return rng.choice([operators, dangling_else, left_cycle])
    if has_groups and rng.random() < 0.3:
        neighbours = [f"{one}* {two}? {one}* {three}"]
        nested = [f"( {one}+ | {two} )+"]
        overlapping = [f"{one}? {two}", f"{three}? {two}", f"{three} {two}"]
        return rng.choice([neighbours, nested, overlapping])
    return [*(sequence(True) for _ in range(rng.randint(0, 2))), rng.choice(terminals)]


def antlr_grammar(rng: random.Random) -> str:
    text = "grammar G;\nstart : p x=q? EOF ;\n"
    for rule in RULES:
        choices = alternatives(rng, rule, ["'a'", "B", "C", "~ B"], True)
        if rule == "r" and rng.random() < 0.3:
            choices = [f"{choice} # {label}" for choice, label in zip(choices, ["One", "Two", "Three"], strict=False)]
        text += f"{rule} : {' | '.join(choices)} ;\n"
    return text + "B : 'b' ;\nC : 'c' ;\n"


def yacc_grammar(rng: random.Random) -> str:
    text = rng.choice(["", "%left 'a'\n%right 'b'\n", "%nonassoc 'c'\n", "%expect 0\n", "%expect 1\n"])
    text += "%%\nstart : p | 'c' q r ;\n"
    for rule in RULES:
        choices = alternatives(rng, rule, ["'a'", "'b'", "'c'"], False) + ["%empty"] * (rng.random() < 0.2)
        text += f"{rule} : {' | '.join(choices)} ;\n"
    return text


def lark_grammar(rng: random.Random) -> str:
    text = f"// @lexer {rng.choice(['contextual', 'dynamic'])}\nstart : p [ q ]\n"
    for rule in RULES:
        choices = alternatives(rng, rule, ['"a"', "B", "C"], True)
        choices[0] += " -> one" * (rng.random() < 0.15)
        text += f"{rng.choice(['', '', '?', '!'])}{rule} : {' | '.join(choices)}\n"
    return text + f"B : /[{rng.choice(['bd', 'bc'])}]/\nC : /[ce]/\n"


def antlr_trees(peer: JavaPeer, path: Path) -> Trees | None:
    def plain(tree: tuple) -> tuple | str:
        return str(tree[1]) if len(tree) > 1 and isinstance(tree[1], int) else (tree[0], *map(plain, tree[1:]))

    if not peer.call("load", path, path):
        return None
    return {text: (tree := peer.parse("start", text)) and plain(tree) for text in TEXTS}


def bison_trees(path: Path) -> Trees | None:
    """Runs the automaton that bison reports."""
    report = path.with_suffix(".xml")
    if subprocess.run(["bison", f"--xml={report}", "-o", path.with_suffix(".c"), path], capture_output=True).returncode:
        return None
    root = ElementTree.parse(report)
    rules = {r.get("number"): (r.findtext("lhs"), len(r.findall("rhs/symbol"))) for r in root.iter("rule")}
    actions = {}
    for state in root.iter("state"):
        entries = [*state.findall("actions/reductions/*[@enabled='true']"), *state.findall("actions/transitions/*")]
        actions[state.get("number")] = {e.get("symbol"): e for e in [*entries, *state.findall("actions/errors/*")]}

    def parse(text: str) -> tuple | None:
        tokens, states, trees = [*(f"'{letter}'" for letter in text), "$end"], ["0"], []
        for _ in range(1000):
            action = actions[states[-1]].get(tokens[0] if tokens else None, actions[states[-1]].get("$default"))
            if action is None or action.tag == "error":
                return None
            if action.tag == "transition":
                trees.append(tokens.pop(0))
                states.append(action.get("state"))
            elif action.get("rule") == "accept":
                return trees[0]
            else:
                name, size = rules[action.get("rule")]
                kept = len(trees) - size
                trees[kept:] = [(name, *trees[kept:])]
                states[kept + 1 :] = [actions[states[kept]][name].get("state")]
        return None

    return {text: parse(text) for text in TEXTS}


def lark_trees(path: Path) -> Trees | None:
    def plain(tree: object) -> tuple | str:
        return (str(tree.data), *map(plain, tree.children)) if isinstance(tree, lark.Tree) else str(tree)

    def parse(text: str) -> tuple | str | None:
        try:
            return plain(parser.parse(text))
        except lark.UnexpectedInput:
            return None

    source = path.read_text("utf-8")
    try:
        parser = lark.Lark(source, parser="lalr" if "contextual" in source else "earley")
    except lark.LarkError:
        return None
    # LALR tables can reduce a rule that is only itself for ever.
    return None if re.search(r"^\W?(\w+) :(.*\|)? \1( \||$)", source, re.M) else {text: parse(text) for text in TEXTS}


def without(tree: tuple | str, names: set[str]) -> list:
    """With the children of those nodes in their places."""
    if isinstance(tree, str):
        return [tree]
    children = [part for child in tree[1:] for part in without(child, names)]
    return children if tree[0] in names else [(tree[0], *children)]


def miss_of(title: str, result: str, before: Trees, after: Trees | None) -> str:
    if after is None:
        return "the tool refuses it"
    keeps_trees = title.startswith(("Rename", "Extract", "Inline", "Factor"))
    names = set() if title.startswith("Factor") else set(re.findall(r"`(\w+)`", title))
    is_cut = title.startswith(("Remove `", "Remove the duplicate", "Change `", "Declare that"))
    if is_cut and "(changes the tree)" not in title:
        changed = [text for text in TEXTS if before[text] != after[text]]
        return f"{changed[0]!r} was {before[changed[0]]}, and is {after[changed[0]]}" if changed else ""
    names |= set(re.findall(r"\b[a-z]+_?(?:[pP]art|rest)\d*\b", result))
    for text, tree in before.items():
        if tree is not None and after[text] is None:
            return f"{text!r} is lost"
        if tree is not None and keeps_trees and without(tree, names) != without(after[text], names):
            return f"{text!r} was {tree}, and is {after[text]}"
    return ""


def run(editor: Editor, path: Path, write: Callable, trees_of: Callable, counts: Counter) -> None:
    def trees(text: str) -> Trees | None:
        path.write_text(text, "utf-8")
        return trees_of(path)

    rng = random.Random(1)
    for _ in range(GRAMMARS_OF_EACH):
        while (before := trees(text := write(rng))) is None:
            pass
        for title, result in editor.edits_of(path, text, rng):
            counts[title.split()[0]] += 1
            if miss := miss_of(title, result, before, trees(result)):
                counts["misses"] += 1
                print(f"{title}: {miss}\n{text}--- becomes\n{result}", flush=True)


def main() -> None:
    editor = Editor(sys.argv[1])
    counts = Counter()
    with JavaPeer("Antlr4Peer.java", "antlr4") as peer, tempfile.TemporaryDirectory() as folder:
        run(editor, Path(folder, "G.g4"), antlr_grammar, lambda path: antlr_trees(peer, path), counts)
        run(editor, Path(folder, "g.y"), yacc_grammar, bison_trees, counts)
        run(editor, Path(folder, "g.lark"), lark_grammar, lark_trees, counts)
    editor.close()
    misses = counts.pop("misses", 0)
    print(f"edits: {counts.total()} results ({dict(counts.most_common())}), {misses} misses")
    sys.exit(1 if misses or not {"Rename", "Extract", "Inline", "Factor", "Remove", "Change"} <= set(counts) else 0)


if __name__ == "__main__":
    main()
