"""Times every command beside its peers, on real code, and prints the tables of docs/benchmarks.md.

    python tests/benchmarks/speed.py DIRECTORY... [--only PART] [--history REPO] [--runs N]

The production code in the directories is copied into one project of about 200,000 lines for each
language. Peers that are not on the PATH (lizard, bca, ruff, radon, pylint) are left out.
"""

import argparse
import asyncio
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path
from typing import NamedTuple

sys.path.insert(0, str(Path(__file__).parents[1]))

from editor_speed import benchmark_requests, benchmark_saves

from smellgauge.languages import LIZARD_LANGUAGES, detect_language
from smellgauge.metrics.generated import is_minified
from smellgauge.workspace.file_classifier import classify_path
from support.history import commit_all

LINES = 200_000
COLD = "smellgauge check --no-cache --jobs 1"
BCA = "bca check -j1 --threshold cyclomatic=10 ."
PYTHON_PEERS = (
    "ruff check --isolated --no-cache --preview --select C901,PLR09",
    "ruff check --isolated --preview --select C901,PLR09",
    "radon cc .",
    "pylint --disable=all --enable=design --recursive=y .",
)
FUNCTIONS = {
    ".py": "def e{}():\n{}",
    ".go": "func e{}() {{\n{}}}",
    **dict.fromkeys((".js", ".ts"), "function e{}() {{\n{}}}"),
    **dict.fromkeys((".java", ".cs"), "class E{} {{ void e() {{\n{}}} }}"),
}
Row = tuple[object, ...]


class Cost(NamedTuple):
    cpu: float
    wall: float
    megabytes: int  # of the largest process

    def __str__(self) -> str:
        return f"{self.cpu:.2f} | {self.wall:.2f} | {self.megabytes}"


def measure_cost(
    command: str, directory: Path, runs: int, before: Callable[[], object] = tuple
) -> Cost:
    """Of the run that took least CPU time, child processes included."""
    costs = []
    for _ in range(runs):
        before()
        start, quiet = time.perf_counter(), subprocess.DEVNULL
        process = subprocess.Popen(command.split(), cwd=directory, stdout=quiet, stderr=quiet)
        _, status, usage = os.wait4(process.pid, 0)
        if command.startswith(("smellgauge", sys.executable)) and os.WEXITSTATUS(status) > 1:
            sys.exit(f"`{command}` failed in {directory}")
        cpu = usage.ru_utime + usage.ru_stime
        costs.append(Cost(cpu, time.perf_counter() - start, usage.ru_maxrss // 1024))
    return min(costs)


def copy_sources(directories: list[Path], target: Path) -> dict[str, int]:
    """Returns the lines copied for each language."""
    lines: dict[str, int] = defaultdict(int)
    for directory in directories:
        for path in sorted(path for path in directory.rglob("*.*") if path.is_file()):
            relative, dialect = path.relative_to(directory.parent), detect_language(path.name)
            if dialect in (None, "c-header", "tsx", *LIZARD_LANGUAGES) or classify_path(
                relative.as_posix()
            ):
                continue
            content = path.read_bytes()
            if lines[dialect] < LINES and not is_minified(content, dialect):
                lines[dialect] += content.count(b"\n")
                (target / dialect / relative).parent.mkdir(parents=True, exist_ok=True)
                (target / dialect / relative).write_bytes(content)
    for language in lines:
        commit_all(target / language)
    return lines


def copy_project(project: Path, times: int) -> Path:
    """Each copy differs, or it would be measured only once."""
    target = project.with_name(f"{project.name}-times-{times}")
    for number in range(0 if target.exists() else times):
        shutil.copytree(project, target / f"copy{number}", ignore=shutil.ignore_patterns(".*"))
        for path in (target / f"copy{number}").rglob("*.*"):
            if path.is_file():
                path.write_bytes(path.read_bytes() + b"\n" * (number + 1))
    (target / ".git").mkdir(exist_ok=True)
    return target


def sort_by_size(project: Path) -> list[Path]:
    sources = (
        path for path in project.rglob("*.*") if detect_language(path.name) and path.is_file()
    )
    return sorted(sources, key=lambda path: path.stat().st_size)


def create_editor(project: Path, lines: int) -> Callable[[], None]:
    """Adds a function, longer each time, to the file at the ninth decile of size."""
    files, numbers = sort_by_size(project), count(lines)
    path = files[len(files) * 9 // 10]

    def append_function() -> None:
        number = next(numbers)
        added = FUNCTIONS.get(path.suffix, "void e{}() {{\n{}}}").format(number, " f();\n" * number)
        path.write_bytes(path.read_bytes() + f"\n{added}\n".encode())

    return append_function


def benchmark_languages(staged: Path, lines: dict[str, int], runs: int) -> Iterator[Row]:
    warm = "unchanged", "edited", "edited, with a new finding"
    yield "language", "lines", "one file", "cold", "MB", "`lizard -w`", *warm, "bca"
    for position, (language, total) in enumerate(lines.items()):
        project, long = staged / language, 120 + position * runs  # no limit is remembered for it
        one = sort_by_size(project)[-20:][0].relative_to(project)
        single, cold = (
            measure_cost(f"{COLD} {one}", project, runs),
            measure_cost(COLD, project, runs),
        )
        lizard, bca = (
            measure_cost(peer, project, runs).cpu if shutil.which(peer.split()[0]) else 0
            for peer in ("lizard -w", BCA)
        )
        cached = [measure_cost("smellgauge check", project, runs + 1).cpu]
        cached += [
            measure_cost("smellgauge check", project, runs, create_editor(project, n)).cpu
            for n in (1, long)
        ]
        yield (
            *(language, f"{total:,}", f"{single.cpu:.2f}", format_ratio(cold.cpu, lizard)),
            *(cold.megabytes, f"{lizard:.2f}", *(format_ratio(seconds, bca) for seconds in cached)),
            f"{bca:.2f}",
        )


def format_ratio(seconds: float, peer_seconds: float) -> str:
    return f"{seconds:.2f} ({peer_seconds / seconds:.2f}x)"


def benchmark_commands(staged: Path, _: object, runs: int) -> Iterator[Row]:
    yield "command, in the Python project", "CPU s", "wall s", "MB"
    variations = (
        *(f"--thresholds {source}" for source in ("learned", "calibrated", "fixed")),
        *(f"--format {name}" for name in ("json", "sarif", "github", "gitlab")),
        *("--select all", "--detector ensemble", "--diff HEAD"),
    )
    cached = (
        "check --diff HEAD",
        "metrics --format json",
        "metrics --format csv",
        "report",
        "explain long-method",
        "baseline",
    )
    for command in (
        *(f"{COLD} {options}" for options in variations),
        "smellgauge check --no-cache --jobs 2",
        *(f"smellgauge {options}" for options in cached),
        COLD,  # now against that baseline
        *(peer for peer in PYTHON_PEERS if shutil.which(peer.split()[0])),
    ):
        yield (
            f"`{command}`",
            measure_cost(command, staged / "python", 1 if "pylint" in command else runs),
        )
    shutil.rmtree(staged / "python/.smellgauge")


def benchmark_scale(staged: Path, lines: dict[str, int], _: int) -> Iterator[Row]:
    yield "ten times the project, cold", "CPU s", "wall s", "MB", "against one"
    for language in lines:
        one, ten = (
            measure_cost(COLD, path, 1)
            for path in (staged / language, copy_project(staged / language, 10))
        )
        yield language, ten, f"{ten.cpu / one.cpu:.1f}x"


def benchmark_detectors(staged: Path, lines: dict[str, int], runs: int) -> Iterator[Row]:
    yield "detector, cold", "CPU s", "wall s", "MB", "against a plain check"
    for language in sorted({"python", "java", "csharp"}.intersection(lines)):
        plain, ensemble = (
            measure_cost(COLD + options, staged / language, runs)
            for options in ("", " --detector ensemble")
        )
        yield f"ensemble, {language}", ensemble, f"{ensemble.cpu / plain.cpu:.2f}x"


def benchmark_embedding(staged: Path, *_: object) -> Iterator[Row]:
    """Downloads the encoder, so it runs only when it is asked for."""
    measure_cost(f"{sys.executable} -m model_export detectors prepare", staged, 1)
    yield "embedding detector, java", "CPU s", "wall s", "MB"
    project, command = staged / "java", "smellgauge check --detector embedding"
    yield "first run", measure_cost(command, project, 1)
    yield (
        "edited, with a new finding",
        measure_cost(command, project, 1, create_editor(project, 150)),
    )


def benchmark_editor(staged: Path, lines: dict[str, int], _: int) -> Iterator[Row]:
    python = staged / "python"
    yield from asyncio.run(benchmark_requests(copy_project(python, 5), sort_by_size(python)))
    for language in lines:
        yield asyncio.run(benchmark_saves(staged / language, sort_by_size(staged / language)))


def benchmark_training(repository: Path, scratch: Path) -> Iterator[Row]:
    yield f"`python -m model_export`, on {repository.name}", "CPU s", "wall s", "MB"
    steps = {"first refresh": "refresh", "next refresh": "refresh"}
    steps |= {name: name for name in ("mine", "calibrate", "evaluate", "train")}
    (scratch / ".smellgauge").mkdir()
    for name, step in steps.items():
        yield (
            name,
            measure_cost(f"{sys.executable} -m model_export {step} {repository}", scratch, 1),
        )


def print_table(rows: Iterator[Row]) -> None:
    for number, row in enumerate(rows):
        print("|", " | ".join(map(str, row)), "|", flush=True)
        print("|---" * len(row) + "|") if number == 0 else None
    print()


DEFAULT_PARTS = (
    benchmark_languages,
    benchmark_commands,
    benchmark_detectors,
    benchmark_scale,
    benchmark_editor,
)
PARTS = {
    part.__name__.removeprefix("benchmark_"): part for part in (*DEFAULT_PARTS, benchmark_embedding)
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directories", nargs="*", type=Path)
    parser.add_argument("--only", action="append", choices=PARTS)
    parser.add_argument("--history", type=Path, help="a repository to time model_export on")
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        os.environ["SMELLGAUGE_CACHE_DIR"] = f"{temporary}/cache"
        staged_lines = copy_sources(
            [path.resolve() for path in arguments.directories], Path(temporary)
        )
        parts = [PARTS[name] for name in arguments.only] if arguments.only else DEFAULT_PARTS
        for part in parts if staged_lines else ():
            print_table(part(Path(temporary), staged_lines, arguments.runs))
        if arguments.history:
            print_table(benchmark_training(arguments.history.resolve(), Path(temporary)))
