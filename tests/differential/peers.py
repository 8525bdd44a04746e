"""What the comparisons with bison, ANTLR and Lark share: asking earley-ls, damaging inputs, and keeping the score."""

import base64
import json
import random
import re
import shutil
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

GRAMMARS = Path(__file__).parent / "grammars"
TREES_COMPARED = 10


@dataclass
class Answer:
    """A tree is a tuple: a rule's name and its children, or a token's name, start and end."""

    parses: str
    trees: list[tuple]
    tool_accepts: bool | None = None

    def may_have(self, tree: tuple) -> bool:
        """Where there are more parses than trees here, only the tokens can be compared."""
        if self.trees and self.parses != str(len(self.trees)):
            return leaves(tree) == leaves(self.trees[0])
        return tree in self.trees


def nested(nodes: list[dict], index: int = 0) -> list[tuple]:
    """The node as a tree; or nothing for the end of the input; or the children of a group that tells trees apart."""
    node = nodes[index]
    if "children" not in node:
        return [] if node["symbol"] == "EOF" else [(node["symbol"], *node["span"])]
    children = [tree for child in node["children"] for tree in nested(nodes, child)]
    return children if node.get("part") else [(node["symbol"], *children)]


def ask(binary: str, grammar: Path, start: str | None, texts: list[str], *options: str) -> list[Answer]:
    """One run takes all the texts of one line, and each other text has its own."""

    def run(text: str, *flags: str) -> list[Answer]:
        command = [binary, "parse", grammar, "-", "--json", "--trees", str(TREES_COMPARED), *flags]
        command += ["--start", start] if start else []
        done = subprocess.run([*command, *options], input=text.encode(), capture_output=True, timeout=120)
        if done.returncode > 1:
            sys.exit(f"{grammar}: {done.stderr.decode()}")
        rows = map(json.loads, done.stdout.splitlines())
        return [
            Answer(row["parses"], [nested(tree["nodes"])[0] for tree in row.get("trees", [])], row["tool"]["accepts"])
            for row in rows
        ]

    lines = [text for text in texts if not re.search("[\r\n]", text)]
    known = dict(zip(lines, run("".join(line + "\n" for line in lines), "--lines"), strict=True)) if lines else {}
    return [known.get(text) or run(text)[0] for text in texts]


def damaged(pieces: list[str], rng: random.Random, count: int) -> list[list[str]]:
    """Copies with one piece dropped or doubled."""
    places = rng.sample(range(len(pieces)), min(count, len(pieces)))
    return [pieces[:at] + [pieces[at]] * times + pieces[at + 1 :] for at in places for times in (0, 2)]


def mutated(text: str, pool: list[str], rng: random.Random) -> str:
    """With one or two words dropped, doubled, replaced or put in. New words are the text's own, or from the pool."""
    pieces = re.findall(r"""\s+|'(?:\\.|[^'\\\n])*'|"(?:\\.|[^"\\\n])*"|[%$@]?[\w.-]+|.""", text)
    words = [index for index, piece in enumerate(pieces) if not piece.isspace()]
    for at in rng.sample(words, rng.choice([1, 1, 2])):
        other = rng.choice(pool) if rng.random() < 0.6 else pieces[rng.choice(words)]
        pieces[at] = rng.choice(["", f"{pieces[at]} {pieces[at]}", other, f"{other} {pieces[at]}", pieces[at] + other])
    return "".join(pieces)


def check_all(binary: str, grammars: list[Path], *options: str) -> list[dict]:
    done = subprocess.run([binary, "check", "--json", "--budget", "0", *options, *grammars], capture_output=True)
    return [json.loads(line) for line in done.stdout.splitlines()]


class BuildScore:
    """Whether the tool builds a file. A false error fails the test, and so does finding under 98% of the refusals."""

    def __init__(self, peer: str):
        self.peer = peer
        self.counts = Counter()

    def record(self, grammar: Path, refusal: str, report: dict) -> None:
        ours = report.get("tool", {}).get("builds", False)
        errors = [each["message"] for each in report["diagnostics"] if each["code"] == "tool-error"]
        self.counts["refused" if refusal else "built"] += 1
        if refusal and ours is not False:
            self.miss("overlooked", grammar, refusal)
        elif not refusal and (ours is False or errors):
            self.miss("wrong", grammar, f"a false error: {report['diagnostics']}")

    def miss(self, kind: str, grammar: Path, message: str) -> None:
        self.counts[kind] += 1
        print(f"{kind}: {message[:700]}\n{grammar.read_text('utf-8')}\n")

    def finish(self) -> None:
        built, refused, overlooked, wrong = (self.counts[key] for key in ("built", "refused", "overlooked", "wrong"))
        print(f"{self.peer}: {built} built and {refused} refused grammars, {overlooked} overlooked, {wrong} wrong")
        sys.exit(1 if wrong or overlooked > refused // 50 or not built or not refused else 0)


def damaged_texts(text: str, tokens: list[tuple], rng: random.Random, count: int) -> list[str]:
    """The same for a text, where each token takes along the skipped text after it."""
    starts = [start for _, start, _ in tokens]
    pieces = [text[start:end] for start, end in zip(starts, [*starts[1:], len(text)], strict=False)]
    return [text[: starts[0]] + "".join(copy) for copy in damaged(pieces, rng, count)]


def leaves(tree: tuple) -> list[tuple]:
    if len(tree) > 1 and isinstance(tree[1], int):
        return [tree]
    return [leaf for child in tree[1:] for leaf in leaves(child)]


def corpus_entries(folder: str) -> list[tuple[Path, dict]]:
    """The grammars under one folder of the corpus that the command line names, if it names one."""
    if len(sys.argv) < 3:
        return []
    root = Path(sys.argv[2])
    entries = map(json.loads, (root / "index.jsonl").read_text().splitlines())
    return [(root, entry) for entry in entries if entry["path"].startswith(folder + "/") and entry["start"]]


def own_inputs(grammar: Path) -> list[str]:
    """A test grammar lists its inputs in comments, as JSON strings."""
    return [json.loads(line) for line in re.findall(r"^(?://|#) input: (.*)$", grammar.read_text("utf-8"), re.M)]


class JavaPeer:
    """One JVM for all the questions, each a line of tab-separated fields, and each answer a line of JSON."""

    def __init__(self, source: str, tool: str):
        launcher = shutil.which(tool) or sys.exit(f"{tool} is not on the PATH")
        jars = ":".join(re.findall(r"/[^\s:\"]+\.jar", Path(launcher).read_text()))
        options = ["-Xss64m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", jars]
        command = ["java", *options, Path(__file__).parent / source]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8")

    def call(self, *fields: object) -> object:
        print(*fields, sep="\t", file=self.process.stdin, flush=True)
        return as_tuples(json.loads(self.process.stdout.readline()))

    def parse(self, start: str, text: str) -> object:
        return self.call("parse", start, base64.b64encode(text.encode()).decode())

    def __enter__(self) -> "JavaPeer":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.communicate()


class NodePeer:
    """One process for all the questions to nearley and Jison."""

    def __init__(self):
        command = ["node", Path(__file__).parent / "node_peer.mjs"]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8")

    def call(self, question: str, argument: object) -> object:
        print(json.dumps([question, argument]), file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())

    def __enter__(self) -> "NodePeer":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.communicate()


def generated(binary: str, grammar: Path, count: int) -> list[str]:
    command = [binary, "generate", grammar, "--json", "--count", str(count), "--max-length", "30"]
    rows = map(json.loads, subprocess.run(command, capture_output=True, timeout=120).stdout.splitlines())
    return [row["text"] for row in rows if row.get("text") is not None]


def as_tuples(value: object) -> object:
    return tuple(map(as_tuples, value)) if isinstance(value, list) else value


class Score:
    def __init__(self, peer: str):
        sys.setrecursionlimit(100_000)
        self.peer = peer
        self.counts = Counter()

    def record(self, grammar: Path, text: str, accepted: bool, miss: str) -> None:
        self.counts["accepted" if accepted else "rejected"] += 1
        if miss:
            self.counts["misses"] += 1
            source = grammar.read_text("utf-8") if grammar.stat().st_size < 800 else ""
            print(f"{grammar}: {text[:300]!r}: {miss[:600]}\n{source}")

    def finish(self) -> None:
        accepted, rejected, misses = (self.counts[key] for key in ("accepted", "rejected", "misses"))
        print(f"{self.peer}: {accepted} accepted and {rejected} rejected inputs, {misses} misses")
        sys.exit(1 if misses or not accepted or not rejected else 0)


def finish_all(*scores: Score | BuildScore) -> None:
    """Prints each score, and fails if one does."""
    status = 0
    for score in scores:
        try:
            score.finish()
        except SystemExit as ending:
            status |= ending.code
    sys.exit(status)
