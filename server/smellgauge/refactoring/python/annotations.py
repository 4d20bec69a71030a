"""The annotations that the old function states for the new function's parameters and results."""

import ast
import re
from collections.abc import Iterator

from smellgauge.refactoring.python.bindings import list_type_parameters
from smellgauge.refactoring.python.module import (
    DEFINITIONS,
    get_bound_name,
    get_last_line,
    iter_scope_nodes,
    list_parameters,
)
from smellgauge.refactoring.python.target import Target


class Annotations:
    """Quotes an annotation that could fail if it were evaluated with the new `def` statement."""

    def __init__(self, target: Target) -> None:
        self._target = target
        self._texts: dict[str, str] = {}
        members = target.parent.body if isinstance(target.parent, ast.ClassDef) else []
        # In a new method's signature, these would hide the globals and builtins of their name.
        self._hidden = target.local_names | {*map(get_bound_name, iter_scope_nodes(members))}
        arguments = target.node.args
        self.is_annotated = bool(target.node.returns) or any(
            parameter.annotation for parameter in list_parameters(arguments)
        )
        for name, annotation in self._iter_annotations():
            if text := self._format_annotation(annotation):
                self._texts.setdefault(name, text)
        for parameter, template in (
            (arguments.vararg, "tuple[{}, ...]"),
            (arguments.kwarg, "dict[str, {}]"),
        ):
            text = self._texts.pop(parameter.arg, "") if parameter else ""
            is_unpacked = text.startswith(("*", "Unpack")) or text.endswith((".args", ".kwargs"))
            if parameter and text and not (is_unpacked or {"tuple", "dict"} & self._hidden):
                self._texts[parameter.arg] = template.format(text)

    def format_parameter(self, name: str) -> str:
        return f"{name}: {self._texts[name]}" if name in self._texts else name

    def format_outputs(self, names: list[str]) -> str | None:
        if not names:
            return "None" if self.is_annotated else None
        if not all(name in self._texts for name in names) or "tuple" in self._hidden:
            return None
        types = ", ".join(self._texts[name] for name in names)
        return types if len(names) == 1 else f"tuple[{types}]"

    def format_result(self) -> str | None:
        node = self._target.node
        is_generator = any(
            isinstance(inner, ast.Yield | ast.YieldFrom) for inner in self._target.scope_nodes
        )
        return self._format_annotation(node.returns) if node.returns and not is_generator else None

    def format_type_parameters(self, signature: str) -> str:
        node = self._target.node
        if {*re.findall(r"\w+", signature)}.isdisjoint(list_type_parameters(node)):
            return ""
        return f"[{', '.join(map(ast.unparse, node.type_params))}]"

    def _iter_annotations(self) -> Iterator[tuple[str, ast.expr]]:
        for parameter in list_parameters(self._target.node.args):
            if parameter.annotation:
                yield parameter.arg, parameter.annotation
        for node in self._target.scope_nodes:
            if isinstance(node, ast.AnnAssign) and isinstance(node.target, ast.Name):
                yield node.target.id, node.annotation

    def _format_annotation(self, annotation: ast.expr) -> str | None:
        names = {node.id for node in ast.walk(annotation) if isinstance(node, ast.Name)}
        is_inert = not any(isinstance(node, ast.NamedExpr) for node in ast.walk(annotation))
        if not (is_inert and names.isdisjoint(self._hidden)):
            return None
        module, text = self._target.module, ast.unparse(annotation)
        if "\\" not in text and '"' not in text:
            text = text.replace("'", '"')
        is_postponed = module.imports.get("annotations") == "__future__.annotations"
        if is_postponed or (self._is_evaluable(annotation) and all(map(self._is_defined, names))):
            return text
        return repr(text) if '"' in text else f'"{text}"'

    def _is_evaluable(self, annotation: ast.expr) -> bool:
        """Python never evaluates a local variable's annotation, so evaluating it may fail."""
        nodes = [*ast.walk(annotation)]
        if annotation.lineno < self._target.node.body[0].lineno:
            return not any(isinstance(node, ast.Call) for node in nodes)
        resolve_name = self._target.module.resolve_name
        operands = [n.value for n in nodes if isinstance(n, ast.Subscript)]
        operands += [n for n in nodes if isinstance(n, ast.Attribute | ast.Call)]
        has_string = any(isinstance(n, ast.Constant) and isinstance(n.value, str) for n in nodes)
        is_union = any(isinstance(node, ast.BinOp) for node in nodes)
        generics = "list", "dict", "set", "tuple", "frozenset", "type", "typing.", "collections."
        return not (has_string and is_union) and all(
            resolve_name(operand).startswith(generics) for operand in operands
        )

    def _is_defined(self, name: str) -> bool:
        """Whether `name` is bound unconditionally before the function's top-level statement."""
        target, module = self._target, self._target.module
        if name in list_type_parameters(target.node) or module.is_builtin(name):
            return True
        binders = {*module.bindings.get(name, ())}
        for node in module.tree.body:
            if get_last_line(node) >= target.node.lineno:
                break
            is_simple = isinstance(node, ast.Import | ast.ImportFrom | ast.Assign | ast.TypeAlias)
            if binders.intersection(ast.iter_child_nodes(node) if is_simple else [node]):
                return is_simple or isinstance(node, DEFINITIONS)
        return False
