"""Runs other tools over a snapshot, to see which functions they would have warned of."""

import json
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

import lizard

from model_export.mining.snapshots import Sample
from smellgauge.system.files import decode_text, normalize_text

# A path, a line, and the function's largest value as a multiple of the tool's warning level.
Location = tuple[str, int, float]
_LIZARD_CYCLOMATIC, _LIZARD_LENGTH, _LIZARD_PARAMETERS = 16, 1001, 101  # as `lizard -w` has them
_MIN_LIZARD_SCORE = 0.2  # lower scores never rank among the warnings, at any volume in use
_RUFF = "check --isolated --no-cache --exit-zero --preview --select C901,PLR09 --output-format json"


def _run_lizard(contents: Mapping[str, bytes]) -> Iterator[Location]:
    for path, content in contents.items():
        analysis = lizard.analyze_file.analyze_source_code(
            path, normalize_text(decode_text(content))
        )
        for function in analysis.function_list:
            score = max(
                function.cyclomatic_complexity / _LIZARD_CYCLOMATIC,
                function.length / _LIZARD_LENGTH,
                function.parameter_count / _LIZARD_PARAMETERS,
            )
            if score >= _MIN_LIZARD_SCORE:
                yield path, function.start_line, score


def _run_ruff(contents: Mapping[str, bytes]) -> Iterator[Location]:
    paths = [path for path in contents if path.endswith(".py")]
    with tempfile.TemporaryDirectory() as directory:
        for index, path in enumerate(paths):
            Path(directory, f"{index}.py").write_bytes(contents[path])
        command = [sys.executable, "-P", "-m", "ruff", *_RUFF.split(), directory]
        report = subprocess.run(command, capture_output=True, check=True).stdout
    for diagnostic in json.loads(report):
        code = diagnostic["code"] or ""
        if code.startswith(("C9", "PLR")) and code != "PLR0904":  # PLR0904 is about classes
            yield paths[int(Path(diagnostic["filename"]).stem)], diagnostic["location"]["row"], 1


PEERS: dict[str, Callable[[Mapping[str, bytes]], Iterator[Location]]] = {
    "lizard": _run_lizard,
    "ruff": _run_ruff,
}


def match_warnings(samples: list[Sample], locations: list[Location]) -> list[float]:
    """Return each sample's highest score among the `locations` whose innermost function it is."""
    functions: dict[str, list[Sample]] = defaultdict(list)
    for sample in samples:
        if sample.entity.kind == "function":
            functions[sample.path].append(sample)
    scores: dict[int, float] = {}
    for path, line, score in locations:
        spans = (
            (function, function.entity.header_lines[0], function.entity.end_line)
            for function in functions[path]
        )
        if enclosing := [
            (last - first, id(function)) for function, first, last in spans if first <= line <= last
        ]:
            innermost = min(enclosing)[1]
            scores[innermost] = max(score, scores.get(innermost, 0))
    return [round(scores.get(id(sample), 0), 4) for sample in samples]
