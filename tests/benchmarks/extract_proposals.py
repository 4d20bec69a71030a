"""Usage: extract_proposals.py [--sample COUNT] [--seed SEED] DIRECTORY...

Computes the proposal for each function with a size, complexity or nesting finding, and edits
nothing. Prints the CPU times, and with --sample the diffs of random proposals.
"""

import difflib
import gc
import random
import statistics
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from time import process_time
from typing import NamedTuple

from smellgauge.analysis.analyzer import Analyzer
from smellgauge.analysis.extraction import Extraction, ExtractionPlanner
from smellgauge.analysis.measurer import Measurer
from smellgauge.config.settings import Options
from smellgauge.core.errors import RefusalError
from smellgauge.system.disk_cache import DiskCache

_RULES = {"long-method", "complex-method", "cognitive-complexity", "deep-nesting", "brain-method"}


class Trial(NamedTuple):
    label: str
    text: str
    line_count: int  # of the function
    milliseconds: float
    outcome: Extraction | str  # or the reason of a refusal


def iter_trials(analyzer: Analyzer, directory: Path) -> Iterator[Trial]:
    for checked in analyzer.analyze_selection(analyzer.select_paths([directory])).files:
        for entity, findings in checked.reported:
            if _RULES.isdisjoint(finding.rule for finding in findings):
                continue
            text, start = "\n".join(checked.lines), process_time()
            try:
                planner = ExtractionPlanner(text, checked.file.language, checked)
                outcome = planner.propose_extraction(entity.line)
            except RefusalError as error:
                outcome = str(error).replace(f"`{entity.name}`", "_")
            label = f"{directory.name}/{checked.file.relative_path}:{entity.line} {entity.name}"
            milliseconds = 1000 * (process_time() - start)
            yield Trial(label, text, entity.end_line - entity.line + 1, milliseconds, outcome)


def print_summary(trials: list[Trial]) -> None:
    outcomes = (t.outcome for t in trials)
    names = (o if isinstance(o, str) else ("step", "cure")[o.proposal.is_cure] for o in outcomes)
    print(len(trials), "functions:", dict(Counter(names).most_common()))
    for first, last in ((0, 99), (100, 199), (200, 400)):
        if times := [t.milliseconds for t in trials if first <= t.line_count <= last]:
            summary = f"median {statistics.median(times):.0f} ms, maximum {max(times):.0f} ms"
            print(f"{len(times)} functions of {first}-{last} lines: {summary}")


def run_benchmark() -> None:
    parser = ArgumentParser()
    parser.add_argument("directories", nargs="+", type=Path)
    parser.add_argument("--sample", type=int, default=0)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    with DiskCache() as cache:
        analyzer = Analyzer(Options(), Measurer(1, cache))
        trials = [
            t for path in arguments.directories for t in iter_trials(analyzer, path.resolve())
        ]
    edits = [t for t in trials if not isinstance(t.outcome, str) and t.outcome.rewrite]
    for trial in random.Random(arguments.seed).sample(edits, arguments.sample):
        versions = trial.text.split("\n"), trial.outcome.rewrite.text.split("\n")
        print(*difflib.unified_diff(*versions, trial.label, lineterm=""), sep="\n")
    print_summary(trials)


if __name__ == "__main__":
    gc.disable()  # as in the command
    run_benchmark()
