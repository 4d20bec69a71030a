"""A team's verdicts on findings: one line of JSON each, meant to be committed."""

from collections.abc import Iterable

from msgspec import Struct

from smellgauge.core.facts import Metrics
from smellgauge.system.json_lines import JsonLines


class TeamVerdict(Struct, frozen=True, omit_defaults=True):
    path: str
    entity: str
    rule: str
    is_smell: bool
    language: str
    fingerprint: str  # of the code that the verdict is about
    features: Metrics  # as the ensemble detector sees that code; empty if none covers the rule
    metrics: Metrics | None = None  # that fired; None in a label that is only for the detector
    merged_rules: tuple[str, ...] = ()  # the other rules that the finding covered
    sketch: str = ""  # identifies the code after small edits


VERDICTS = JsonLines("verdicts", TeamVerdict, version=1)


def merge_verdicts(old: Iterable[TeamVerdict], new: Iterable[TeamVerdict]) -> list[TeamVerdict]:
    """A later verdict on the same code replaces the earlier one."""
    return list({(v.rule, v.fingerprint or v.path): v for v in (*old, *new)}.values())
