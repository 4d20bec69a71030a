"""Refuses code whose behaviour depends on the frame that it runs in."""

import ast
from collections.abc import Iterable

from smellgauge.core.errors import RefusalError
from smellgauge.refactoring.python.module import (
    FUNCTIONS,
    Module,
    get_last_line,
    get_last_name,
    iter_scope_nodes,
    list_nodes,
)
from smellgauge.refactoring.python.target import Fragment
from smellgauge.refactoring.statements import Shape, Statement

_STACK_READERS = frozenset(
    {"sys._getframe", "inspect.currentframe", "inspect.stack"}
    | {f"traceback.{verb}_stack" for verb in ("extract", "format", "print", "walk")}
)
_STOP_EXCEPTIONS = {"StopIteration", "StopAsyncIteration"}
_STOP_SOURCES = {"next", "anext", "__next__", "__anext__", "send", "asend", *_STOP_EXCEPTIONS}
_CLEANUP_SHAPES = Shape.GUARDED, Shape.SCOPE


def require_static_locals(scope_nodes: Iterable[ast.AST]) -> None:
    """Refuse a function that reads its variables by name at run time."""
    for node in scope_nodes:
        match node:
            case (
                ast.Call(func=ast.Name(id="locals" as name), args=[])
                | ast.Attribute(attr="f_locals" as name)
                | ast.Call(func=ast.Name(id="vars" | "dir" as name), args=[])
                | ast.Call(func=ast.Name(id="eval" | "exec" as name), args=[_])
                | ast.Call(func=ast.Name(id="eval" | "exec" as name), args=[_, ast.Constant()])
            ):
                raise RefusalError(
                    f"`{name}` on line {node.lineno} depends on the function's local variables"
                )


def require_movable_code(fragment: Fragment) -> None:
    target = fragment.target
    if fragment.statements[0].shape is Shape.DOCSTRING:
        raise RefusalError("the range contains the docstring")
    for call in fragment.scope_nodes:
        if not isinstance(call, ast.Call) or any(
            keyword.value in fragment.stack_levels for keyword in call.keywords
        ):
            continue
        if _is_stack_dependent(call, target.module):
            raise RefusalError(f"the call on line {call.lineno} depends on the depth of the stack")
    if fragment.yields or fragment.is_async:
        _require_same_exceptions(fragment)
    for statement in fragment.statements if fragment.yields else ():
        if statement.shape in _CLEANUP_SHAPES and _may_intercept_close(statement, fragment):
            raise RefusalError(
                f"the block on line {statement.span.line} encloses a `yield`, and would react "
                "differently when the generator is closed"
            )


def _is_stack_dependent(call: ast.Call, module: Module) -> bool:
    callees = module.bindings.get(call.func.id, []) if isinstance(call.func, ast.Name) else []
    inner_nodes = list_nodes(callee for callee in callees if isinstance(callee, FUNCTIONS))
    return _has_stack_access(call, module, 1) or any(
        isinstance(inner, ast.Call) and _has_stack_access(inner, module, 2) for inner in inner_nodes
    )


def _has_stack_access(call: ast.Call, module: Module, max_level: int) -> bool:
    """A `stacklevel` up to `max_level` still names the moved line."""
    name = module.resolve_name(call.func)
    levels = [keyword.value for keyword in call.keywords if keyword.arg == "stacklevel"]
    levels += call.args[2:3] if name == "warnings.warn" else []
    harmless = range(max_level + 1)
    return name in _STACK_READERS or not all(
        isinstance(level, ast.Constant) and level.value in harmless for level in levels
    )


def _require_same_exceptions(fragment: Fragment) -> None:
    """A generator or coroutine has an exception state of its own, and converts StopIteration."""
    may_stop = not _STOP_SOURCES.isdisjoint(_list_last_names(fragment.roots))
    has_reraise = any(isinstance(n, ast.Raise) and n.exc is None for n in fragment.scope_nodes)
    has_cleanup = any(statement.shape in _CLEANUP_SHAPES for statement in fragment.statements)
    for ancestor in fragment.region.statements[0].iter_ancestors():
        if ancestor.shape not in _CLEANUP_SHAPES:
            continue
        if may_stop or not _STOP_EXCEPTIONS.isdisjoint(_list_caught_names(ancestor.node)):
            raise RefusalError(
                f"the block on line {ancestor.span.line} would see StopIteration as RuntimeError"
            )
        is_in_handler = fragment.region.line > get_last_line(ancestor.blocks[0][-1].node)
        if is_in_handler and has_reraise and has_cleanup:
            raise RefusalError("`raise` may lose the current exception after a suspension")


def _list_caught_names(node: ast.stmt) -> list[str]:
    if isinstance(node, ast.Try | ast.TryStar):
        return _list_last_names(handler.type for handler in node.handlers if handler.type)
    return _list_last_names(node.items if isinstance(node, ast.With | ast.AsyncWith) else [])


def _list_last_names(roots: Iterable[ast.AST]) -> list[str]:
    return [get_last_name(n) for n in list_nodes(roots) if isinstance(n, ast.Name | ast.Attribute)]


def _may_intercept_close(statement: Statement[ast.stmt], fragment: Fragment) -> bool:
    """`yield from` raises GeneratorExit again after the new function has handled it."""
    node = statement.node
    if not any(node.lineno <= inner.lineno <= get_last_line(node) for inner in fragment.yields):
        return False
    if fragment.is_async:  # `async for` forwards neither `athrow` nor `aclose`
        return True
    if isinstance(node, ast.With):
        managers = fragment.target.environment.context_managers
        return any(managers.may_suppress(item.context_expr) for item in node.items)
    assert isinstance(node, ast.Try | ast.TryStar)
    interceptors = ast.Return, ast.Break, ast.Continue, ast.Yield, ast.YieldFrom, ast.Raise
    return any(map(_may_swallow_close, node.handlers)) or any(
        isinstance(inner, interceptors) for inner in iter_scope_nodes(node.finalbody)
    )


def _may_swallow_close(handler: ast.ExceptHandler) -> bool:
    caught = _list_last_names([handler.type]) if handler.type else ["BaseException"]
    *steps, last = handler.body
    is_reraised = isinstance(last, ast.Raise) and last.exc is None
    is_plain = all(isinstance(step, ast.Expr | ast.Assign) for step in steps) and not any(
        isinstance(node, ast.Yield | ast.YieldFrom) for node in iter_scope_nodes(steps)
    )
    return bool({"BaseException", "GeneratorExit"} & {*caught}) and not (is_reraised and is_plain)
