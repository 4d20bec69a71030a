"""The interface between the evaluator and a source of findings."""

from collections.abc import Callable, Iterable, Sequence
from enum import Enum, auto
from typing import Literal, Protocol

from msgspec import Struct

from smellgauge.config.rule import Rule
from smellgauge.core.facts import Entity, FileFacts
from smellgauge.core.findings import EntityFindings
from smellgauge.index.view import IndexView

type Scope = Literal["file", "project"]


class Pending(Enum):
    """Work that a non-blocking analysis deferred. Its findings are missing from the result."""

    INDEX = auto()
    DETECTOR = auto()


class CheckContext(Struct):
    """One measured file, and its view of the project."""

    path: str  # absolute
    facts: FileFacts
    index: IndexView | None = None  # None while the project is not indexed
    get_lines: Callable[[], Sequence[str]] = tuple
    blocking: bool = True  # if False, a check defers slow inference
    pending: set[Pending] = set()


class Check(Protocol):
    @property
    def scope(self) -> Scope:
        """A check of "project" scope runs only if the context has an index."""

    @property
    def rules(self) -> Sequence[Rule]: ...

    @property
    def supports_pruning(self) -> bool:
        """Whether omitting the entities within PRUNING_LIMITS changes none of its findings."""

    def compute_findings(
        self, context: CheckContext, entities: Sequence[Entity]
    ) -> Iterable[EntityFindings]:
        """`entities` are the file, its classes and its functions."""
