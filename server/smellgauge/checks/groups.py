"""The interface of a rule that reports a group of locations in several files."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Protocol

from smellgauge.checks.thresholds import Threshold
from smellgauge.config.rule import Rule
from smellgauge.core.facts import FileFacts
from smellgauge.core.findings import EntityFindings
from smellgauge.core.locations import Location
from smellgauge.index.copy_index import CopyIndex
from smellgauge.index.import_graph import ImportGraph

type Limits = Mapping[str, Threshold]


class GroupContext(Protocol):
    """One rule's view of one language family. Paths are relative to the project's root."""

    @property
    def rule(self) -> Rule: ...

    @property
    def copy_index(self) -> CopyIndex: ...

    @property
    def import_graph(self) -> ImportGraph: ...

    def get_limits(self, path: str) -> Limits: ...
    def is_enabled(self, path: str) -> bool: ...
    def get_facts(self, path: str) -> FileFacts: ...
    def get_lines(self, path: str) -> Sequence[str]: ...
    def get_absolute_path(self, path: str) -> str: ...


class Site(Protocol):
    """A location at which a group can be reported."""

    @property
    def path(self) -> str: ...


class Group[S: Site]:
    def __init__(self, sites: list[S], suppressed: dict[S, list[int]]) -> None:
        self.sites = sites  # the first is preferred; empty if suppressions dissolve the group
        self.suppressed = suppressed  # with the lines of the comments


class GroupCheck[S: Site, G](Protocol):
    def find_groups(self, path: str, facts: FileFacts) -> Iterable[G]:
        """Return the groups that involve `path`. A group is one object for all of its files."""

    def create_finding(self, group: G, site: S, *, is_primary: bool) -> EntityFindings: ...


def locate_lines(context: GroupContext, path: str, line: int, end_line: int) -> Location:
    """Return a location that underlines the code on `line`."""
    text = "".join(context.get_lines(path)[line - 1 : line]).rstrip()
    column = len(text) - len(text.lstrip()) + 1
    return Location(context.get_absolute_path(path), line, column, len(text) + 1, end_line)
