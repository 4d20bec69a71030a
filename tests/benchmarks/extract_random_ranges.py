"""Usage: extract_random_ranges.py DIRECTORY... Extracts one random range from every function.

It edits the files, so use a scratch copy, and run its test suite afterwards. Prints the share of
ranges that were refused, by reason.
"""

import ast
import re
import sys
from collections import Counter
from pathlib import Path
from random import Random

from smellgauge.core.errors import RefusalError
from smellgauge.refactoring.drafts import Naming, select_lines
from smellgauge.refactoring.python.module import FUNCTIONS, iter_definitions
from smellgauge.refactoring.python.rewriter import PythonExtractor
from smellgauge.refactoring.statements import Shape


def extract_random_range(text: str, line: int, name: str, random: Random) -> str:
    extractor = PythonExtractor(text, line, Naming(name))
    ranges = [
        (first.span.line, last.span.end_line)
        for block in extractor.function.blocks
        for index, first in enumerate(block)
        for last in block[index:]
        if first.span.starts_line and last.span.ends_line and first.shape is not Shape.DOCSTRING
    ]
    if not ranges:
        return text
    region = select_lines(extractor, *random.choice(ranges))
    return next(extractor.iter_drafts(region)).create_rewrite().text


def list_functions(text: str) -> list[ast.stmt]:
    """Return the original functions, in source order."""
    functions = (d for d in iter_definitions(ast.parse(text)) if isinstance(d, FUNCTIONS))
    return [function for function in functions if not function.name.startswith("_extracted_")]


def edit_file(path: Path, random: Random, outcomes: Counter[str]) -> None:
    text = path.read_text(encoding="utf-8")
    sizes = [sum(isinstance(n, ast.stmt) for n in ast.walk(f)) for f in list_functions(text)]
    for index in (index for index in reversed(range(len(sizes))) if sizes[index] > 3):
        try:
            name = f"_extracted_{outcomes.total()}"
            text = extract_random_range(text, list_functions(text)[index].lineno, name, random)
            outcomes["extracted"] += 1
        except RefusalError as error:
            outcomes[re.sub(r"`\w+`|\d+", "_", str(error))] += 1
    path.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    outcomes: Counter[str] = Counter()
    for directory in sys.argv[1:]:
        for path in sorted(Path(directory).rglob("*.py")):
            edit_file(path, Random(path.name), outcomes)
    for outcome, total in outcomes.most_common():
        print(f"{total:6,} {total / outcomes.total():6.1%} {outcome}")
