"""A run of statements, and the variables that would cross its boundary if it were a function."""

from collections.abc import Sequence
from typing import NamedTuple

from smellgauge.core.errors import RefusalError
from smellgauge.refactoring.flow import NORMAL, RAISE, Effect, Exit, Flow
from smellgauge.refactoring.statements import Function, Shape, Statement


class Region[Node](NamedTuple):
    function: Function[Node]
    statements: Sequence[Statement[Node]]
    summary: Flow
    line: int  # may be that of a comment above the first statement
    end_line: int

    @property
    def indexes(self) -> range:
        return range(self.statements[0].indexes.start, self.statements[-1].indexes.stop)

    @property
    def access_indexes(self) -> range:
        first, last = self.statements[0], self.statements[-1]
        return range(first.access_indexes.start, last.access_indexes.stop)

    @property
    def outermost_loop(self) -> Statement[Node] | None:
        loops = [s for s in self.statements[0].iter_ancestors() if s.shape is Shape.LOOP]
        return loops[-1] if loops else None

    @property
    def continuations(self) -> set[Exit]:
        """The exits that the caller has to tell apart."""
        implied = self.statements[-1].fallthrough or NORMAL
        return {implied if kind == NORMAL else kind for kind in self.summary.exits} - {RAISE}


class Interface(NamedTuple):
    inputs: int
    outputs: int
    outputs_by_exit: dict[Exit, int]  # those that are read after each exit
    unbound_inputs: int  # inputs that may be unbound at the call
    unbound_outputs: int  # outputs that may be unbound at an exit
    lost_writes: int  # variables that a handler may read after the region raised


def compute_interface[Node](region: Region[Node], always_live: int = 0) -> Interface:
    """`always_live` variables count as read after every exit but RAISE."""
    local = region.function.local_variables
    state, live = region.statements[0].state or Effect(), region.statements[-1].live
    exits = {kind: effect for kind, effect in region.summary.exits.items() if kind != RAISE}
    outputs = unbound_outputs = 0
    for kind, effect in exits.items():
        outputs |= effect.changed & (live.get(kind, 0) | always_live) & local
    required, outputs_by_exit = region.summary.exposed & local, {}
    for kind, effect in exits.items():
        returned = outputs_by_exit[kind] = outputs & (live.get(kind, 0) | always_live)
        required |= returned & ~effect.assigned
        unbound_outputs |= returned & state.append(effect).unbound
    inputs = required & state.bound
    lost_writes = region.summary.exits.get(RAISE, Effect()).changed & live.get(RAISE, 0) & local
    return Interface(
        inputs, outputs, outputs_by_exit, inputs & state.unbound, unbound_outputs, lost_writes
    )


def require_safe_interface[Node](region: Region[Node], interface: Interface) -> None:
    if not all(statement.state for statement in region.statements):
        raise RefusalError("the range contains unreachable code")
    function = region.function
    refuse_variables(
        function,
        interface.lost_writes,
        "{} may be assigned before an exception, and then read by a handler, by a `finally` "
        "block or after a context manager has suppressed the exception",
    )
    refuse_variables(function, interface.unbound_inputs, "{} may be unbound before the range")
    refuse_variables(
        function, interface.unbound_outputs, "{} may be unbound after the range, and is read later"
    )


def refuse_variables[Node](function: Function[Node], variables: int, reason: str) -> None:
    """Raise RefusalError unless `variables` is empty. `{}` in `reason` is the first name."""
    if variables:
        raise RefusalError(reason.format(f"`{function.list_names(variables)[0]}`"))
