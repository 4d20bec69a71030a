"""Records a team's verdicts on findings, and removes them again."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from smellgauge.analysis.dismissals import iter_conditions
from smellgauge.analysis.pipeline import CheckedFile
from smellgauge.baseline.sketches import compute_sketch
from smellgauge.core.errors import SmellgaugeError
from smellgauge.core.facts import Entity, FileFacts, Metrics
from smellgauge.core.findings import Finding
from smellgauge.inference.detectors.detector import get_entity_code
from smellgauge.inference.detectors.verdicts import VERDICTS, TeamVerdict, merge_verdicts
from smellgauge.system.atomic import lock_file
from smellgauge.workspace.paths import make_encodable
from smellgauge.workspace.project import Project
from smellgauge.workspace.root import get_verdicts_path


def create_verdict(
    project: Project, path: str, facts: FileFacts, entity: Entity, lines: Sequence[str], rule: str
) -> TeamVerdict:
    """Return the label, for the ensemble detector, that `entity` has the smell."""
    detector = project.load_detector("ensemble", facts.language)
    if detector is None or rule not in detector.rules:
        raise SmellgaugeError(f"{path}: no detector covers {rule} in {facts.language}")
    features = detector.compute_features(rule, entity, get_entity_code(entity, lines))
    name = entity.qualified_name
    return TeamVerdict(path, name, rule, True, facts.language, entity.fingerprint, features)


def create_finding_verdict(
    checked: CheckedFile, entity: Entity, finding: Finding, *, is_smell: bool
) -> TeamVerdict:
    path, facts, lines = make_encodable(checked.file.relative_path), checked.facts, checked.lines
    features: Metrics = {}
    with suppress(SmellgaugeError):  # no detector covers the rule, or it cannot parse the code
        features = create_verdict(
            checked.project, path, facts, entity, lines, finding.rule
        ).features
    return TeamVerdict(
        path,
        entity.qualified_name,
        finding.rule,
        is_smell,
        facts.language,
        entity.fingerprint,
        features,
        metrics={condition.metric: condition.value for condition in iter_conditions(finding)},
        merged_rules=tuple(other.rule for other in finding.merged),
        sketch=compute_sketch(entity, lines),
    )


def remove_verdicts(project: Project, verdicts: Collection[TeamVerdict]) -> None:
    path = get_verdicts_path(project.root)
    with lock_file(path):
        VERDICTS.write_entries(path, [v for v in VERDICTS.read_entries(path) if v not in verdicts])


def add_verdicts(project: Project, verdicts: Iterable[TeamVerdict]) -> Path:
    path, new = get_verdicts_path(project.root), list(verdicts)
    with lock_file(path):
        VERDICTS.write_entries(path, merge_verdicts(VERDICTS.read_entries(path), new))
    return path
