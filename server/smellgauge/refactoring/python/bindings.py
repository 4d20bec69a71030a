"""Python's binding rules: lowers a function's statements to control flow and accesses."""

import ast
from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from operator import or_
from typing import Any, NamedTuple

from smellgauge.refactoring import flow as flows
from smellgauge.refactoring.flow import BRANCH, EMPTY, MAY_RAISE, NORMAL, RAISE, Chain, Flow
from smellgauge.refactoring.python.context_managers import ContextManagers
from smellgauge.refactoring.python.expressions import ExpressionLowering, Variables
from smellgauge.refactoring.python.module import (
    Definition,
    Module,
    get_bound_name,
    get_first_line,
    get_last_line,
    list_parameters,
)
from smellgauge.refactoring.statements import Function, Shape, Span, Use

JUMPS = {ast.Return: flows.RETURN, ast.Break: flows.BREAK, ast.Continue: flows.CONTINUE}
_NEVER_RETURNING = "sys.exit", "typing.assert_never"
_SHAPES: dict[type[ast.stmt], Shape] = {
    **dict.fromkeys((ast.If, ast.Match), Shape.BRANCH),
    **dict.fromkeys((ast.For, ast.AsyncFor, ast.While), Shape.LOOP),
    **dict.fromkeys((ast.With, ast.AsyncWith), Shape.SCOPE),
    **dict.fromkeys((ast.Try, ast.TryStar), Shape.GUARDED),
}


class Environment(NamedTuple):
    module: Module
    local_names: set[str]  # bound anywhere in the outermost function
    context_managers: ContextManagers

    def is_builtin(self, name: str) -> bool:
        return name not in self.local_names and self.module.is_builtin(name)


class Scope:
    """The lowered body of one function, lambda or class."""

    def __init__(self, node: Definition | ast.Lambda, environment: Environment) -> None:
        self.node = node
        self.function: Function[ast.stmt] = Function()
        self.variables = Variables(self.function)
        self.declarations: dict[str, str] = {}  # "global" or "nonlocal", by name
        parameters = [] if isinstance(node, ast.ClassDef) else list_parameters(node.args)
        names = [parameter.arg for parameter in parameters] + list_type_parameters(node)
        self.parameters = self.get_variables(names)
        lowering = _StatementLowering(self, environment)
        if isinstance(node, ast.Lambda):
            self.body = lowering.expressions.lower_node(node.body)
        else:
            self.body = lowering.lower_block(node.body)
        everything = range(len(self.function.accesses))
        bound = self.function.collect_variables(everything, Use.WRITE, Use.DELETE, Use.DECLARE)
        declared = self.get_variables([*self.declarations])
        self.function.local_variables = (bound | self.parameters) & ~declared

    def get_variables(self, names: Sequence[str]) -> int:
        return reduce(or_, map(self.variables.get_variable, names), 0)

    def iter_free_uses(self) -> Iterator[tuple[Use, str]]:
        """Yield the uses of enclosing scopes' names. A class body does not hide its own names."""
        is_class = isinstance(self.node, ast.ClassDef)
        for use, variable in dict.fromkeys(self.function.accesses):
            name = self.function.names[variable.bit_length() - 1]
            if variable & self.function.local_variables or self.declarations.get(name) == "global":
                if is_class and use in (Use.READ, Use.DEFERRED_READ, Use.DEFERRED_WRITE):
                    yield use, name
            else:
                yield (Use.READ if use is Use.DECLARE else use), name


def list_type_parameters(node: Definition | ast.Lambda) -> list[str]:
    parameters = [] if isinstance(node, ast.Lambda) else node.type_params
    kinds = ast.TypeVar, ast.TypeVarTuple, ast.ParamSpec
    return [parameter.name for parameter in parameters if isinstance(parameter, kinds)]


class _StatementLowering:
    def __init__(self, scope: Scope, environment: Environment) -> None:
        self.scope = scope
        self.environment = environment
        self.expressions = ExpressionLowering(
            scope.variables,
            environment.is_builtin,
            lambda node: Scope(node, environment).iter_free_uses(),
        )

    def lower_block(self, nodes: Sequence[ast.stmt]) -> Flow:
        statements = []
        for index, node in enumerate(nodes):
            text = self.environment.module.lines[node.lineno - 1]
            is_elif = isinstance(node, ast.If) and text.lstrip().startswith("elif")
            end_line = get_last_line(node)
            span = Span(
                get_first_line(node),
                end_line,
                not (is_elif or text[: node.col_offset].strip()),
                node is nodes[-1] or nodes[index + 1].lineno > end_line,
            )
            shape = Shape.CHAINED_BRANCH if is_elif else _SHAPES.get(type(node), Shape.SIMPLE)
            statements.append(
                self.scope.function.add_statement(node, span, shape, self._lower_node)
            )
        return self.scope.function.add_block(statements)

    def bind_name(self, name: str | None) -> Flow:
        return self.scope.variables.record_use(Use.WRITE, name) if name else EMPTY

    def _lower_node(self, node: ast.stmt) -> Flow:
        if lower := _LOWERINGS.get(type(node)):
            return lower(self, node)
        operands = self.expressions.lower_all(ast.iter_child_nodes(node))
        if isinstance(node, ast.Raise) or self._is_exit_call(node):
            return Chain(operands, flows.create_jump(RAISE))
        return Chain(operands, flows.create_jump(JUMPS.get(type(node), NORMAL)))

    def _is_exit_call(self, node: ast.stmt) -> bool:
        match node:
            case ast.Expr(ast.Call(ast.Name(id=root) | ast.Attribute(ast.Name(id=root)) as callee)):
                is_exit = self.environment.module.resolve_name(callee) in _NEVER_RETURNING
                return is_exit and root not in self.environment.local_names
        return False


def _lower_assignment(lowering: _StatementLowering, node: ast.Assign) -> Flow:
    return lowering.expressions.lower_all([node.value, *node.targets])


def _lower_augmented_assignment(lowering: _StatementLowering, node: ast.AugAssign) -> Flow:
    lower = lowering.expressions.lower_node
    if not isinstance(node.target, ast.Name):
        return Chain(lower(node.target), lower(node.value), MAY_RAISE)
    read = lowering.scope.variables.record_use(Use.READ, node.target.id)
    return Chain(read, lower(node.value), MAY_RAISE, lower(node.target))


def _lower_annotated_assignment(lowering: _StatementLowering, node: ast.AnnAssign) -> Flow:
    """The annotation is not evaluated, but type checkers need its names in scope."""
    if node.value is None and isinstance(node.target, ast.Name):
        lowering.scope.variables.record_use(Use.DECLARE, node.target.id)
        return lowering.expressions.lower_node(node.annotation)
    return lowering.expressions.lower_all([node.annotation, node.value, node.target])


def _lower_import(lowering: _StatementLowering, node: ast.Import | ast.ImportFrom) -> Flow:
    return Chain(*(Chain(MAY_RAISE, lowering.bind_name(get_bound_name(a))) for a in node.names))


def _lower_declaration(lowering: _StatementLowering, node: ast.Global | ast.Nonlocal) -> Flow:
    for name in node.names:
        lowering.scope.declarations[name] = type(node).__name__.lower()
        lowering.scope.variables.record_use(Use.DECLARE, name)
    return EMPTY


def _lower_definition(lowering: _StatementLowering, node: Definition) -> Flow:
    annotations: list[ast.AST | None] = [*node.type_params]
    if not isinstance(node, ast.ClassDef):
        annotations += [node.returns, *(p.annotation for p in list_parameters(node.args))]
    closure = lowering.expressions.lower_closure(node)
    deferred = lowering.expressions.lower_deferred(annotations)
    return Chain(closure, deferred, lowering.bind_name(node.name))


def _lower_type_alias(lowering: _StatementLowering, node: ast.TypeAlias) -> Flow:
    value = lowering.expressions.lower_deferred([*node.type_params, node.value])
    return Chain(value, lowering.bind_name(node.name.id))


def _lower_assertion(lowering: _StatementLowering, node: ast.Assert) -> Flow:
    """`python -O` skips it."""
    condition = lowering.expressions.lower_condition(node.test)
    failure = Chain(lowering.expressions.lower_all([node.msg]), flows.create_jump(RAISE))
    return flows.create_optional(flows.create_conditional(condition, EMPTY, failure))


def _lower_if(lowering: _StatementLowering, node: ast.If) -> Flow:
    lowering.scope.function.count_decisions()
    condition = lowering.expressions.lower_condition(node.test)
    return flows.create_conditional(condition, *map(lowering.lower_block, (node.body, node.orelse)))


def _lower_loop(lowering: _StatementLowering, node: ast.While | ast.For | ast.AsyncFor) -> Flow:
    lowering.scope.function.count_decisions()
    if isinstance(node, ast.While):
        iterable, condition = EMPTY, lowering.expressions.lower_condition(node.test)
    else:
        iterable = lowering.expressions.lower_node(node.iter)
        condition = Chain(MAY_RAISE, BRANCH, lowering.expressions.lower_node(node.target))
    body, orelse = map(lowering.lower_block, (node.body, node.orelse))
    return Chain(iterable, flows.create_loop(condition, body, orelse=orelse))


def _lower_with(lowering: _StatementLowering, node: ast.With | ast.AsyncWith) -> Flow:
    lower = lowering.expressions.lower_all
    items = [(item, lower([item.context_expr]), lower([item.optional_vars])) for item in node.items]
    flow = lowering.lower_block(node.body)
    for item, manager, target in reversed(items):
        flow = flows.create_finally(Chain(target, flow), MAY_RAISE)
        if lowering.environment.context_managers.may_suppress(item.context_expr):
            flow = flows.Redirection(flow, {RAISE: MAY_RAISE})
        flow = Chain(manager, MAY_RAISE, flow)
    return flow


def _lower_try(lowering: _StatementLowering, node: ast.Try | ast.TryStar) -> Flow:
    body = lowering.lower_block(node.body)
    arms = [_lower_handler(lowering, handler) for handler in node.handlers]
    if isinstance(node, ast.TryStar):  # several handlers may run, also after one has raised
        optional = (flows.create_conditional(*arm) for arm in arms)
        handlers: Flow = Chain(*(flows.Redirection(a, {RAISE: EMPTY}) for a in optional), MAY_RAISE)
    else:
        handlers = flows.create_cascade(arms, flows.create_jump(RAISE))
    flow = flows.Redirection(body, {RAISE: handlers, NORMAL: lowering.lower_block(node.orelse)})
    if not node.finalbody:
        return flow
    return flows.create_finally(flow, lowering.lower_block(node.finalbody))


def _lower_handler(lowering: _StatementLowering, node: ast.ExceptHandler) -> tuple[Flow, Flow]:
    lowering.scope.function.count_decisions()
    condition = Chain(lowering.expressions.lower_node(node.type), BRANCH) if node.type else EMPTY
    body = Chain(lowering.bind_name(node.name), lowering.lower_block(node.body))
    if node.name is None:
        return condition, body
    lowering.bind_name(node.name)  # the implicit deletion assigns None first, so it reads nothing
    deletion = flows.create_delete(lowering.scope.variables.get_variable(node.name))
    return condition, flows.create_finally(body, deletion)


def _lower_match(lowering: _StatementLowering, node: ast.Match) -> Flow:
    subject, arms = lowering.expressions.lower_node(node.subject), []
    for case in node.cases:
        nodes = [*ast.walk(case.pattern)]
        parts = [lowering.expressions.lower_all(n for n in nodes if isinstance(n, ast.Name))]
        if not (isinstance(case.pattern, ast.MatchAs) and case.pattern.pattern is None):
            lowering.scope.function.count_decisions()
            parts += [MAY_RAISE, BRANCH]
        parts += [lowering.bind_name(get_bound_name(n)) for n in nodes]
        parts += [lowering.expressions.lower_condition(case.guard)] if case.guard else []
        arms.append((Chain(*parts), lowering.lower_block(case.body)))
    return Chain(subject, flows.create_cascade(arms, EMPTY))


_LOWERINGS: dict[type[ast.stmt], Callable[[_StatementLowering, Any], Flow]] = {
    ast.Assign: _lower_assignment,
    ast.AugAssign: _lower_augmented_assignment,
    ast.AnnAssign: _lower_annotated_assignment,
    ast.TypeAlias: _lower_type_alias,
    ast.Assert: _lower_assertion,
    ast.If: _lower_if,
    ast.Match: _lower_match,
    **dict.fromkeys((ast.Import, ast.ImportFrom), _lower_import),
    **dict.fromkeys((ast.Global, ast.Nonlocal), _lower_declaration),
    **dict.fromkeys((ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef), _lower_definition),
    **dict.fromkeys((ast.While, ast.For, ast.AsyncFor), _lower_loop),
    **dict.fromkeys((ast.With, ast.AsyncWith), _lower_with),
    **dict.fromkeys((ast.Try, ast.TryStar), _lower_try),
}
