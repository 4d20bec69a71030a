"""A function as a tree of statements, and the builder through which each language creates it."""

from collections.abc import Callable, Iterator
from enum import Enum, auto
from typing import NamedTuple, override

from smellgauge.refactoring.flow import (
    CONTINUE,
    EMPTY,
    RETURN,
    Chain,
    Effect,
    Exit,
    Flow,
    Liveness,
)


class Shape(Enum):
    SIMPLE = auto()
    DOCSTRING = auto()
    SCOPE = auto()  # a block that runs once, such as `with`
    GUARDED = auto()  # `try`
    BRANCH = auto()
    CHAINED_BRANCH = auto()  # `else if`
    LOOP = auto()


class Use(Enum):
    READ = auto()
    WRITE = auto()
    DELETE = auto()
    DECLARE = auto()  # makes the variable local without binding it
    DEFERRED_READ = auto()  # by a closure, at any later time
    DEFERRED_WRITE = auto()


class Access(NamedTuple):
    use: Use
    variable: int


class Span(NamedTuple):
    line: int
    end_line: int
    starts_line: bool = True  # no other code precedes it on its first line
    ends_line: bool = True


class Statement[Node](Flow):
    def __init__(self, node: Node, span: Span, shape: Shape, parent: Statement[Node] | None):
        super().__init__(EMPTY.exits)
        self.node = node
        self.span = span
        self.shape = shape
        self.parent = parent
        self.blocks: list[list[Statement[Node]]] = []
        self.flow = EMPTY
        self.indexes = range(0)  # of itself and its descendants in `Function.statements`
        self.access_indexes = range(0)  # in `Function.accesses`
        self.decision_count = 0  # without those of its descendants
        self.state: Effect | None = None  # at its entry; None if it is unreachable
        self.live: dict[Exit, int] = {}
        self.fallthrough: Exit | None = None  # the jump that is implied after it

    @override
    def propagate_context(self, state: Effect, live: Liveness) -> None:
        """A statement in `finally` is reached once for each exit, so contexts are merged."""
        self.state = state.merge(self.state)
        for kind, variables in live.items():
            self.live[kind] = self.live.get(kind, 0) | variables
        self.flow.propagate_context(state, live)

    def iter_ancestors(self) -> Iterator[Statement[Node]]:
        ancestor = self.parent
        while ancestor:
            yield ancestor
            ancestor = ancestor.parent


class Function[Node]:
    """A language's lowering fills it in source order, and then calls `solve_data_flow`."""

    def __init__(self) -> None:
        self.names: list[str] = []  # by the index of a variable's bit
        self.accesses: list[Access] = []
        self.statements: list[Statement[Node]] = []  # in preorder
        self.blocks: list[list[Statement[Node]]] = []  # the body comes last
        self.local_variables = 0
        self._current: Statement[Node] | None = None

    def add_variable(self, name: str) -> int:
        self.names.append(name)
        return 1 << len(self.names) - 1

    def list_names(self, variables: int) -> list[str]:
        return [name for index, name in enumerate(self.names) if variables >> index & 1]

    def count_decisions(self, count: int = 1) -> None:
        if self._current:
            self._current.decision_count += count

    def add_statement(
        self, node: Node, span: Span, shape: Shape, lower: Callable[[Node], Flow]
    ) -> Statement[Node]:
        statement = self._current = Statement(node, span, shape, self._current)
        index, access_index = len(self.statements), len(self.accesses)
        self.statements.append(statement)
        flow = statement.flow = lower(node)
        statement.exits, statement.exposed = flow.exits, flow.exposed
        statement.indexes = range(index, len(self.statements))
        statement.access_indexes = range(access_index, len(self.accesses))
        self._current = statement.parent
        return statement

    def add_block(self, statements: list[Statement[Node]]) -> Flow:
        if statements:
            self.blocks.append(statements)
            if self._current:
                self._current.blocks.append(statements)
                if self._current.shape is Shape.LOOP and len(self._current.blocks) == 1:
                    _mark_fallthrough(statements, CONTINUE)
        return Chain(*statements)

    def solve_data_flow(self, body: Flow, parameters: int, results: int = 0) -> None:
        """`results` are the variables that the caller reads after a return."""
        if self.blocks:
            _mark_fallthrough(self.blocks[-1], RETURN)
        state = Effect(-1, parameters, ~parameters)
        body.propagate_context(state, dict.fromkeys(body.exits, results))

    def collect_variables(self, indexes: range, *uses: Use) -> int:
        """Return the variables of the accesses at `indexes`. No `uses` stands for all."""
        variables = 0
        for use, variable in self.accesses[indexes.start : indexes.stop]:
            if not uses or use in uses:
                variables |= variable
        return variables


def _mark_fallthrough[Node](block: list[Statement[Node]], kind: Exit) -> None:
    last = block[-1]
    last.fallthrough = kind
    if last.shape in (Shape.SCOPE, Shape.BRANCH, Shape.CHAINED_BRANCH):
        for inner in last.blocks:
            _mark_fallthrough(inner, kind)
