"""Prints the seconds that NLTK's left-corner chart parser takes to load GRAMMAR and chart each line of SENTENCES."""

import contextlib
import sys
import time
from pathlib import Path

from nltk import CFG
from nltk.parse.chart import LeftCornerChartParser

began = time.perf_counter()
parser = LeftCornerChartParser(CFG.fromstring(Path(sys.argv[1]).read_text("latin-1")))
for sentence in Path(sys.argv[2]).read_text("latin-1").splitlines():
    with contextlib.suppress(ValueError):  # A word that the grammar lacks.
        parser.chart_parse(sentence.split())
print(time.perf_counter() - began)
