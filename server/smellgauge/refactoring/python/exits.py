"""How the new function tells its caller the outputs, and which jump the moved code took."""

import ast
from collections.abc import Callable

from smellgauge.core.errors import RefusalError
from smellgauge.refactoring.flow import BREAK, CONTINUE, NORMAL, RETURN, Exit
from smellgauge.refactoring.python.bindings import JUMPS
from smellgauge.refactoring.python.target import Fragment
from smellgauge.refactoring.regions import Interface
from smellgauge.refactoring.statements import Statement, Use

RESULT = "\0"  # stands for the value of the original `return` statement

_NEVER_NONE = ast.JoinedStr, ast.List, ast.Tuple, ast.Dict, ast.Set, ast.ListComp, ast.DictComp


class ExitProtocol:
    """The new function returns a selector, the result and the outputs, each only if needed."""

    def __init__(self, fragment: Fragment, interface: Interface) -> None:
        self._function = fragment.target.function
        self._interface = interface
        self.outputs = self._function.list_names(interface.outputs)
        self.implied = fragment.region.statements[-1].fallthrough or NORMAL
        self.falls_through = NORMAL in fragment.region.summary.exits
        jumps = [JUMPS[type(jump.node)] for jump in fragment.jumps]
        kinds = {*jumps, *([self.implied] if self.falls_through else [])}
        # The caller tests for them in this order.
        order = sorted((RETURN, BREAK, CONTINUE, NORMAL), key=lambda kind: kind == self.implied)
        self._kinds = [kind for kind in order if kind in kinds]
        returns = [jump.node for jump in fragment.jumps if isinstance(jump.node, ast.Return)]
        self._constant = self._find_constant_result(returns)
        self.has_result = self._constant is None
        self._is_result_selector = (
            self.has_result
            and len(self._kinds) == 2
            and not self.outputs
            and all(_is_never_none(node.value) for node in returns)
        )
        self.has_selector = len(self._kinds) > 1 and not self._is_result_selector
        _require_final_outputs(fragment, interface)

    @property
    def is_tail_call(self) -> bool:
        return self._kinds == [RETURN] and self.has_result and not self.outputs

    @property
    def is_branching(self) -> bool:
        return len(self._kinds) > 1

    def list_values(self, kind: Exit, *, has_value: bool = False) -> list[str]:
        """Return what the new function returns instead of the jump `kind`."""
        by_exit = self._interface.outputs_by_exit
        live = by_exit.get(kind, 0) | (by_exit.get(NORMAL, 0) if kind == self.implied else 0)
        live_names = self._function.list_names(live)
        selector = [self._format_selector(kind)] if self.has_selector else []
        result = [RESULT if has_value else "None"] if self.has_result else []
        return [*selector, *result, *(n if n in live_names else "None" for n in self.outputs)]

    def render_call(self, call: str, create_name: Callable[[str], str], unit: str) -> list[str]:
        """Return the statements that replace the fragment. `unit` is one level of indentation."""
        operand = f"({call})" if call.startswith("yield ") else call
        if self.is_tail_call:
            return [f"return {operand}"]
        result = create_name("result") if self.has_result else ""
        selector = (
            create_name(f"should_{self._kinds[0]}" if len(self._kinds) == 2 else "action")
            if self.has_selector
            else ""
        )
        targets = [*filter(None, (selector, result)), *self.outputs]
        if targets == [selector] and len(self._kinds) == 2:
            lines, selector = [], operand
        else:
            lines = [f"{', '.join(targets)} = {call}" if targets else call]
        for kind in self._kinds[:-1]:
            lines += [f"if {self._format_test(kind, selector, result)}:"]
            lines += [unit + self._format_jump(kind, result)]
        last = [self._format_jump(kind, result) for kind in self._kinds[-1:]]
        return lines + [jump for jump in last if jump != self.implied]

    def _find_constant_result(self, returns: list[ast.Return]) -> str | None:
        """Return the one constant that every return yields, "" for no value, or else None."""
        texts = {ast.unparse(node.value) if node.value else "" for node in returns}
        if self.falls_through and self.implied == RETURN:
            texts.add("")
        is_constant = all(
            node.lineno == node.end_lineno and isinstance(node.value, ast.Constant | None)
            for node in returns
        )
        is_tail = self._kinds == [RETURN] and not self.outputs and texts != {""}
        return next(iter(texts), "") if is_constant and len(texts) <= 1 and not is_tail else None

    def _format_selector(self, kind: Exit) -> str:
        if len(self._kinds) > 2:
            return "None" if kind == self._kinds[-1] else f'"{kind}"'
        return str((kind == self._kinds[0]) != self._is_inverted())

    def _format_test(self, kind: Exit, selector: str, result: str) -> str:
        if self._is_result_selector:
            return f"{result} is not None"
        if len(self._kinds) > 2:
            return f'{selector} == "{kind}"'
        return f"not {selector}" if self._is_inverted() else selector

    def _is_inverted(self) -> bool:
        """`return False` stays as it is, so the new function reads as a predicate."""
        return self._constant == "False" and not self.outputs

    def _format_jump(self, kind: Exit, result: str) -> str:
        return f"return {result or self._constant}".rstrip() if kind == RETURN else kind


def _is_never_none(value: ast.expr | None) -> bool:
    return isinstance(value, _NEVER_NONE) or (
        isinstance(value, ast.Constant) and value.value is not None
    )


def _require_final_outputs(fragment: Fragment, interface: Interface) -> None:
    """A rewritten jump reads the outputs before the `finally` blocks around it run."""
    function = fragment.target.function
    for jump in fragment.jumps if interface.outputs else ():
        for cleanup in _list_pending_cleanups(jump, fragment):
            written = function.collect_variables(cleanup.access_indexes, Use.WRITE, Use.DELETE)
            if written & interface.outputs or NORMAL not in cleanup.exits:
                raise RefusalError(
                    f"the `finally` block changes the outcome of the jump on line {jump.span.line}"
                )
        if jump.state is None:
            raise RefusalError("the range contains unreachable code")


def _list_pending_cleanups(
    jump: Statement[ast.stmt], fragment: Fragment
) -> list[Statement[ast.stmt]]:
    return [
        statement
        for ancestor in fragment.list_inner_ancestors(jump)
        if isinstance(ancestor.node, ast.Try | ast.TryStar) and ancestor.node.finalbody
        for statement in ancestor.blocks[-1]
    ]
