"""Checks an edit with CPython's compiler, independently of the analysis that produced it."""

import ast
import symtable
from collections.abc import Iterator, Sequence
from itertools import takewhile

from smellgauge.core.errors import RefusalError
from smellgauge.core.locations import TextEdit
from smellgauge.refactoring.drafts import apply_line_edits
from smellgauge.refactoring.python.bindings import JUMPS
from smellgauge.refactoring.python.module import (
    DEFINITIONS,
    get_first_line,
    get_last_line,
    iter_definitions,
    refuse_syntax_errors,
)
from smellgauge.refactoring.python.target import Fragment, Target

_FAILURE = "the edit failed verification"


def verify_edit(fragment: Fragment, edits: Sequence[TextEdit], name: str, inserted: range) -> None:
    """`inserted` has the numbers that the new function's lines get."""
    node, old_text = fragment.target.node, _blank_unrelated_code(fragment.target)
    new_text = apply_line_edits(old_text, edits)
    with refuse_syntax_errors(_FAILURE):
        tree = ast.parse(new_text)
        compile(tree, "<edit>", "exec", dont_inherit=True)
        old, new = (symtable.symtable(text, "<edit>", "exec") for text in (old_text, new_text))
    definitions = (d for d in iter_definitions(tree) if d.name == name and d.lineno in inserted)
    helper = next(definitions, None)
    if helper is None or not _has_same_code(fragment, helper.body):
        raise RefusalError(f"{_FAILURE}: indenting the range would change its meaning")
    new_line = node.lineno + len(inserted) * (inserted.start <= node.lineno)
    before = _collect_outer_names(old, {(node.name, node.lineno)})
    after = _collect_outer_names(new, {(node.name, new_line), (name, helper.lineno)})
    is_called = any(n == name for _, n in after) or f".{name}(" in new_text
    changed = {n for _, n in before ^ after} - {name, "__class__"}
    if changed or not is_called:
        raise RefusalError(f"`{min(changed, default=name)}` would refer to a different variable")


def _blank_unrelated_code(target: Target) -> str:
    """Other definitions of the module and of enclosing classes bind nothing in the function."""
    lines, line = [*target.module.lines], target.node.lineno
    classes = takewhile(lambda definition: isinstance(definition, ast.ClassDef), target.enclosing)
    for node in (*target.module.tree.body, *(m for class_ in classes for m in class_.body)):
        first, last = get_first_line(node), get_last_line(node)
        if isinstance(node, DEFINITIONS) and not first <= line <= last:
            lines[first - 1 : last] = [""] * (last - first + 1)
    return "\n".join(lines)


def _has_same_code(fragment: Fragment, body: list[ast.stmt]) -> bool:
    jumps = {jump.node for jump in fragment.jumps}

    def compare_nodes(old: object, new: object) -> bool:
        if isinstance(old, list) and isinstance(new, list):
            return len(old) == len(new) and all(map(compare_nodes, old, new, strict=True))
        if not (isinstance(old, ast.AST) and isinstance(new, ast.AST)):
            return old == new
        if type(old) in JUMPS and old in jumps:
            return isinstance(new, ast.Return) and _has_same_result(old, new)
        if isinstance(old, ast.Constant) and old in fragment.stack_levels:
            return ast.unparse(new) == str(fragment.stack_levels[old])
        fields = ((getattr(old, field), getattr(new, field)) for field in old._fields)
        return type(old) is type(new) and all(compare_nodes(*pair) for pair in fields)

    starts = range(min(3, len(body)))  # after a `global` and a `nonlocal` statement
    return any(compare_nodes(fragment.roots, body[i : i + len(fragment.roots)]) for i in starts)


def _has_same_result(old: ast.AST, new: ast.Return) -> bool:
    value = old.value if isinstance(old, ast.Return) else None
    if value is None or isinstance(value, ast.Constant):  # the caller may return it instead
        return True
    elements = new.value.elts if isinstance(new.value, ast.Tuple) else []
    return any(node and ast.compare(value, node) for node in (new.value, *elements))


def _collect_outer_names(
    module: symtable.SymbolTable, functions: set[tuple[str, int]]
) -> set[tuple[str, str]]:
    """Return the scope and name of each global and free variable that `functions` use."""
    names = set()
    for table in _iter_tables(module):
        if table.get_type() == "function" and (table.get_name(), table.get_lineno()) in functions:
            names |= {("free", s.get_name()) for s in table.get_symbols() if s.is_free()}
            symbols = (symbol for inner in _iter_tables(table) for symbol in inner.get_symbols())
            names |= {("global", s.get_name()) for s in symbols if s.is_global()}
    return names


def _iter_tables(table: symtable.SymbolTable) -> Iterator[symtable.SymbolTable]:
    yield table
    for child in table.get_children():
        yield from _iter_tables(child)
