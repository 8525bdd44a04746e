#!/usr/bin/env python3
"""Times earley-ls beside ANTLR 4's warm Java parser on the large examples of antlr/grammars-v4, and prints two tables.

usage: real_files.py BINARY GRAMMARS_V4 [REGEX]
REGEX picks files by their paths. `antlr4` and Java 17 must be on the PATH. All times are CPU times.
"""

import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

LARGE_BYTES = 100_000
SLOW_SECONDS = 0.01
RUNS = 7
# After this long no further run begins.
ENOUGH_SECONDS = 0.5

# Each grammar that has large examples, with its start rule and their ending. Those of C, Python, Lua, Oracle's MySQL
# and ANTLR itself need target code.
GRAMMARS = [
    ("acme/acme.g4", "acmeCompUnit", ".acmetest"),
    ("asm/asm8080/asm8080.g4", "prog", ".ASM"),
    ("asm/ptx/ptx-isa-2.1/Ptx.g4", "prog", ".ptx"),
    ("bdf/bdf.g4", "font", ".bdf"),
    ("clf/clf.g4", "log", ""),
    ("css3/css3Parser.g4", "stylesheet", ".css"),
    ("dart2/Dart2Parser.g4", "compilationUnit", ".dart"),
    ("edn/edn.g4", "program", ".edn"),
    ("fasta/fasta.g4", "sequence", ".faa"),
    ("html/HTMLParser.g4", "htmlDocument", ".html"),
    ("java/java9/Java9Parser.g4", "compilationUnit", ".java"),
    ("modelica/modelica.g4", "stored_definition", ".mo"),
    ("pgn/PGN.g4", "parse", ".pgn"),
    ("ply/ply.g4", "ply", ".ply"),
    ("sql/mariadb/MariaDBParser.g4", "root", ".sql"),
    ("sql/mysql/Positive-Technologies/MySqlParser.g4", "root", ".sql"),
    ("sql/postgresql/PostgreSQLParser.g4", "root", ".sql"),
    ("turtle/TURTLE.g4", "turtleDoc", ".ttl"),
]


@dataclass
class Work:
    grammar: Path
    start: str
    file: Path


@dataclass
class Ours:
    seconds: float
    megabytes: float
    status: int


@dataclass
class Theirs:
    """`state` is warm, unfinished or rejected."""

    state: str
    seconds: float = 0

    def __str__(self) -> str:
        return {"warm": milliseconds(self.seconds), "unfinished": f"over {self.seconds:.0f} s"}.get(
            self.state, self.state
        )


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:.1f} ms" if seconds < 0.1 else f"{seconds * 1000:,.0f} ms"


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def time_ours(work: Work, *flags: str) -> Ours:
    """The whole process, at its best."""
    runs: list[Ours] = []
    while len(runs) < RUNS and sum(run.seconds for run in runs) < ENOUGH_SECONDS:
        command = [sys.argv[1], "parse", work.grammar, work.file, "--start", work.start, *flags]
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        runs.append(Ours(usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6, process.returncode))
    return min(runs, key=lambda run: run.seconds)


class Antlr:
    def __init__(self, scratch: str):
        launcher = shutil.which("antlr4") or sys.exit("antlr4 is not on the PATH")
        jars = ":".join(re.findall(r"/[^\s:\"]+\.jar", Path(launcher).read_text()))
        command = ["java", "-XX:+UseSerialGC", "-cp", jars, Path(__file__).parent / "peers/Antlr4Timer.java", scratch]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def time(self, work: Work) -> Theirs:
        print(work.grammar, work.start, work.file, sep="\t", file=self.process.stdin, flush=True)
        state, *seconds = self.process.stdout.readline().split()
        return Theirs(state, *map(float, seconds))


def large_examples(root: Path) -> list[Work]:
    return [
        Work(root / name, start, file)
        for name, start, ending in GRAMMARS
        for file in sorted((root / name).parent.glob(f"*examples/**/*{ending}"))
        if file.is_file() and file.stat().st_size > LARGE_BYTES
    ]


def print_examples(works: list[Work], antlr: Antlr) -> None:
    print("| grammar | file | `--json` | `--format tool` | ANTLR, warm | ANTLR ÷ `--json` |\n|---|---|---|---|---|---|")
    ratios: dict[str, list[float]] = {"warm": [], "unfinished": []}
    for work in works:
        ours, tree, theirs = time_ours(work, "--json"), time_ours(work, "--format", "tool"), antlr.time(work)
        ratio = ""
        if ours.status == 0 and theirs.seconds > SLOW_SECONDS:
            ratios[theirs.state].append(theirs.seconds / ours.seconds)
            ratio = f"{'' if theirs.state == 'warm' else 'over '}{theirs.seconds / ours.seconds:.1f}×"
        times = [milliseconds(run.seconds) if run.status == 0 else "no answer" for run in (ours, tree)]
        print_row(work.grammar.parent.name, work.file.name, *times, theirs, ratio)
    for name, some in (
        ("ANTLR finishes", ratios["warm"]),
        ("with the others at the cap", ratios["warm"] + ratios["unfinished"]),
    ):
        if some:
            mean, slow = statistics.geometric_mean(some), sum(ratio < 2 for ratio in some)
            print(f"\n{len(some)} files, {name}: geometric mean {mean:.1f}×, least {min(some):.2f}×, {slow} under 2×.")


def growing_texts(root: Path, scratch: str) -> list[Work]:
    """Two sizes of each, to show that the time is linear."""
    works = []
    for lines in 5_000, 50_000:
        file = Path(scratch, f"dump_{lines}_lines.sql")
        row = "INSERT INTO dbo.customers (id, name, city, balance) VALUES ({0}, 'Name {0}', 'City {1}', {1}.5);\n"
        file.write_text("".join(row.format(line, line % 97) for line in range(lines)))
        works.append(Work(root / "sql/tsql/TSqlParser.g4", "tsql_file", file))
    page = (root / "html/examples/youtube.html").read_text("utf-8-sig")
    for times in 1, 10:
        file = Path(scratch, f"youtube_{times}_times.html")
        file.write_text(page + page[page.index("<html") :] * (times - 1), "utf-8")
        works.append(Work(root / "html/HTMLParser.g4", "htmlDocument", file))
    return works


def print_growth(works: list[Work], antlr: Antlr) -> None:
    print("\n| file | size | `--json` | `--format tool` | ANTLR, warm |\n|---|---|---|---|---|")
    for work in works:
        runs = time_ours(work, "--json"), time_ours(work, "--format", "tool")
        figures = [
            f"{milliseconds(run.seconds)}, {run.megabytes:.0f} MB" if run.status == 0 else "no answer" for run in runs
        ]
        size = f"{work.file.stat().st_size / 1e6:.1f} MB"
        print_row(work.file.name, size, *figures, antlr.time(work))


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    root, wanted = Path(sys.argv[2]), re.compile(sys.argv[3] if len(sys.argv) > 3 else "")
    with tempfile.TemporaryDirectory() as scratch:
        antlr = Antlr(scratch)
        print_examples([work for work in large_examples(root) if wanted.search(str(work.file))], antlr)
        print_growth([work for work in growing_texts(root, scratch) if wanted.search(str(work.file))], antlr)
        antlr.process.communicate()


if __name__ == "__main__":
    main()
