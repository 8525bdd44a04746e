#!/usr/bin/env python3
"""Compares earley-ls with Lark on tokens, acceptance and the default lexer, under each of the four lexers.

usage: lark_peer.py BINARY [CORPUS]
"""

import functools
import itertools
import json
import logging
import random
import subprocess
import sys
import sysconfig
import tempfile
import warnings
from pathlib import Path

import lark
from lark.indenter import PythonIndenter
from peers import GRAMMARS, Score, ask, corpus_entries, damaged_texts, own_inputs

LEXERS = ("contextual", "basic", "dynamic", "dynamic_complete")
BUNDLED = Path(lark.__file__).parent / "grammars"
STANDARD_LIBRARY = Path(sysconfig.get_path("stdlib"))


class Peer(logging.Handler):
    """Lark, set up for one grammar and lexer. It listens to Lark's log to learn of conflicts."""

    def __init__(self, grammar: Path, start: str, lexer: str):
        super().__init__()
        self.grammar, self.start, self.lexer = grammar, start, lexer
        source = grammar.read_text("utf-8")
        # Lark does not log a conflict that priorities settle.
        self.has_conflicts = lexer == "contextual" and any(
            line.split(":")[0].islower() and "." in line.split(":")[0]
            for line in source.splitlines()
            if line[:1].isalpha()
        )
        indenter = PythonIndenter() if "_INDENT" in source else None
        if indenter and "_NEWLINE" not in source:
            indenter.NL_type = "_NL"
        lark.logger.handlers = [self]
        lark.logger.setLevel(logging.DEBUG)
        parser = "lalr" if lexer == "contextual" else "earley"
        options = {"start": start, "parser": parser, "lexer": lexer, "postlex": indenter, "keep_all_tokens": True}
        self.parser = lark.Lark(source, source_path=str(grammar), **options)
        self.spellings = {terminal.name: terminal.pattern.raw for terminal in self.parser.terminals}

    def emit(self, record: logging.LogRecord) -> None:
        self.has_conflicts |= "conflict" in record.getMessage()

    def tokens(self, text: str) -> list[lark.Token] | None:
        """None if Lark rejects the text."""
        try:
            tree = self.parser.parse(text)
        except (lark.LarkError, AssertionError, IndexError):  # The indenter fails in the last two ways.
            return None
        return list(lark.Tree("", [tree]).scan_values(lambda leaf: isinstance(leaf, lark.Token)))

    def is_same(self, token: lark.Token, place: str, name: str) -> bool:
        if token.type in ("_INDENT", "_DEDENT"):
            return name == token.type
        is_range = '".."' in name
        return place == f"{token.line}:{token.column}" and (
            is_range or name in (token.type, self.spellings[token.type])
        )

    @functools.cached_property
    def earley(self) -> "Peer":
        return Peer(self.grammar, self.start, "basic" if self.parser.options.postlex else "dynamic")

    def acceptance_miss(self, text: str, theirs: bool, ours: bool) -> str:
        # An LALR parser loses sentences where it settles a conflict. A lexer must not.
        if theirs == ours or (ours and self.has_conflicts and self.earley.tokens(text) is not None):
            return ""
        return f"{self.lexer}: {'accepted' if ours else 'rejected'}, unlike in Lark"

    def miss(self, text: str, theirs: list[lark.Token] | None) -> str:
        command = [sys.argv[1], "parse", self.grammar, "-", "--start", self.start, "--lexer", self.lexer]
        done = subprocess.run([*command, "--format", "tokens"], input=text.encode(), capture_output=True, timeout=120)
        if done.returncode > 1:
            return done.stderr.decode()
        if theirs is None or done.returncode == 1 or self.lexer.startswith("dynamic"):
            return self.acceptance_miss(text, theirs is not None, done.returncode == 0)
        ours = [line.split("\t")[:2] for line in done.stdout.decode().split("\n")[:-1]]
        for token, found in itertools.zip_longest(theirs, ours):
            if token is None or found is None or not self.is_same(token, *found):
                return f"{self.lexer}: {found}, where Lark has {token!r}"
        return ""


def peer_for(grammar: Path, start: str, lexer: str) -> Peer | None:
    try:
        return Peer(grammar, start, lexer)
    except (lark.LarkError, ImportError):
        return None


def compare_texts(peer: Peer, texts: list[str], damages: int, score: Score) -> None:
    rng = random.Random(1)
    for text in texts:
        tokens = peer.tokens(text)
        score.record(peer.grammar, text, tokens is not None, peer.miss(text, tokens))
        spans = sorted({("", token.start_pos, 0) for token in tokens or []})
        for copy in damaged_texts(text, spans, rng, damages) if spans else []:
            theirs = peer.tokens(copy)
            score.record(peer.grammar, copy, theirs is not None, peer.miss(copy, theirs))


def compare_default_lexer(grammar: Path, builds: bool, score: Score) -> None:
    done = subprocess.run([sys.argv[1], "check", grammar, "--budget", "0", "--json"], capture_output=True, timeout=120)
    ours = json.loads(done.stdout)["lexer"]
    expected = "contextual" if builds or "%declare" in grammar.read_text("utf-8") else "dynamic"
    score.record(grammar, "", builds, "" if ours == expected else f"the default lexer is {ours}, not {expected}")


def compare_grammar(grammar: Path, start: str, texts: list[str], damages: int, score: Score) -> None:
    peers = [peer for lexer in LEXERS if (peer := peer_for(grammar, start, lexer))]
    if not peers:
        print(f"{grammar} is left out: Lark does not build it")
        return
    compare_default_lexer(grammar, peers[0].lexer == "contextual", score)
    for peer in peers:
        longest = {"dynamic": 3000, "dynamic_complete": 300}.get(peer.lexer, 20_000)  # Lark's Earley is slow.
        compare_texts(peer, [text for text in texts if len(text) <= longest], damages, score)


def random_grammar(rng: random.Random) -> str:
    """Few letters, so that the terminals overlap in every way."""
    patterns = ['"a"', '"b"', '"ab"', '"A"i', '"ba"', "/a+/", "/[ab]+/", "/b|ba/", "/ab?/", '"a" | "bb"', '"b"+ "a"?']
    tokens = dict(zip("XYZ", rng.sample(patterns, 3), strict=True))

    def item(depth: int) -> str:
        if depth < 2 and rng.random() < 0.15:
            return f"({alternatives(depth + 1)}){rng.choice(['', '?', '*', '+'])}"
        return rng.choice([*tokens, *tokens, "p", "q", '"c"', '"aa"', '"bab"']) + rng.choice(
            [*[""] * 8, "?", "*", "+", "~1..2"]
        )

    def alternatives(depth: int) -> str:
        return " | ".join(" ".join(item(depth) for _ in range(rng.randint(1, 3))) for _ in range(rng.randint(1, 2)))

    lines = [f"{name}: {alternatives(0)}" for name in ("start", "p", "q")]
    lines += [f"{name}{rng.choice(['', '', '', '.2'])}: {pattern}" for name, pattern in tokens.items()]
    return "\n".join([*lines, rng.choice(['%ignore " "', "%ignore / +/"]), ""])


def compare_random_grammars(folder: Path, count: int, score: Score) -> None:
    rng = random.Random(7)
    grammar = folder / "random.lark"
    for _ in range(count):
        grammar.write_text(random_grammar(rng))
        texts = sorted({"".join(rng.choices("aaabbb c", k=rng.randint(1, 6))) for _ in range(30)})
        peers = [peer for lexer in LEXERS if (peer := peer_for(grammar, "start", lexer))]
        if peers:
            compare_default_lexer(grammar, peers[0].lexer == "contextual", score)
        for peer in peers:
            for text, ours in zip(texts, ask(sys.argv[1], grammar, "start", texts, "--lexer", peer.lexer), strict=True):
                theirs = peer.tokens(text)
                needs_tokens = theirs and not peer.lexer.startswith("dynamic")
                miss = (
                    peer.miss(text, theirs)
                    if needs_tokens
                    else peer.acceptance_miss(text, theirs is not None, ours.parses != "0")
                )
                score.record(grammar, text, theirs is not None, miss)


def compare_common(folder: Path, score: Score) -> None:
    """Each terminal of our `common` against a rival regex that is just shorter than Lark's, and one just longer."""
    examples = {
        "12": "INT NUMBER SIGNED_INT SIGNED_NUMBER",
        "1.5": "DECIMAL FLOAT SIGNED_FLOAT",
        "ab": "WORD CNAME",
        '"a\\"b"': "ESCAPED_STRING",
        "\r\n": "WS NEWLINE",
        " \t": "WS_INLINE",
        "/* a */": "C_COMMENT",
        "// a": "CPP_COMMENT",
        "# a": "SH_COMMENT",
        "-- a": "SQL_COMMENT",
    }
    grammar = folder / "rivals.lark"
    for text, names in examples.items():
        for name in names.split():
            length = len(lark.Lark(f"start: {name}\n%import common.{name}").get_terminal(name).pattern.value)
            for rival in (length - 1, length + 1):
                pattern = "[^" + "z" * (rival - 4) + "]+"
                grammar.write_text(f"start: {name} | RIVAL\nRIVAL: /{pattern}/\n%import common.{name}\n")
                compare_texts(Peer(grammar, "start", "basic"), [text], 0, score)


def compare_python(folder: Path, count: int, score: Score) -> None:
    """Lark's python.lark, and ours by way of an import, on the standard library."""
    files = [path for path in sorted(STANDARD_LIBRARY.glob("*.py")) if path.stat().st_size < 300 * count]
    texts = [path.read_text("utf-8") for path in random.Random(3).sample(files, min(count, len(files)))]
    compare_texts(Peer(BUNDLED / "python.lark", "file_input", "contextual"), texts, 1, score)
    grammar = folder / "imported.lark"
    grammar.write_text(
        "%import python (file_input, _NEWLINE, _INDENT, _DEDENT, COMMENT)\n"
        "%ignore /[\\t \\f]+/\n%ignore /\\\\[\\t \\f]*\\r?\\n/\n%ignore COMMENT\n"
    )
    compare_texts(Peer(grammar, "file_input", "contextual"), texts, 1, score)


def main() -> None:
    warnings.simplefilter("ignore", FutureWarning)
    score = Score("lark")
    for grammar in sorted(GRAMMARS.glob("*.lark")):
        compare_grammar(grammar, "start", own_inputs(grammar), 6, score)
    corpus = corpus_entries("lark")
    for root, entry in corpus:
        texts = [(root / sample["input"]).read_text("utf-8") for sample in entry["accepts"]]
        compare_grammar(root / entry["path"], entry["start"], texts, 2, score)
    with tempfile.TemporaryDirectory() as folder:
        compare_common(Path(folder), score)
        compare_random_grammars(Path(folder), 300 if corpus else 50, score)
        compare_python(Path(folder), 100 if corpus else 20, score)
    score.finish()


if __name__ == "__main__":
    main()
