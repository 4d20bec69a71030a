"""Chooses where the new function is defined, and how the old one refers to it."""

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple

from smellgauge.core.errors import RefusalError
from smellgauge.refactoring.python.frames import require_static_locals
from smellgauge.refactoring.python.module import (
    FUNCTIONS,
    Module,
    get_first_line,
    get_last_line,
    get_last_name,
    iter_scope_nodes,
)
from smellgauge.refactoring.python.target import Fragment, Target
from smellgauge.refactoring.statements import Use

_IMPLICIT_CLASS_METHODS = "__new__", "__init_subclass__", "__class_getitem__"
_CLASS_RECEIVERS = "cls", "mcs", "mcls", "metacls", "klass"
_REBINDING_DECORATOR = re.compile("(?i)class|static|hybrid|dispatch")
_CLASS_SCOPE_HINT = re.compile(r"__|super|[^\0-\x7f]")  # identifiers are NFKC-normalized
_FILE_HEADER = re.compile(r"#!|\s*#.*coding[:=]")


class Site(NamedTuple):
    anchor: ast.stmt  # the new function has its indentation
    is_after: bool
    owner: str = ""  # the expression that the new method is looked up on
    decorator: str = ""

    @property
    def receiver(self) -> str:
        return "" if self.decorator == "staticmethod" else self.owner


def iter_sites(fragment: Fragment) -> Iterator[Site]:
    """Yield the sites at which every name keeps its meaning, the most natural first."""
    target = fragment.target
    has_super = any(map(_is_implicit_super, fragment.scope_nodes))
    is_in_class = any(isinstance(definition, ast.ClassDef) for definition in target.enclosing)
    is_tied = bool(fragment.variables & target.closure_variables)
    if is_in_class and _CLASS_SCOPE_HINT.search(fragment.text):
        is_tied |= any(map(_needs_class_scope, fragment.nodes))
    method = _find_method_site(target)
    if method and (is_tied or fragment.variables & target.scope.get_variables([method.owner])):
        yield method
    elif has_super:
        raise RefusalError("`super()` needs a method that is called on the same receiver")
    elif is_tied and isinstance(target.parent, ast.ClassDef):
        yield Site(target.node, True, "__class__", "staticmethod")
    elif is_tied and target.parent:
        require_static_locals(iter_scope_nodes(target.parent.body))
        yield Site(target.node, False)
    if not is_tied:
        anchor = next(n for n in target.module.tree.body if get_last_line(n) >= target.node.lineno)
        # A decorator or a class body may call the function before the next statement runs.
        yield Site(anchor, anchor is target.node and not target.node.decorator_list)


def find_insertion_line(site: Site, module: Module) -> int:
    """Return the line to insert after, or before. Comments stay with the code they describe."""
    if site.is_after:
        line, indentation = get_last_line(site.anchor), module.get_indentation(site.anchor.lineno)
        for number, text in enumerate(module.lines[line:], line + 1):
            if text.lstrip().startswith("#") and len(module.get_indentation(number)) > len(
                indentation
            ):
                line = number
            elif text.strip():
                break
        return line
    line = get_first_line(_find_first_overload(site.anchor, module))
    while line > 1 and _is_attached_comment(line - 1, module):
        line -= 1
    return line


def _is_attached_comment(line: int, module: Module) -> bool:
    text = module.lines[line - 1].strip()
    may_end_string = text.endswith(("'", '"')) or '"""' in text or "'''" in text
    is_header = line <= 2 and _FILE_HEADER.match(text)
    return text.startswith("#") and not (may_end_string or is_header)


def _find_first_overload(anchor: ast.stmt, module: Module) -> ast.stmt:
    body = module.tree.body
    for previous in reversed(body[: body.index(anchor)] if anchor in body else []):
        decorators = previous.decorator_list if isinstance(previous, FUNCTIONS) else []
        if "overload" not in map(get_last_name, decorators):
            break
        anchor = previous
    return anchor


def _find_method_site(target: Target) -> Site | None:
    """Return None unless the first parameter is certain to be an instance, or the class."""
    node, function = target.node, target.function
    parameters = [*node.args.posonlyargs, *node.args.args]
    if not (isinstance(target.parent, ast.ClassDef) and parameters):
        return None
    receiver, decorators = parameters[0].arg, {*map(get_last_name, node.decorator_list)}
    writes = Use.WRITE, Use.DELETE, Use.DEFERRED_WRITE
    rebound = function.collect_variables(range(len(function.accesses)), *writes)
    if rebound & target.scope.get_variables([receiver]) or _has_unusual_lookup(
        target.parent, target
    ):
        return None
    if any(map(_REBINDING_DECORATOR.search, decorators - {"classmethod"})):
        return None
    if "classmethod" in decorators or node.name in _IMPLICIT_CLASS_METHODS:
        return Site(node, True, receiver, "classmethod")
    is_receiver = receiver == "self" or (receiver in _CLASS_RECEIVERS and not decorators)
    return Site(node, True, receiver) if is_receiver else None


def _has_unusual_lookup(class_: ast.ClassDef, target: Target) -> bool:
    """Whether a new method would change the class, or may be missing on the receiver."""
    name = target.node.name
    if "Protocol" in map(get_last_name, class_.bases):
        return True
    for member in iter_scope_nodes(class_.body):
        match member:
            case ast.FunctionDef(name="__getattribute__"):
                return True
            case ast.Call(func=ast.Name(id=callee), args=arguments):
                wrapped = [a.id for a in arguments if isinstance(a, ast.Name)]
                if callee == name or (name in wrapped and _REBINDING_DECORATOR.search(callee)):
                    return True
    borrowed = rf"(?<![`.\w]){class_.name}\.{name}\b(?!\(\s*(?:self|cls)\b|[`'\"])"
    is_class_method = "classmethod" in map(get_last_name, target.node.decorator_list)
    return not is_class_method and re.search(borrowed, target.module.text) is not None


def _is_implicit_super(node: ast.AST) -> bool:
    return isinstance(node, ast.Call) and get_last_name(node.func) == "super" and not node.args


def _needs_class_scope(node: ast.AST) -> bool:
    """A private name is mangled in a class, and `__class__` exists only there."""
    if isinstance(node, ast.Constant):
        return False
    if _is_implicit_super(node) or (isinstance(node, ast.Name) and node.id == "__class__"):
        return True
    fields = (value for _, value in ast.iter_fields(node))
    names = (item for value in fields for item in (value if type(value) is list else [value]))
    return any(type(n) is str and n.startswith("__") and not n.endswith("__") for n in names)
