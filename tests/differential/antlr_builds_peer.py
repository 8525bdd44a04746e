#!/usr/bin/env python3
"""Mutates grammars at random, and compares earley-ls with ANTLR 4 and ANTLR 3 on whether each still builds.

usage: antlr_builds_peer.py BINARY [SEED [COUNT [GRAMMAR...]]]
With GRAMMARs it mutates those, and not its own. It fails on a false error, and if it misses too many refusals.
"""

import json
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from peers import JavaPeer

# The files of one grammar, by name. The last is the main file.
Files = dict[str, str]

COMBINED = r"""grammar T;
options { language = Java; }
tokens { INDENT, DEDENT }
@header { }
@parser::members { int count; }
unit returns [int n] locals [int depth] @after { $n = $first.line; }
  : first=ID ':' (items+=item[$depth])* EOF { $depth = $item.size; } ;
item[int level] returns [int size]
  : ID '=' value=e ';' { $size = $value.v + $ID.int + $level; } # Assign
  | '{' (item[0] ','?)+ '}' { $unit::depth = 1; } # Block
  | {count > 0}? op=('+' | '-') ~(';' | ID) . # Odd
  ; finally { count++; }
e returns [int v]
  : <assoc=right> l=e '^' r=e { $v = $l.v; } | '-' e | e '!' | '(' list? ')' | NUMBER ;
list: e (',' e)*? ;
ID: LETTER (LETTER | [0-9_\-])* ;
NUMBER: '0'..'9'+ ('.' [\p{Nd}]+)? ;
PLUS: '+' ;
STRING: '"' (~["\\] | '\\' .)*? '"' -> type(ID) ;
SPACE: (' ' | '\t') -> channel(HIDDEN) ;
fragment LETTER options { caseInsensitive = true; } : [a-z] | '\u00E9' ;
"""
LEXER = r"""lexer grammar L;
import Words;
channels { NOTES, MARKS }
tokens { TEXT }
OPEN: '<' -> pushMode(TAG) ;
NOTE: '#' ~[\r\n]* -> channel(NOTES) ;
CHUNK: ~('<' | '#' | 'a'..'z')+ { setText(""); } -> type(TEXT) ;
mode TAG;
CLOSE: '>' -> popMode ;
QUOTE: '\'' -> more, mode(QUOTED) ;
IS: '=' ;
mode QUOTED;
VALUE: (LETTER | ' ')* '\'' -> mode(TAG) ;
"""
WORDS = "lexer grammar Words;\nWORD: LETTER+ ;\nCOMMA: ',' ;\nfragment LETTER: [a-z] ;\n"
PARSER = """parser grammar P;
options { tokenVocab = L; }
import Lists;
page: (tag | TEXT | words)* EOF ;
tag: '<' ('=' VALUE)? '>' | OPEN words gap CLOSE ;
gap: COMMA gap | ;
"""
LISTS = "parser grammar Lists;\nwords: WORD (',' WORD)* ;\n"
OLD = r"""grammar T;
options { output = AST; }
tokens { CALL; PLUS = '+'; }
scope Names { int count; }
@members { int depth; }
/** The start. */
unit scope Names; : statement* EOF! { $Names::count = 0; } ;
statement returns [int n]
  : name=ID '=' e[0] ';' { $n = $name.line + $e.v; } -> ^(CALL $name e)
  | ID '(' (e[1] (',' e[2])*)? ')' ';' -> ^(CALL ID e*)
  | 'if' e[0] statement (options { greedy = true; } : 'else' statement)?
  | ('{' ID ':')=> '{' ID ':' statement '}'
  | '{' marks statement+ '}'
  ;
marks: '@' marks | ;
e[int level] returns [int v] : term (('+' | '-')^ term)* { $v = $level; } ;
term options { k = 2; } : NUMBER | ID | '('! e[0] ')'! ;
ID: LETTER (LETTER | '0'..'9')* ;
NUMBER: '0'..'9'+ ;
FLOAT: '0'..'9'+ '.' '0'..'9'* ;
NOTE: '/*' .* '*/' { $channel = HIDDEN; } ;
STRING: '"' ~('"' | '\\')* '"' ;
SPACE: (' ' | '\t')+ { skip(); } ;
fragment LETTER: 'a'..'z' | '_' ;
"""
LEAST_SHARE_FOUND = {"antlr4": 0.98, "antlr3": 0.95}
SPLIT = {"Words.g4": WORDS, "L.g4": LEXER, "Lists.g4": LISTS, "P.g4": PARSER}
OWN_GRAMMARS = [{"T.g4": COMBINED}, SPLIT, {"T.g4": COMBINED}, {"T.g": OLD}]

PIECE = re.compile(
    r"""//.*|/\*[\s\S]*?\*/|\s+|'(?:\\.|[^'\\])*'|\[(?:\\.|[^\]\\])*\]|\{[^{}]*[;$>][^{}]*\}\??|\w+|->|\+=|=>|::|\.\.|."""
)
NAMES = [
    "mode",
    "options",
    "import",
    "locals",
    "scope",
    "SKIP",
    "HIDDEN",
    "EOF",
    "DEFAULT_MODE",
    "_x",
    "other",
    "OTHER",
]
MARKS = ["?", "*", "+", "|", "~", ".", "EOF", "fragment", "x=", "x+=", "[1]", "{ }", "{true}?", "{ $x; }", "{ $text; }"]
MARKS += ["'ab'", "'\\\"'", "'\\u{1F600}'", "# Label", "-> skip", "<assoc=right>", "[a\\.]", "@init { }", "!", "^"]


def mutated(text: str, rng: random.Random) -> str:
    pieces = PIECE.findall(text)
    places = [at for at, piece in enumerate(pieces) if not piece.isspace() and not piece.startswith(("//", "/*"))]
    words = [at for at in places if re.fullmatch(r"[A-Za-z]\w*|'.*'", pieces[at])]
    at, word, other = rng.choice(places), rng.choice(words), pieces[rng.choice(words)]
    name = rng.choice([rng.choice(NAMES), rng.choice(re.findall(r"\b[A-Za-z]\w*", text))])
    match rng.randrange(9):
        case 0:
            pieces[at] = ""
        case 1:
            pieces[word] = other
        case 2:
            pieces[at] += f" {other} "
        case 3:
            pieces[word] += f" {rng.choice(MARKS)} "
        case 4:
            pieces[at] += f" {rng.choice(MARKS)} "
        case 5:
            pieces[word] = f"({pieces[word]}{rng.choice(['', ' |', f' | {other}'])}){rng.choice(['', '*', '+', '?'])}"
        case 6:
            return re.sub(rf"(?<!['\\\w]){re.escape(pieces[word])}(?!['\w])", name, text)
        case 7:
            uses = list(re.finditer(r"(?<=[$.])\w+", text)) or [re.search(r"\w+", text)]
            use = rng.choice(uses)
            return text[: use.start()] + name + text[use.end() :]
        case 8:
            lines = text.splitlines(keepends=True)
            line = rng.randrange(len(lines))
            lines.insert(rng.randrange(len(lines) + 1), lines[line] if rng.random() < 0.3 else lines.pop(line))
            return "".join(lines)
    return "".join(pieces)


def vocabulary_of(text: str) -> list[str]:
    return re.findall(r"tokenVocab\s*=\s*(\w+)", text)[:1]


def files_of(grammar: Path) -> Files:
    text = grammar.read_text("utf-8")
    lexers = [grammar.with_stem(name) for name in vocabulary_of(text)]
    return {path.name: path.read_text("utf-8") for path in [*lexers, grammar]}


def write_mutant(files: Files, folder: Path, rng: random.Random) -> list[Path]:
    """Returns the files to run ANTLR on."""
    changed = rng.choices(list(files), [len(text) for text in files.values()])[0]
    folder.mkdir()
    for name, text in files.items():
        (folder / name).write_text(mutated(text, rng) if name == changed else text, "utf-8")
    main = folder / list(files)[-1]
    lexers = [main.with_stem(name) for name in vocabulary_of(main.read_text("utf-8"))]
    return [*(lexer for lexer in lexers if lexer.exists() and lexer != main), main]


def changes(files: Files, folder: Path) -> list[str]:
    return [
        line for name, text in files.items() for line in (folder / name).read_text().splitlines() if line not in text
    ]


def compare(generator: str, tool: str, mutants: list[tuple[Files, list[Path]]]) -> bool:
    with JavaPeer(generator, tool) as peer:
        errors = [peer.call("build", paths[0].parent / "out", *paths) for _, paths in mutants]
    command = [sys.argv[1], "check", "--json", "--budget", "0", *(p[-1] for _, p in mutants)]
    answers = map(json.loads, subprocess.run(command, capture_output=True, timeout=3000).stdout.splitlines())
    counts = Counter()
    for (files, paths), theirs, ours in zip(mutants, errors, answers, strict=True):
        complaints = [found["message"] for found in ours["diagnostics"] if found["severity"] == "error"]
        # A file with a broken header may be taken for another notation, and a missing import leaves it unknown.
        builds = ours.get("tool", {}).get("builds")
        if theirs:
            outcome = "found" if complaints and not builds else "missed"
        else:
            outcome = "false" if complaints or builds is False else "built" if builds else "unknown"
        counts[outcome] += 1
        if outcome in ("missed", "false"):
            print(f"{outcome}: ANTLR's errors are {theirs}, ours {complaints}: {changes(files, paths[0].parent)}")
    print(f"{tool}: {dict(counts)}")
    share_found = counts["found"] / (counts["found"] + counts["missed"])
    return counts["built"] > 0 and counts["false"] == 0 and share_found >= LEAST_SHARE_FOUND[tool]


def main() -> None:
    rng = random.Random(int(sys.argv[2]) if len(sys.argv) > 2 else 1)
    count = int(sys.argv[3]) if len(sys.argv) > 3 else 400
    grammars = [files_of(Path(path)) for path in sys.argv[4:]] or OWN_GRAMMARS
    with tempfile.TemporaryDirectory() as folder:
        originals = [grammars[number % len(grammars)] for number in range(count)]
        mutants = [(files, write_mutant(files, Path(folder, str(at)), rng)) for at, files in enumerate(originals)]
        agree = True
        for generator, tool, suffix in (
            ("Antlr4Generator.java", "antlr4", ".g4"),
            ("Antlr3Generator.java", "antlr3", ".g"),
        ):
            if chosen := [mutant for mutant in mutants if mutant[1][-1].suffix == suffix]:
                agree &= compare(generator, tool, chosen)
    sys.exit(0 if agree else 1)


if __name__ == "__main__":
    main()
