"""Draws code for a blind reading: random default findings, and the most tangled unreported code.

    python tests/benchmarks/sample_findings.py OUTPUT_DIRECTORY PROJECT... [--count N] [--seed N]

Each numbered file holds only code and the name of the smell, never a value or a limit.
`key.json` maps the numbers to the findings. Projects take turns, so none dominates the sample.
"""

import argparse
import json
import random
import subprocess
import sys
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).parents[1]))

from support import SMELLGAUGE

MISS_COUNT = 30
CROSS_FILE_RULES = "duplicate-code,cyclic-dependency"

type JsonObject = dict[str, Any]


def run_smellgauge(*arguments: str | Path) -> JsonObject:
    command = [SMELLGAUGE, *arguments, "--format", "json", "--jobs", "1"]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout)


def analyze_project(project: Path) -> tuple[list[JsonObject], list[JsonObject]]:
    """Return the findings and the unreported functions, and print the share reported in Python."""
    report = run_smellgauge("check", project, "--no-baseline", "--ignore", CROSS_FILE_RULES)
    excluded = {entry["path"] for entry in report["left_out"]}
    reported = {(finding["path"], finding["line"]) for finding in report["findings"]}
    entities = run_smellgauge("metrics", project)["entities"]
    functions = [e for e in entities if e["kind"] == "function" and e["path"] not in excluded]
    unreported = [f for f in functions if (f["path"], f["line"]) not in reported]
    total, clean = (
        sum(f["path"].endswith(".py") for f in group) for group in (functions, unreported)
    )
    print(f"{project.name}: {len(reported)} findings; {total - clean} of {total} Python functions")
    return report["findings"], unreported


def write_sample(directory: Path, number: int, item: JsonObject) -> None:
    lines = Path(item["path"]).read_text(errors="replace").split("\n")
    heading = f"{item.get('rule', 'unreported')}: {item.get('entity') or item['qualified_name']}"
    code = "\n".join(lines[item["line"] - 1 : item["end_line"]])
    (directory / f"{number:03}.txt").write_text(f"=== {number} {heading}\n{code}\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output_directory", type=Path)
    parser.add_argument("projects", nargs="+", type=Path)
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    findings, unreported = zip(*map(analyze_project, arguments.projects), strict=True)
    generator = random.Random(arguments.seed)
    shuffled = [generator.sample(group, len(group)) for group in findings]
    sample = list(islice(filter(None, chain(*zip_longest(*shuffled))), arguments.count))
    by_tangle = sorted(chain(*unreported), key=lambda f: -f["metrics"].get("cognitive", 0))
    sample += by_tangle[:MISS_COUNT]
    arguments.output_directory.mkdir(parents=True, exist_ok=True)
    for number, item in enumerate(sample, 1):
        write_sample(arguments.output_directory, number, item)
    (arguments.output_directory / "key.json").write_text(json.dumps(dict(enumerate(sample, 1))))
