"""Generates Python modules whose function `run` logs everything that it does."""

from collections.abc import Callable
from random import Random
from typing import NamedTuple

VARIABLES = "a", "b", "c", "d"
_CONTAINERS = {
    "function": ("{async_}def target(a, b):", "", "target"),
    "method": (
        "class Owner(Base):\n    __private = 5\n    {async_}def target(self, a, b):",
        "",
        "Owner().target",
    ),
    "class method": (
        "class Owner(Base):\n    __private = 5\n    @classmethod\n"
        "    {async_}def target(cls, a, b):",
        "",
        "Owner.target",
    ),
    "static method": (
        "class Owner(Base):\n    __private = 5\n    @staticmethod\n    {async_}def target(a, b):",
        "",
        "Owner.target",
    ),
    "closure": (
        "def create():\n    outer = 3\n    {async_}def target(a, b):",
        "    return target",
        "create()",
    ),
}
_SPECIAL_VALUES = {
    "function": ["shared"],
    "method": ["self.__private", "super().inherited()", "self.inherited()"],
    "class method": ["cls.__private", "super().inherited()"],
    "static method": ["Owner.__private"],
    "closure": ["outer"],
}


class Program(NamedTuple):
    text: str
    line: int  # of the function `target`


class _Context(NamedTuple):
    depth: int = 0
    in_loop: bool = False
    may_jump: bool = True  # not in `except*`


class ProgramGenerator:
    def __init__(self, random: Random) -> None:
        self._random = random
        self._container = random.choice([*_CONTAINERS])
        self._is_async = random.random() < 0.2
        self._is_generator = random.random() < 0.25
        self._targets = [*VARIABLES]

    def create_program(self) -> Program:
        header, footer, callee = _CONTAINERS[self._container]
        header = header.format(async_="async " * self._is_async)
        body = []
        if self._random.random() < 0.3:
            is_closure = self._container == "closure"
            body.append("nonlocal outer" if is_closure else "global shared")
            self._targets.append("outer" if is_closure else "shared")
        body += [f"{name} = 0" for name in VARIABLES[2:] if self._random.random() < 0.8]
        body += self._create_block(_Context(), self._random.randint(3, 6))
        body += [f"log({self._choose_variable()}, {self._choose_variable()})"]
        indentation = "    " if self._container == "function" else "        "
        lines = [header, *_indent_lines(body, indentation), footer, f"run = {callee}", ""]
        return Program("\n".join(lines).replace("\0", ""), header.count("\n") + 1)

    def _create_block(self, context: _Context, count: int = 0) -> list[str]:
        lines: list[str] = []
        for _ in range(count or self._random.randint(1, 3)):
            is_compound = context.depth < 3 and self._random.random() < 0.5 - 0.15 * context.depth
            lines += self._create_compound(context) if is_compound else self._create_simple()
        if context.depth and self._random.random() < 0.25:
            lines.append(self._create_jump(context))
        return lines

    def _create_clause(self, header: str, context: _Context) -> list[str]:
        block = self._create_block(context._replace(depth=context.depth + 1))
        return [header, *_indent_lines(block, "    ")]

    def _create_compound(self, context: _Context) -> list[str]:
        creators = (
            *(self._create_if, self._create_if, self._create_loop, self._create_loop),
            *(self._create_try, self._create_with, self._create_match),
        )
        return self._random.choice(creators)(context)

    def _create_if(self, context: _Context) -> list[str]:
        lines = self._create_clause(f"if {self._create_condition()}:", context)
        lines += self._create_optional(0.2, f"elif {self._create_condition()}:", context)
        return lines + self._create_optional(0.4, "else:", context)

    def _create_loop(self, context: _Context) -> list[str]:
        headers = [f"for {self._choose_target()} in range(step(0) % 3):", "while step(0) % 3:"]
        header = self._random.choice([*headers, "while True:"])
        lines = self._create_clause(header, context._replace(in_loop=True))
        if header == "while True:":
            lines.insert(1, "    if is_exhausted() or step(0) % 3 == 0: break")
        return lines + self._create_optional(0.2, "else:", context)

    def _create_try(self, context: _Context) -> list[str]:
        lines = self._create_clause("try:", context)
        if self._random.random() < 0.25:
            return lines + self._create_clause("finally:", context)
        caught = self._random.choice(["Failure", "Failure", "Exception", "BaseException"])
        alias = f" as {self._choose_variable()}" if self._random.random() < 0.15 else ""
        is_group = self._random.random() < 0.1
        handler = _Context(context.depth, may_jump=False) if is_group else context
        lines += self._create_clause(f"except{'*' * is_group} {caught}{alias}:", handler)
        lines += ["    raise"] * (self._random.random() < 0.15)
        lines += self._create_optional(0.2, "else:", context)
        return lines + self._create_optional(0.2, "finally:", context)

    def _create_with(self, context: _Context) -> list[str]:
        manager = self._random.choice(["Suppressor()", "nullcontext(1)"])
        alias = f" as {self._choose_target()}" if self._random.random() < 0.5 else ""
        return self._create_clause(f"with {manager}{alias}:", context)

    def _create_match(self, context: _Context) -> list[str]:
        first, second = self._random.sample(self._targets, 2)
        patterns = [f"[0, {first}]", f"[{first}, *{second}] if {self._create_condition()}"]
        patterns += self._random.choice([[], ["_"], [first]])
        cases = [line for p in patterns for line in self._create_clause(f"case {p}:", context)]
        return [f"match [step(0) % 2, {self._create_value()}]:", *_indent_lines(cases, "    ")]

    def _create_optional(self, probability: float, header: str, context: _Context) -> list[str]:
        return self._create_clause(header, context) if self._random.random() < probability else []

    def _create_jump(self, context: _Context) -> str:
        jumps = ["raise Failure(1)"]
        if context.may_jump:
            values = ["None", "False", self._create_value(), f"a, {self._create_value()}"]
            is_bare = self._is_async and self._is_generator
            jumps += ["return", *(f"return {value}" for value in values if not is_bare)]
            jumps += ["break", "continue"] * 4 * context.in_loop
        return self._random.choice(jumps)

    def _create_simple(self) -> list[str]:
        target, other, value = self._choose_target(), self._choose_variable(), self._create_value()
        common = [f"{target} = {value}", f"log({value})", f"{target} = step({target}, {value})"]
        rare = [
            f"{target} += {value}",
            f"{target}, {other} = {value}, step({target})",
            f"{target} = {other} = {value}; log({other})",
            f"{other}: int = {value}",
            f"{other}: int",
            f"del {other}",
            f"import math as {other}",
            f"assert {self._create_condition()}, {other}",
            f"callbacks.append(lambda: {other})",
            f"callbacks.append(lambda {other}={other}: {other})",
            f"callbacks.append(({other} for _ in range(9)).__next__)",
            f"def {target}():\n    return {other}",
            f"@callbacks.append\ndef setter():\n    nonlocal {other}\n    {other} = 7",
            f"class {target}:\n    log({other})",
            f'log(f"""x\n\0      y{{step({other})}}\n\0z""")',
            f"# a comment\nlog({other},\n\0  1)",
        ]
        suspensions = [f"{target} = await suspend({value})"] * self._is_async
        if self._is_generator:
            suspensions += [f"yield {value}", f"yield {other}", f"{target} = yield {value}"]
            suspensions += ["yield from [1, 2]", "log(next(iter(())))"] * (not self._is_async)
        groups = [common] * 7 + [rare] * 2 + [suspensions] * 3 * bool(suspensions)
        return self._random.choice(self._random.choice(groups)).split("\n")

    def _create_value(self) -> str:
        first, second = self._choose_variable(), self._choose_variable()
        rare: list[Callable[[], str]] = [
            lambda: f"({self._choose_target()} := step({first}))",
            lambda: f"({first} if {self._create_condition()} else {second})",
            lambda: f"step([{first} for {first} in (1, {second})])",
            lambda: f"sum(step({first}) for _ in range(2))",
            lambda: f"step([({first} := item) for item in range(step(0) % 2)])",
            lambda: f"step({{1: ({first} := 2), step({first}): 3}})",
            lambda: f"step({self._random.choice(_SPECIAL_VALUES[self._container])})",
            lambda: f"step({self._random.choice(_SPECIAL_VALUES[self._container])})",
        ]
        if self._random.random() < 0.25:
            return self._random.choice(rare)()
        return self._random.choice([first, "2", f"step({first})", f"step({first}, {second})"])

    def _create_condition(self) -> str:
        test, target = f"step({self._choose_variable()}) % 2", self._choose_target()
        assignment = f"({target} := step(1)) % 2"
        rare = [
            f"{test} and {assignment}",
            f"not ({test} or {assignment})",
            f"0 < {test} < {assignment}",
        ]
        return self._random.choice(rare) if self._random.random() < 0.15 else test

    def _choose_variable(self) -> str:
        return self._random.choice(VARIABLES)

    def _choose_target(self) -> str:
        return self._random.choice(self._targets)


def _indent_lines(lines: list[str], indentation: str) -> list[str]:
    """A line that starts with NUL keeps its column."""
    return [line if line.startswith("\0") else indentation + line for line in lines]
