"""Recognizes the context managers that never suppress an exception."""

import ast
from functools import cached_property

from smellgauge.refactoring.python.module import (
    FUNCTIONS,
    Module,
    get_last_name,
    iter_scope_nodes,
    list_nodes,
)

_TRANSPARENT_MODULES = frozenset(
    """asyncio bz2 codecs concurrent decimal gzip io lzma mmap multiprocessing os shelve socket
    sqlite3 subprocess tarfile tempfile threading urllib warnings zipfile""".split()  # noqa: SIM905
)
_TRANSPARENT_FACTORIES = frozenset(
    {"open", "memoryview"}
    | {f"contextlib.{name}" for name in ("closing", "aclosing", "nullcontext", "chdir")}
    | {"contextlib.redirect_stdout", "contextlib.redirect_stderr"}
)


class ContextManagers:
    def __init__(self, module: Module, local_names: set[str]) -> None:
        self._module = module
        self._local_names = local_names

    def may_suppress(self, manager: ast.expr) -> bool:
        if isinstance(manager, ast.Call):
            return not self._is_transparent_factory(manager.func)
        values = self._assigned_values.get(ast.unparse(manager), [None])
        return not all(
            isinstance(value, ast.Call) and self._is_transparent_factory(value.func)
            for value in values
        )

    def _is_transparent_factory(self, callee: ast.expr) -> bool:
        if isinstance(callee, ast.Attribute) and callee.attr == "open":
            return True
        if ast.unparse(callee).partition(".")[0] in self._local_names:
            return False
        if name := self._module.resolve_name(callee):
            return name in _TRANSPARENT_FACTORIES or name.partition(".")[0] in _TRANSPARENT_MODULES
        definitions = self._module.bindings.get(ast.unparse(callee), [])
        return len(definitions) == 1 and _is_transparent_definition(definitions[0])

    @cached_property
    def _assigned_values(self) -> dict[str, list[ast.expr | None]]:
        """What the file stores in each name and attribute. None is an unknown value."""
        values: dict[str, list[ast.expr | None]] = {}
        sources: dict[ast.AST, ast.expr | None] = {}
        for node in list_nodes([self._module.tree]):
            match node:
                case ast.Assign(targets=[target]) | ast.AnnAssign(target=target):
                    sources[target] = node.value
                case ast.arg():
                    values.setdefault(node.arg, []).append(None)
                case ast.Name(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()):
                    values.setdefault(ast.unparse(node), []).append(sources.get(node))
        return values


def _is_transparent_definition(node: ast.AST) -> bool:
    if isinstance(node, ast.ClassDef):
        methods = (method for method in node.body if isinstance(method, FUNCTIONS))
        exits = [method for method in methods if method.name in ("__exit__", "__aexit__")]
        is_plain = not (node.decorator_list or any(method.decorator_list for method in exits))
        return is_plain and bool(exits) and all(map(_is_always_falsy, exits))
    if not isinstance(node, FUNCTIONS):
        return False
    decorators = [get_last_name(decorator) for decorator in node.decorator_list]
    catching = ast.ExceptHandler, ast.With, ast.AsyncWith, ast.Return, ast.Break, ast.Continue
    return decorators in (["contextmanager"], ["asynccontextmanager"]) and not any(
        isinstance(inner, catching) for inner in iter_scope_nodes(node.body)
    )


def _is_always_falsy(method: ast.FunctionDef | ast.AsyncFunctionDef) -> bool:
    values = (n.value for n in iter_scope_nodes(method.body) if isinstance(n, ast.Return))
    return all(v is None or (isinstance(v, ast.Constant) and not v.value) for v in values)
