"""Scores the fix finder on labelled commits, beside a keyword baseline.

    python tests/benchmarks/fix_finder.py DATA [--development] [--known REPO...]

DATA holds commit-labels/ and known-fixes/. The finder was written against the even rows
(--development); the odd rows are for scoring alone.
"""

import argparse
import csv
import re
from pathlib import Path

from sklearn.metrics import precision_recall_fscore_support

from model_export.mining.git import Repository
from model_export.mining.messages import describes_fix

KEYWORDS = re.compile(
    r"\b(fix(e[sd]|ing)?|bugs?|bugfix(es)?|hotfix|crash(es)?|regression|defect)\b", re.IGNORECASE
)
FINDERS = {
    "finder": describes_fix,
    "keywords, subject": lambda message: bool(KEYWORDS.search(message.partition("\n")[0])),
    "keywords, whole": lambda message: bool(KEYWORDS.search(message)),
}


def read_rows(path: Path) -> list[dict[str, str]]:
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def score_labels(data: Path, first_row: int) -> None:
    for path in sorted(data.glob("commit-labels/*.csv")):
        rows = read_rows(path)[first_row::2]
        expected = [row["is_fix"] == "1" for row in rows]
        for name, finder in FINDERS.items():
            predicted = [finder(row["message"]) for row in rows]
            scores = precision_recall_fscore_support(expected, predicted, average="binary")[:3]
            print(path.stem, name, "precision {:.2f} recall {:.2f} F1 {:.3f}".format(*scores))


def score_known(data: Path, repositories: list[Path]) -> None:
    cells = {
        c for path in data.glob("known-fixes/*.csv") for r in read_rows(path) for c in r.items()
    }
    known = {value for column, value in cells if "fix" in column}
    for path in repositories:
        messages = [
            commit.message for commit in Repository(path).list_commits() if commit.id in known
        ]
        recalls = (f"{n} {sum(map(f, messages))}" for n, f in FINDERS.items())
        print(path.name, f"of {len(messages)} known fixes:", "; ".join(recalls))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--development", action="store_true")
    parser.add_argument("--known", type=Path, nargs="*", default=[])
    arguments = parser.parse_args()
    score_labels(arguments.data, 0 if arguments.development else 1)
    score_known(arguments.data, arguments.get_known_values)
