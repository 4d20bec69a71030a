"""The few ways in which tests drive the product."""

import contextlib
import io
import json
import sysconfig
from pathlib import Path
from textwrap import dedent
from typing import Any, NamedTuple

from smellgauge.cli.main import run_program
from smellgauge.core.facts import Entity
from smellgauge.index.project_index import ProjectIndex
from smellgauge.languages import detect_language
from smellgauge.metrics.measure import measure_source

CHECKOUT = Path(__file__).parents[2]
SMELLGAUGE = str(Path(sysconfig.get_path("scripts")) / "smellgauge")


class Result(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self) -> Any:
        return json.loads(self.out)


def run_cli(*arguments: object, program: Any = run_program) -> Result:
    out, err = io.TextIOWrapper(io.BytesIO(), encoding="utf-8"), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        try:
            code = program([str(argument) for argument in arguments])
        except SystemExit as stop:
            code = stop.code
    out.seek(0)
    return Result(code, out.read(), err.getvalue())


def get_findings(*arguments: object) -> list[dict[str, Any]]:
    result = run_cli("check", "--format", "json", *arguments)
    assert result.code in (0, 1), result.err
    return result.json["findings"]


def get_flagged(*arguments: object) -> list[tuple[str, str]]:
    return [(finding["entity"], finding["rule"]) for finding in get_findings(*arguments)]


def write_files(root: Path, files: dict[str, str | bytes]) -> None:
    for name, content in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else dedent(content).encode())


def measure_entities(source: str, language: str = "python") -> dict[str, Entity]:
    facts = measure_source(dedent(source), language)
    assert facts.unparsed_ranges == []
    return {entity.qualified_name: entity for entity in facts.entities}


def link_entities(files: dict[str, str]) -> dict[str, Entity]:
    """Every entity with its cross-file metrics, by `path:qualified_name`."""
    index = ProjectIndex()
    measured = {
        path: measure_source(dedent(text), detect_language(path)) for path, text in files.items()
    }
    for path, facts in measured.items():
        assert facts.unparsed_ranges == []
        index.update_file(path, facts)
    return {
        f"{path}:{entity.qualified_name}": index.link_entity(path, entity)
        for path, facts in measured.items()
        for entity in facts.entities
    }


def pick_metrics(entity: Entity, expected: dict[str, float]) -> dict[str, float | None]:
    return {name: entity.metrics.get(name) for name in expected}
