"""Replays the latest mainline commits of repositories through `check --diff`.

    python tests/benchmarks/gate_replay.py REPO... [--commits N]

Prints each blocked commit with its findings, and then how many seeded regressions were blocked.
Each repository is cloned first, so the original is not modified.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from math import ceil
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).parents[1]))

from support import SMELLGAUGE
from support.history import run_git

GROWTH = 0.3
SEEDS_PER_KIND = 3
GROWING_RULES = {"long-method", "complex-method", "cognitive-complexity", "brain-method"}
# By file extension: a function around a body, and a branch around a body.
TEMPLATES = {
    ".py": ("def seeded(a):\n{}", "if a > {}:\n{}"),
    ".go": ("func seeded(a int) {{\n{}}}\n", "if a > {} {{\n{}}}\n"),
    ".java": ("class Seeded {{ void seeded(int a) {{\n{}}} }}\n", "if (a > {}) {{\n{}}}\n"),
    ".c": ("void seeded(int a) {{\n{}}}\n", "if (a > {}) {{\n{}}}\n"),
    ".js": ("function seeded(a) {{\n{}}}\n", "if (a > {}) {{\n{}}}\n"),
    ".ts": ("function seeded(a) {{\n{}}}\n", "if (a > {}) {{\n{}}}\n"),
}

type JsonObject = dict[str, Any]


def run_smellgauge(root: Path, *arguments: str) -> tuple[int, JsonObject]:
    command = [SMELLGAUGE, *arguments, "--format", "json", "--jobs", "1"]
    result = subprocess.run(command, cwd=root, capture_output=True, check=False)
    return result.returncode, json.loads(result.stdout or "{}")


def replay_commits(root: Path, commit_count: int) -> int:
    """Return the number of blocked commits."""
    commits = run_git(root, "rev-list", "--first-parent", f"-{commit_count}", "HEAD").split()
    blocked_count = 0
    for commit in reversed(commits):
        run_git(root, "checkout", "-q", "-f", commit)
        code, report = run_smellgauge(root, "check", "--diff", "HEAD~1")
        if code:
            blocked_count += 1
            print(f"{root.name} exit {code}: {run_git(root, 'log', '-1', '--format=%h %s')}")
            for finding in report.get("findings", ()):
                print("    {path}:{line} {rule} {message}".format(**finding))
            for skipped in report.get("skipped", ()):
                print(f"    {skipped['path']}: {skipped['reason']}")
    return blocked_count


def indent_text(text: str, prefix: str = "    ") -> str:
    return "".join(prefix + line for line in text.splitlines(keepends=True))


def make_branches(suffix: str, count: int, depth: int) -> str:
    """Return `count` nests of `depth` branches each."""
    nests = []
    for number in range(count):
        code = f"step{number}(a);\n"
        for level in range(depth):
            code = TEMPLATES[suffix][1].format(number + level, indent_text(code))
        nests.append(code)
    return "".join(nests)


def append_to_function(path: Path, function: JsonObject, code: str) -> str:
    lines, end = path.read_text().splitlines(keepends=True), function["end_line"]
    if path.suffix != ".py":
        return "".join([*lines[: end - 1], code, *lines[end - 1 :]])
    header = lines[function["line"] - 1]
    indentation = header[: len(header) - len(header.lstrip())] + "    "
    return "".join([*lines[:end], indent_text(code, indentation), *lines[end:]])


def iter_regressions(root: Path) -> Iterator[tuple[str, Path, str]]:
    """Yield the kind of each regression, a file, and that file's new text."""
    report, generator = run_smellgauge(root, "check")[1], random.Random(0)
    excluded = {entry["path"] for entry in report["left_out"] + report["partial"]}
    rules = {(finding["path"], finding["line"]): finding["rule"] for finding in report["findings"]}
    functions = [
        entity
        for entity in run_smellgauge(root, "metrics")[1]["entities"]
        if entity["kind"] == "function" and entity["end_line"] > entity["line"] + 3
        if entity["path"] not in excluded and Path(entity["path"]).suffix in TEMPLATES
    ]
    generator.shuffle(functions)
    smelly = [f for f in functions if rules.get((f["path"], f["line"])) in GROWING_RULES]
    clean = [f for f in functions if (f["path"], f["line"]) not in rules]
    for function in smelly[:SEEDS_PER_KIND]:
        path, metrics = root / function["path"], function["metrics"]
        size = max(metrics["statements"] / 2, metrics["cyclomatic"], metrics["cognitive"])
        code = make_branches(path.suffix, ceil(GROWTH * size), 1)
        yield "grown by 30%", path, append_to_function(path, function, code)
    for function in clean[:SEEDS_PER_KIND]:
        path = root / function["path"]
        code = make_branches(path.suffix, 6, 4)
        yield "made tangled", path, append_to_function(path, function, code)
        added = TEMPLATES[path.suffix][0].format(indent_text(code))
        yield "new function", path, f"{path.read_text()}\n{added}"


def seed_regressions(root: Path) -> tuple[int, int]:
    """Return the number of blocked regressions, and the number seeded."""
    results = []
    for kind, path, text in iter_regressions(root):
        original = path.read_bytes()
        path.write_text(text)
        code, report = run_smellgauge(root, "check", "--diff", "HEAD")
        path.write_bytes(original)
        if any(root / entry["path"] == path for entry in report.get("partial", ())):
            print(f"{root.name}: invalid seed, with a syntax error: {kind} in {path.name}")
            continue
        results.append(code == 1)
        if not results[-1]:
            print(f"{root.name}: not blocked: {kind} in {path.relative_to(root)}")
    return sum(results), len(results)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+", type=Path)
    parser.add_argument("--commits", type=int, default=50)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        os.environ["SMELLGAUGE_CACHE_DIR"] = f"{temporary}/cache"
        for repository in map(Path.resolve, arguments.repositories):
            clone = Path(temporary, repository.name)
            run_git(repository, "clone", "-q", "--shared", repository, clone)
            blocked = replay_commits(clone, arguments.commits)
            seeded = "{} of {}".format(*seed_regressions(clone))
            summary = f"{blocked} of {arguments.commits} commits and {seeded} seeded regressions"
            print(f"{clone.name}: blocked {summary}", flush=True)
