"""A parsed Python module, and what its names refer to."""

import ast
import builtins
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property

from smellgauge.core.errors import RefusalError

type FunctionNode = ast.FunctionDef | ast.AsyncFunctionDef
type Definition = FunctionNode | ast.ClassDef

FUNCTIONS = ast.FunctionDef, ast.AsyncFunctionDef
DEFINITIONS = *FUNCTIONS, ast.ClassDef
_SCOPES = *DEFINITIONS, ast.Lambda
_NAMED = *DEFINITIONS, ast.ExceptHandler, ast.MatchAs, ast.MatchStar
_BLOCK_ITEMS = ast.stmt, ast.ExceptHandler, ast.match_case


class Module:
    def __init__(self, text: str) -> None:
        """Lines of `text` end in LF."""
        self.text = text
        self.lines = text.split("\n")
        with refuse_syntax_errors("the file is not valid Python 3.14"):
            self.tree = ast.parse(text)

    @cached_property
    def bindings(self) -> dict[str, list[ast.AST]]:
        """The nodes that bind each global name. `*` stands for a star import."""
        bindings: dict[str, list[ast.AST]] = {}
        for node in iter_scope_nodes(self.tree.body):
            if name := get_bound_name(node):
                bindings.setdefault(name, []).append(node)
        return bindings

    @cached_property
    def imports(self) -> dict[str, str]:
        """The dotted name of each global that only imports bind."""
        imports: dict[str, str] = {}
        for node in iter_scope_nodes(self.tree.body):
            if isinstance(node, ast.Import):
                imports |= {a.asname: a.name for a in node.names if a.asname}
                roots = (a.name.partition(".")[0] for a in node.names if not a.asname)
                imports |= {root: root for root in roots}
            elif isinstance(node, ast.ImportFrom):
                prefix = "." * node.level + (node.module or "")
                imports |= {a.asname or a.name: f"{prefix}.{a.name}" for a in node.names}
        return {name: path for name, path in imports.items() if len(self.bindings[name]) == 1}

    def is_builtin(self, name: str) -> bool:
        return hasattr(builtins, name) and name not in self.bindings and "*" not in self.bindings

    def resolve_name(self, node: ast.expr) -> str:
        """Return the dotted name of a builtin or an import, or "" for anything else."""
        if isinstance(node, ast.Attribute):
            owner = self.resolve_name(node.value)
            return owner and f"{owner}.{node.attr}"
        if isinstance(node, ast.Name):
            return node.id if self.is_builtin(node.id) else self.imports.get(node.id, "")
        return ""

    def find_definitions(self, line: int) -> list[Definition]:
        """Return the definitions around `line`, outermost first."""
        path: list[Definition] = []
        node: ast.AST | None = self.tree
        while node:
            children = (child for child in list_children(node) if isinstance(child, _BLOCK_ITEMS))
            node = next((child for child in children if _contains_line(child, line)), None)
            if isinstance(node, DEFINITIONS):
                path.append(node)
        return path

    def get_indentation(self, line: int) -> str:
        text = self.lines[line - 1]
        return text[: len(text) - len(text.lstrip(" \t\f"))].rpartition("\f")[2]

    def get_column(self, line: int, byte_offset: int) -> int:
        """Convert an offset of `ast`, in UTF-8 bytes, to an index into the line."""
        return len(self.lines[line - 1].encode()[:byte_offset].decode())


@contextmanager
def refuse_syntax_errors(context: str) -> Iterator[None]:
    with warnings.catch_warnings(action="ignore"):
        try:
            yield
        except SyntaxError as error:
            raise RefusalError(f"{context}: {error.msg} on line {error.lineno}") from None
        except (ValueError, MemoryError) as error:
            raise RefusalError(f"{context}: {error}") from None


def get_first_line(node: ast.stmt) -> int:
    decorators = node.decorator_list if isinstance(node, DEFINITIONS) else []
    return decorators[0].lineno if decorators else node.lineno


def get_last_line(node: ast.stmt | ast.expr) -> int:
    return node.end_lineno or node.lineno


def get_last_name(node: ast.expr) -> str:
    """Return `c` for `a.b.c`, `a.b.c(x)` and `a.b.c[x]`."""
    match node:
        case ast.Name(id=name) | ast.Attribute(attr=name):
            return name
        case ast.Call(func=inner) | ast.Subscript(value=inner) | ast.Await(value=inner):
            return get_last_name(inner)
    return ""


def get_bound_name(node: ast.AST) -> str | None:
    match node:
        case ast.Name():
            return None if isinstance(node.ctx, ast.Load) else node.id
        case ast.alias():
            return node.asname or node.name.partition(".")[0]
        case ast.arg(arg=name) | ast.MatchMapping(rest=name):
            return name
    return node.name if isinstance(node, _NAMED) else None


def list_parameters(arguments: ast.arguments) -> list[ast.arg]:
    groups = arguments.posonlyargs, arguments.args, [arguments.vararg], arguments.kwonlyargs
    return [parameter for group in (*groups, [arguments.kwarg]) for parameter in group if parameter]


def list_children(node: ast.AST) -> list[ast.AST]:
    """Like `ast.iter_child_nodes`, without the `ctx` markers, and several times as fast."""
    children: list[ast.AST] = []
    if type(node) is not ast.Name and type(node) is not ast.Constant:
        for field in node._fields:
            value = getattr(node, field)
            if type(value) is list:
                children += [item for item in value if isinstance(item, ast.AST)]
            elif field != "ctx" and isinstance(value, ast.AST):
                children.append(value)
    return children


def list_nodes(roots: Iterable[ast.AST]) -> list[ast.AST]:
    """Return `roots` and their descendants, each after its parent."""
    nodes = [*roots]
    for node in nodes:
        nodes.extend(list_children(node))
    return nodes


def iter_scope_nodes(roots: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """Yield `roots` and their descendants in preorder, without the bodies of nested scopes."""
    pending = [*roots][::-1]
    while pending:
        yield (node := pending.pop())
        if isinstance(node, _SCOPES):
            pending += list_definition_operands(node)
        else:
            pending += list_children(node)[::-1]


def iter_definitions(node: ast.AST) -> Iterator[Definition]:
    for child in list_children(node):
        if isinstance(child, DEFINITIONS):
            yield child
        if isinstance(child, _BLOCK_ITEMS):
            yield from iter_definitions(child)


def list_definition_operands(node: Definition | ast.Lambda) -> list[ast.expr]:
    """Return the expressions that the enclosing scope evaluates to create `node`."""
    decorators = [] if isinstance(node, ast.Lambda) else node.decorator_list
    if isinstance(node, ast.ClassDef):
        return [*decorators, *node.bases, *(keyword.value for keyword in node.keywords)]
    return [*decorators, *node.args.defaults, *filter(None, node.args.kw_defaults)]


def _contains_line(node: ast.stmt | ast.ExceptHandler | ast.match_case, line: int) -> bool:
    if isinstance(node, ast.stmt):
        return get_first_line(node) <= line <= get_last_line(node)
    return node.body[0].lineno <= line <= get_last_line(node.body[-1])
