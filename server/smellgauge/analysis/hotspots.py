"""Ranks the entities with findings by their fix risk and by how often their files change."""

from dataclasses import dataclass, replace
from math import log2

from smellgauge.analysis.change_history import ChangeHistories, read_change_histories
from smellgauge.analysis.pipeline import Analysis, CheckedFile
from smellgauge.checks.explanation import Explanation, explain_entity
from smellgauge.checks.threshold_check import needs_index
from smellgauge.core.facts import Entity
from smellgauge.core.findings import EntityFindings, Finding, locate_entity
from smellgauge.core.locations import Location

ASSUMED_RISK = 0.1  # in the score of an entity for which there is no risk model
_MIN_FILE_SHARE = 2 / 3  # of a file's code lines, from which an entity stands for the file


@dataclass(frozen=True)
class Hotspot:
    file: CheckedFile
    explanation: Explanation
    findings: list[Finding]  # the entity's, then `large-file` if it fills the file
    change_count: int | None  # commits to the file in the year up to HEAD; None without a history

    @property
    def entity(self) -> Entity:
        return self.explanation.entity

    @property
    def location(self) -> Location:
        return locate_entity(self.file.file.path, self.entity)

    @property
    def code_lines(self) -> int:
        return int(self.entity.metrics["code_lines"])

    @property
    def risk(self) -> float | None:
        return self.explanation.risk

    @property
    def score(self) -> float:
        risk = ASSUMED_RISK if self.risk is None else self.risk
        return risk * log2(2 + (self.change_count or 0))

    @property
    def reason(self) -> str:
        """One line, such as `long-method; fix risk 0.12; 3 commits to the file in a year`."""
        parts = [", ".join(dict.fromkeys(finding.rule for finding in self.findings))]
        if self.risk is not None:
            parts.append(f"fix risk {self.risk:.2f}")
        if (count := self.change_count) is not None:
            parts.append(f"{count} commit{'' if count == 1 else 's'} to the file in a year")
        return "; ".join(parts)


def rank_hotspots(analysis: Analysis, histories: ChangeHistories | None = None) -> list[Hotspot]:
    """Return the entities with reported findings, highest score first.

    To include baselined findings, pass an `analysis` that was made without a baseline.
    """
    histories = read_change_histories(analysis) if histories is None else histories
    hotspots = []
    for checked in analysis.files:
        history = histories.get(checked.project)
        change_count = history.change_counts[checked.file.relative_path] if history else None
        hotspots += _merge_file_hotspot(
            [_create_hotspot(checked, result, change_count) for result in checked.reported]
        )
    return sorted(hotspots, key=lambda spot: (-spot.score, -spot.code_lines, spot.location))


def _create_hotspot(checked: CheckedFile, result: EntityFindings, changes: int | None) -> Hotspot:
    entity, rules = result.entity, checked.evaluator.rules
    if any(rule.kind == entity.kind and needs_index(rule, entity) for rule in rules):
        entity = checked.link_entity(entity)
    explanation = explain_entity(checked.evaluator, checked.file.path, entity, result.findings)
    return Hotspot(checked, explanation, result.findings, changes)


def _merge_file_hotspot(hotspots: list[Hotspot]) -> list[Hotspot]:
    """Give a file's `large-file` finding to the entity that fills it, as they have one cause."""
    file_hotspot = next(
        (s for s in hotspots if [f.rule for f in s.findings] == ["large-file"]), None
    )
    inner = [spot for spot in hotspots if spot is not file_hotspot]
    if file_hotspot is None or not inner:
        return hotspots
    largest = max(inner, key=lambda spot: spot.code_lines)
    if largest.code_lines < _MIN_FILE_SHARE * file_hotspot.code_lines:
        return hotspots
    merged = replace(largest, findings=[*largest.findings, *file_hotspot.findings])
    return [merged if spot is largest else spot for spot in inner]
