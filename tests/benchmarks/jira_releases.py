"""The generator paper's experiment on the releases of Yatish and others (ICSE 2019).

    python tests/benchmarks/jira_releases.py DIRECTORY [TRAINER...]

Its rows are Java files measured by Understand; each stands in for a class.
"""

import csv
import gzip
import sys
from pathlib import Path

import numpy as np

from model_export.data.table import Table
from model_export.evaluation.paper_protocol import run_paper_protocol
from model_export.pipelines.build import TrainingConfig
from smellgauge.config.registry import load_shipped_rules


def read_releases(directory: Path) -> Table:
    rows = []
    for path in sorted(directory.glob("*.csv*")):
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt") as lines:
            rows += csv.DictReader(lines)

    def get_strings(name: str) -> np.ndarray:
        return np.array([row[name] for row in rows])

    def get_numbers(name: str) -> np.ndarray:
        return get_strings(name).astype(float)

    return Table(
        "class",
        {
            "project": get_strings("project"),
            "file": get_strings("File"),
            "entity": get_strings("File"),
            "month": get_numbers("version_order").astype(int),
            "months": np.ones(len(rows), dtype=int),
            "fixes": (get_strings("RealBug") == "TRUE").astype(int),
            "code_lines": get_numbers("CountLineCode"),
            "effective_statements": get_numbers("CountStmtExe"),
            "wmc": get_numbers("SumCyclomaticStrict"),
            "abstract_methods": np.zeros(len(rows)),
            "lcom": get_numbers("PercentLackOfCohesion") / 100,
            "fields": get_numbers("CountDeclInstanceVariable")
            + get_numbers("CountDeclClassVariable"),
            "methods": get_numbers("CountDeclMethod"),
            "public_methods": get_numbers("CountDeclMethodPublic"),
            "fan_in": get_numbers("CountInput_Max"),
            "fan_out": get_numbers("CountClassCoupled"),
            "dit": get_numbers("MaxInheritanceTree"),
        },
    )


if __name__ == "__main__":
    task = TrainingConfig(load_shipped_rules()).create_task(read_releases(Path(sys.argv[1])))
    print("smells:", ", ".join(rule.id for rule in task.rules))
    for source, scores in run_paper_protocol(task, sys.argv[2:] or ["paper", "distilled"]).items():
        print(
            source,
            *(f"{name} {score['mean']} (p {score['p_value']})" for name, score in scores.items()),
        )
