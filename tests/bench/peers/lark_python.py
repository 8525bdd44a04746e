"""Prints the seconds that Lark takes for GRAMMAR alone, or with its Earley parser for GRAMMAR and INPUT."""

import sys
import time
from pathlib import Path

from lark import Lark
from lark.indenter import PythonIndenter

began = time.perf_counter()
parser = Lark(Path(sys.argv[1]).read_text(), lexer="basic", postlex=PythonIndenter(), start="file_input")
if len(sys.argv) > 2:
    parser.parse(Path(sys.argv[2]).read_text())
print(time.perf_counter() - began)
