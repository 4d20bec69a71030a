"""Usage: extract_packages.py DIRECTORY... Cures the findings in scratch copies of real packages.

It edits the files. Run each package's own test suite before and after.
"""

import os
import sys
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from smellgauge.metrics.measure import measure_source
from support import get_findings, run_cli

_RULES = {"long-method", "complex-method", "cognitive-complexity", "deep-nesting", "brain-method"}
_ROUND_COUNT = 3


def list_findings() -> list[tuple[str, str, str]]:
    return [(f["path"], f["entity"], f["rule"]) for f in get_findings("--no-baseline")]


def list_functions(findings: list[tuple[str, str, str]]) -> list[tuple[str, str]]:
    return sorted({(path, name) for path, name, rule in findings if rule in _RULES})


def extract_once(path: str, name: str) -> int:
    entities = measure_source(Path(path).read_text(encoding="utf-8"), "python").entities
    matches = (entity for entity in entities if entity.qualified_name == name)
    line = max(matches, key=lambda entity: entity.end_line - entity.line).line
    result = run_cli("extract", f"{path}:{line}")
    print((result.out or f"{path}:{line}: {result.err}").strip(), file=sys.stderr)
    return result.code


def cure_package() -> Counter[str]:
    before = after = list_findings()
    run_cli("baseline")
    codes: Counter[int] = Counter()
    for _ in range(_ROUND_COUNT):
        codes.update(extract_once(*key) for key in list_functions(after) if key[0].endswith(".py"))
        after = list_findings()
    targets = [finding for finding in before if finding[2] in _RULES]
    remaining = list_functions(after)
    flagged_before = {finding[:2] for finding in before}
    return Counter(
        findings=len(targets),
        cleared=sum(finding not in after for finding in targets),
        on_clean_functions=sum(finding[:2] not in remaining for finding in targets),
        added=sum(finding[:2] not in flagged_before for finding in after),
        other_rule=sum(f not in before and f[:2] in flagged_before for f in after),
        edits=codes[0],
        refusals=codes[1],
        errors=codes[2],
        gate_exit_code=run_cli("check").code,
    )


if __name__ == "__main__":
    for directory in [Path(argument).resolve() for argument in sys.argv[1:]]:
        os.chdir(directory)
        print(directory.name, dict(cure_package()), flush=True)
