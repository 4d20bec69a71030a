"""The result of a check."""

from typing import Literal, NamedTuple, override

from msgspec import Struct

from smellgauge.core.facts import Entity, Metrics
from smellgauge.core.locations import Location, RelatedLocation, TextEdit


class MetCondition(Struct, frozen=True, omit_defaults=True):
    metric: str
    value: float
    operator: str
    threshold: float
    source: str | None  # None for a constant in the rule itself
    usual_threshold: float | None = None  # set if a learned threshold differs from it
    moved_by: tuple[str, ...] = ()  # the causes of that difference


class Change(Struct, frozen=True):
    metric: str
    before: float
    after: float

    @override
    def __str__(self) -> str:
        difference = round(self.after - self.before, 3)
        return f"{self.metric} {self.before} to {self.after} ({difference:+})"


class Fix(Struct, frozen=True):
    title: str
    edits: tuple[TextEdit, ...]


class ExtractionSummary(Struct, frozen=True):
    """Lines that could become a function of their own."""

    line: int
    end_line: int
    inputs: list[str]
    outputs: list[str]
    changes: tuple[Change, ...]  # of the metrics that fired
    is_cure: bool  # no finding on those metrics remains


class Finding(Struct, frozen=True):
    rule: str
    severity: str
    entity: str  # its qualified name
    location: Location
    message: str
    source: str
    conditions: tuple[MetCondition, ...]
    advice: str = ""
    related: tuple[RelatedLocation, ...] = ()
    fixes: tuple[Fix, ...] = ()
    extraction: ExtractionSummary | None = None  # computed on request
    fingerprint: str = ""  # unique in its project
    repository_fingerprint: str = ""  # unique among the projects of its repository
    status: Literal["new", "worse"] | None = None  # against a baseline
    changes: tuple[Change, ...] = ()
    probability: float | None = None  # from a detector
    drivers: Metrics = {}  # the features that raised `probability` most
    anchor: tuple[int, int] | None = None  # the entity's line and column, if not in `location`
    merged: tuple[Finding, ...] = ()  # the entity's other findings that have the same cause

    @property
    def rule_ids(self) -> list[str]:
        return [self.rule, *(other.rule for other in self.merged)]

    def is_about(self, entity: Entity) -> bool:
        position = self.anchor or (self.location.line, self.location.column)
        return position == (entity.line, entity.column) and self.entity == entity.qualified_name


class EntityFindings(NamedTuple):
    entity: Entity  # with the metrics from other files that its rules needed
    findings: list[Finding]


def locate_entity(path: str, entity: Entity) -> Location:
    end_line = max(entity.end_line, entity.line)
    return Location(path, entity.line, entity.column, entity.end_column, end_line)
