"""Structured control flow with def-use summaries, for every language.

A set of variables is an int with one bit for each variable.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import override

from msgspec import Struct

type Exit = str  # one of the constants below, or a jump with a label, such as "break outer"
type Liveness = Mapping[Exit, int]  # the variables that may be read after each exit

NORMAL, RETURN, BREAK, CONTINUE, RAISE = "normal", "return", "break", "continue", "raise"
FALSE = "false"  # the exit of a condition that does not hold


class Effect(Struct, frozen=True, gc=False):
    """What a set of paths does to the variables."""

    assigned: int = 0  # bound or deleted on every path
    bound: int = 0  # the last change binds it on some path
    unbound: int = 0  # the last change deletes it on some path

    @property
    def changed(self) -> int:
        return self.bound | self.unbound

    def append(self, later: Effect) -> Effect:
        kept = ~later.assigned
        return Effect(
            self.assigned | later.assigned,
            self.bound & kept | later.bound,
            self.unbound & kept | later.unbound,
        )

    def merge(self, other: Effect | None) -> Effect:
        if other is None:
            return self
        return Effect(
            self.assigned & other.assigned, self.bound | other.bound, self.unbound | other.unbound
        )


_NO_EFFECT = Effect()
_EVALUATION_EXITS = {NORMAL: _NO_EFFECT, RAISE: _NO_EFFECT}


class Flow:
    """Code, summarized by its reachable exits and the variables it may read before writing."""

    def __init__(self, exits: Mapping[Exit, Effect], exposed: int = 0) -> None:
        self.exits = exits
        self.exposed = exposed

    def compute_live_in(self, live: Liveness) -> int:
        variables = self.exposed
        for kind, effect in self.exits.items():
            variables |= live.get(kind, 0) & ~effect.assigned
        return variables

    def propagate_context(self, state: Effect, live: Liveness) -> None:
        """Tell the statements inside the `state` at the entry and what is `live` at the exits."""


EMPTY = Flow({NORMAL: _NO_EFFECT})
BRANCH = Flow({NORMAL: _NO_EFFECT, FALSE: _NO_EFFECT})


def create_read(variables: int) -> Flow:
    """Read `variables` and run arbitrary code, which may raise."""
    return Flow(_EVALUATION_EXITS, variables)


MAY_RAISE = create_read(0)


def create_write(variables: int) -> Flow:
    return Flow({NORMAL: Effect(variables, bound=variables)})


def create_delete(variables: int) -> Flow:
    return Flow({NORMAL: Effect(variables, unbound=variables)})


def create_jump(kind: Exit) -> Flow:
    return Flow({kind: _NO_EFFECT})


def summarize_redirection(body: Flow, targets: Mapping[Exit, Flow]) -> Flow:
    """Summarize `body`, where each exit in `targets` continues with its target."""
    exits = {kind: effect for kind, effect in body.exits.items() if kind not in targets}
    exposed = body.exposed
    for redirected, target in targets.items():
        if before := body.exits.get(redirected):
            exposed |= target.exposed & ~before.assigned
            for kind, effect in target.exits.items():
                exits[kind] = before.append(effect).merge(exits.get(kind))
    return Flow(exits, exposed)


def summarize_sequence(parts: Iterable[Flow]) -> Flow:
    summary = EMPTY
    for part in parts:
        if summary is EMPTY:
            summary = part
        elif summary.exits is part.exits is _EVALUATION_EXITS:
            summary = create_read(summary.exposed | part.exposed)
        elif part is not EMPTY:
            summary = summarize_redirection(summary, {NORMAL: part})
    return summary


class Chain(Flow):
    """Runs `parts` in order."""

    def __init__(self, *parts: Flow) -> None:
        summary = summarize_sequence(parts)
        super().__init__(summary.exits, summary.exposed)
        self._parts = parts

    @override
    def propagate_context(self, state: Effect, live: Liveness) -> None:
        live_after = [live]
        for part in self._parts[:0:-1]:
            live_after.append({**live, NORMAL: part.compute_live_in(live_after[-1])})
        for part in self._parts:
            part.propagate_context(state, live_after.pop())
            if NORMAL not in part.exits:
                return
            state = state.append(part.exits[NORMAL])


class Redirection(Flow):
    """Runs `body`, and then the target of the exit that it took, if there is one."""

    def __init__(self, body: Flow, targets: Mapping[Exit, Flow]) -> None:
        summary = summarize_redirection(body, targets)
        super().__init__(summary.exits, summary.exposed)
        self._body = body
        self._targets = targets

    @override
    def propagate_context(self, state: Effect, live: Liveness) -> None:
        redirected = {kind: target.compute_live_in(live) for kind, target in self._targets.items()}
        self._body.propagate_context(state, {**live, **redirected})
        for kind, target in self._targets.items():
            if effect := self._body.exits.get(kind):
                target.propagate_context(state.append(effect), live)


class Repetition(Flow):
    """Runs `body` until it takes an exit other than NORMAL."""

    def __init__(self, body: Flow) -> None:
        self._body = body
        self._iterations = _NO_EFFECT.merge(body.exits.get(NORMAL))
        exits = {k: self._iterations.append(e) for k, e in body.exits.items() if k != NORMAL}
        super().__init__(exits, body.exposed)

    @override
    def propagate_context(self, state: Effect, live: Liveness) -> None:
        live = {**live, NORMAL: self.compute_live_in(live)}
        self._body.propagate_context(state.append(self._iterations), live)


def create_conditional(condition: Flow, consequence: Flow, alternative: Flow = EMPTY) -> Flow:
    return Redirection(condition, {NORMAL: consequence, FALSE: alternative})


def create_optional(body: Flow) -> Flow:
    return create_conditional(BRANCH, body)


def create_cascade(arms: Sequence[tuple[Flow, Flow]], default: Flow) -> Flow:
    """Run the body of the first of `arms`, each a condition and a body, whose condition holds."""
    for condition, body in reversed(arms):
        default = create_conditional(condition, body, default)
    return default


def create_loop(condition: Flow, body: Flow, update: Flow = EMPTY, orelse: Flow = EMPTY) -> Flow:
    iteration = Chain(condition, Redirection(body, {CONTINUE: EMPTY}), update)
    return Redirection(Repetition(iteration), {FALSE: orelse, BREAK: EMPTY})


def create_finally(body: Flow, cleanup: Flow) -> Flow:
    return Redirection(body, {kind: Chain(cleanup, create_jump(kind)) for kind in body.exits})
