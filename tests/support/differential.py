"""Extracts random ranges from random functions, and compares what both versions do."""

import inspect
import re
import warnings
from collections import Counter
from collections.abc import Generator
from contextlib import suppress
from random import Random
from types import CodeType, coroutine
from typing import Any, NamedTuple

from smellgauge.core.errors import RefusalError
from smellgauge.refactoring.drafts import Naming, select_lines
from smellgauge.refactoring.python.rewriter import PythonExtractor
from support.random_functions import ProgramGenerator

_PRELUDE = "from contextlib import nullcontext\n"
_RUN_COUNT, _MAX_STEPS, _MAX_RESUMPTIONS = 6, 200, 30


class Failure(Exception):
    pass


class Suppressor:
    def __enter__(self) -> int:
        return 4

    def __exit__(self, kind: type | None, *_: object) -> bool:
        return kind is not None


class Base:
    @classmethod
    def inherited(cls) -> str:
        return cls.__name__


class Execution:
    """One run. `step` returns a hash of the log so far, so any difference changes the path."""

    def __init__(self, seed: int) -> None:
        self.log: list[object] = []
        self._state = seed
        self._failure_interval = (1000, 11, 5)[seed % 3]
        self._callbacks: list[Any] = []

    def run_code(self, code: CodeType) -> list[object]:
        namespace = {"Failure": Failure, "Suppressor": Suppressor, "Base": Base, "shared": 1}
        namespace |= {"step": self._take_step, "log": self._take_step, "suspend": _suspend}
        namespace |= {"callbacks": self._callbacks, "is_exhausted": self._is_exhausted}
        exec(code, namespace)
        for arguments in ((1, 2), (3, 4)):  # the second call sees what the first left behind
            try:
                self.log.append(("result", _describe(self._drive(namespace["run"](*arguments)))))
            except BaseException as error:
                self.log.append(("raised", _describe(error)))
            self._run_callbacks()
            self.log.append(_describe(namespace["shared"]))
        return [*self.log]

    def _is_exhausted(self) -> bool:
        self.log.append(None)
        return len(self.log) > _MAX_STEPS

    def _take_step(self, *values: object) -> int:
        self.log.append(description := _describe(values))
        self._run_callbacks()
        self._state = (self._state * 1103515245 + sum(description.encode()) + 12345) % 2147483647
        if self._is_exhausted():
            return 0
        if self._state % self._failure_interval == 0:
            raise Failure(self._state)
        return self._state >> 8

    def _run_callbacks(self) -> None:
        for callback in self._callbacks[-2:]:
            try:
                self.log.append(_describe(callback()))
            except (NameError, StopIteration) as error:
                self.log.append(_describe(error))

    def _drive(self, result: Any) -> object:
        """Resume a generator or coroutine with `send`, `throw` and `close`."""
        if inspect.isasyncgen(result):
            return self._drive_async_generator(result)
        if not (inspect.isgenerator(result) or inspect.iscoroutine(result)):
            return result
        try:
            self.log.append(_describe(result.send(None)))
            for index in range(_MAX_RESUMPTIONS):
                if (action := (self._state + index) % 7) == 0 and inspect.isgenerator(result):
                    return result.close()
                item = result.throw(Failure(2)) if action == 1 else result.send(index)
                self.log.append(_describe(item))
        except StopIteration as stop:
            return stop.value
        return "suspended"

    def _drive_async_generator(self, generator: Any) -> None:
        for index in range(_MAX_RESUMPTIONS):
            action = (self._state + index) % 7 if index else 2
            request = (
                generator.athrow(Failure(3)) if action == 1 else generator.asend(index or None)
            )
            with suppress(StopIteration):
                while True:
                    try:
                        self.log.append(_describe(request.send(None)))
                    except StopIteration as stop:
                        self.log.append(_describe(stop.value))
                        raise


@coroutine
def _suspend(value: object) -> Generator[object, object, object]:
    return (yield value)


def _describe(value: object) -> str:
    if isinstance(value, tuple | list):
        return f"[{','.join(map(_describe, value))}]"
    if isinstance(value, dict):
        return _describe([*value.items()])
    if isinstance(value, BaseException):  # a built-in message may have a qualified name
        return type(value).__name__ + (_describe(value.args) if isinstance(value, Failure) else "")
    return repr(value) if isinstance(value, int | str | None) else type(value).__name__


class Difference(NamedTuple):
    seed: int
    lines: tuple[int, int]
    before: str
    after: str


def compare_extractions(seed: int, range_count: int, outcomes: Counter[str]) -> list[Difference]:
    """Try up to `range_count` distinct ranges of one function, and count each in `outcomes`."""
    random = Random(seed)
    program = ProgramGenerator(random).create_program()
    text = _PRELUDE + program.text
    try:
        code = _compile_text(text)
    except SyntaxError:  # such as `nonlocal` without a binding
        return []
    extractor = PythonExtractor(text, program.line + 1, Naming())
    ranges = [
        (first.span.line, last.span.end_line)
        for block in extractor.function.blocks
        for index, first in enumerate(block)
        for last in block[index:]
        if first.span.starts_line and last.span.ends_line
    ]
    expected, differences = _run_code(code), []
    for lines in random.sample(ranges, min(range_count, len(ranges))):
        try:
            draft = random.choice([*extractor.iter_drafts(select_lines(extractor, *lines))])
            edited = draft.create_rewrite().text
        except RefusalError as error:
            outcomes[re.sub(r"`\w`|`(?:outer|shared|setter)`|\d+", "_", str(error))] += 1
            continue
        outcomes["extracted"] += 1
        if _run_code(_compile_text(edited)) != expected:
            differences.append(Difference(seed, lines, text, edited))
    return differences


def _compile_text(text: str) -> CodeType:
    with warnings.catch_warnings(action="ignore"):
        return compile(text, "<generated>", "exec")


def _run_code(code: CodeType) -> list[list[object]]:
    return [Execution(seed).run_code(code) for seed in range(_RUN_COUNT)]
