"""Reformats copies of source directories, and counts the findings and metrics that change.

Usage: reformatting.py DIRECTORY...   `ruff`, `prettier` and `clang-format` must be on PATH.
"""

import json
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

from smellgauge.core.catalog import METRICS

RUFF = "ruff format --isolated --quiet --config format.skip-magic-trailing-comma=true"
PRETTIER = "prettier --no-config --write --log-level silent --object-wrap collapse"
CLANG_FORMAT = "clang-format -i"
BRACES = "BreakBeforeBraces:Allman,InsertBraces:true"
CLANG_SUFFIXES = (".c", ".h", ".cc", ".cpp", ".java", ".cs")
# For each group of suffixes, the command of each style. The first style is the reference.
STYLES = {
    (".py",): {f"{n} columns": f"{RUFF} --line-length {n}" for n in (200, 60)},
    (".js", ".jsx", ".ts", ".tsx"): {
        f"{n} columns": f"{PRETTIER} --print-width {n}" for n in (200, 60)
    },
    CLANG_SUFFIXES: {
        "200 columns": f"{CLANG_FORMAT} --style={{ColumnLimit:200}}",
        "60 columns": f"{CLANG_FORMAT} --style={{ColumnLimit:60}}",
        "brace style": f"{CLANG_FORMAT} --style={{ColumnLimit:200,{BRACES}}}",
    },
}

type Findings = Counter[tuple[str, str, str]]
type Entities = dict[tuple[str, str, int], dict[str, Any]]


def run_smellgauge(command: str, directory: Path) -> Any:
    options = "--format", "json", "--jobs", "1", "--no-cache"
    arguments = sys.executable, "-m", "smellgauge", command, *options
    return json.loads(
        subprocess.run(arguments, cwd=directory, capture_output=True, check=False).stdout
    )


def measure_reformatted(root: Path, files: list[Path], command: str) -> tuple[Findings, Entities]:
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name)
        for file in files:
            (directory / file).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(root / file, directory / file)
        # clang-format's YAML needs a space after each colon.
        arguments = [argument.replace(":", ": ") for argument in command.split()]
        subprocess.run([*arguments, *files], cwd=directory, check=False)
        findings = run_smellgauge("check", directory)["findings"]
        measured = run_smellgauge("metrics", directory)["entities"]
    entities: Entities = {}
    occurrences: Counter[tuple[str, str]] = Counter()
    for entity in measured:
        occurrences[key := (entity["path"], entity["qualified_name"])] += 1
        entities[*key, occurrences[key]] = entity
    return Counter((f["path"], f["entity"], f["rule"]) for f in findings), entities


def count_changed_metrics(before: Entities, after: Entities) -> Counter[str]:
    """Count, for each metric that should not depend on layout, the entities where it differs."""
    return Counter(
        name
        for key, entity in before.items()
        for name, value in entity["metrics"].items()
        if key in after
        and after[key]["metrics"].get(name) != value
        and not METRICS[entity["kind"]][name].depends_on_layout
    )


def count_function_lines(entities: Entities) -> int:
    return sum(e["metrics"]["code_lines"] for e in entities.values() if e["kind"] == "function")


def report_directory(root: Path) -> None:
    for suffixes, styles in STYLES.items():
        files = [
            p.relative_to(root) for p in root.rglob("*") if p.suffix in suffixes and p.is_file()
        ]
        if not files:
            continue
        results = {style: measure_reformatted(root, files, c) for style, c in styles.items()}
        reference, entities = results.pop("200 columns")
        for style, (findings, other_entities) in results.items():
            changed = (findings - reference) + (reference - findings)
            metrics = dict(count_changed_metrics(entities, other_entities))
            lines = [count_function_lines(version) for version in (entities, other_entities)]
            print(
                f"{root} {suffixes[0]}, 200 columns against {style}: "
                f"{changed.total()} of {reference.total()} findings change {list(changed)}; "
                f"function lines {lines[0]} to {lines[1]}; of {len(entities)} entities {metrics}"
            )


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        report_directory(Path(argument))
