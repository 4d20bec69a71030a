"""Measures the CPU time to match N copies of one function, and again after one is edited.

python tests/benchmarks/copy_scale.py N...
"""

import sys
import time
from pathlib import Path

from smellgauge.index.copy_index import CopyIndex
from smellgauge.metrics.measure import measure_source

sys.path.insert(0, str(Path(__file__).parents[1]))
from support.copies import make_summary_function


def time_queries(index: CopyIndex, paths: list[str]) -> float:
    start = time.process_time()
    for path in paths:
        assert all(map(index.find_matches, index.get_functions(path)))
    return time.process_time() - start


def print_timings(copy_count: int) -> None:
    index, paths = CopyIndex(), [f"m{number}.py" for number in range(copy_count)]
    facts = measure_source(make_summary_function(), "python")
    for path in paths:
        index.update_file(path, facts)
    first = time_queries(index, paths)
    index.update_file(paths[0], measure_source(make_summary_function("edited"), "python"))
    print(f"{copy_count} copies: {first:.2f} s, after an edit {time_queries(index, paths):.2f} s")


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        print_timings(int(argument))
