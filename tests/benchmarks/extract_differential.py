"""Usage: extract_differential.py [CASES [FIRST_SEED]]. The long run of the differential test."""

import sys
from collections import Counter
from itertools import count
from pathlib import Path
from time import process_time

sys.path.insert(0, str(Path(__file__).parents[1]))

from support.differential import compare_extractions

_RANGES_PER_FUNCTION = 10


def run_benchmark(case_count: int = 100_000, first_seed: int = 0) -> int:
    sys.unraisablehook = lambda _: None  # abandoned generators may raise when they are collected
    outcomes: Counter[str] = Counter()
    differences, seeds = [], count(first_seed)
    while outcomes.total() < case_count:
        range_count = min(_RANGES_PER_FUNCTION, case_count - outcomes.total())
        differences += compare_extractions(next(seeds), range_count, outcomes)
    for difference in sorted(differences, key=lambda difference: len(difference.before))[:3]:
        print(*difference, sep="\n")
    for outcome, total in outcomes.most_common():
        print(f"{total:7,} {total / case_count:6.1%} {outcome}")
    print(f"{len(differences)} differences; {process_time():.0f} s of CPU")
    return int(bool(differences))


if __name__ == "__main__":
    sys.exit(run_benchmark(*map(int, sys.argv[1:])))
