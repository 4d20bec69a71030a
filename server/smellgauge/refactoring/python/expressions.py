"""The reads, writes and captures of Python expressions, in evaluation order."""

import ast
from collections.abc import Callable, Iterable
from itertools import chain

from smellgauge.refactoring.flow import (
    BRANCH,
    EMPTY,
    FALSE,
    MAY_RAISE,
    NORMAL,
    Flow,
    create_conditional,
    create_delete,
    create_jump,
    create_loop,
    create_optional,
    create_read,
    create_write,
    summarize_redirection,
    summarize_sequence,
)
from smellgauge.refactoring.python.module import Definition, list_children, list_definition_operands
from smellgauge.refactoring.statements import Access, Function, Use

type Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
type FreeUses = Iterable[tuple[Use, str]]

# Builtins that keep neither a generator nor a `key` function after they return.
_CONSUMERS = {"all", "any", "dict", "frozenset", "list", "max", "min", "next", "set"}
_CONSUMERS |= {"sorted", "sum", "tuple"}
_USES = {ast.Load: Use.READ, ast.Store: Use.WRITE, ast.Del: Use.DELETE}
_DEFERRED = {Use.READ: Use.DEFERRED_READ, Use.WRITE: Use.DEFERRED_WRITE}
_DEFERRED[Use.DELETE] = Use.DEFERRED_WRITE
_EVALUATED_CONDITION = summarize_sequence([MAY_RAISE, BRANCH])


class Variables:
    """Records the accesses to the names of one scope."""

    def __init__(self, function: Function[ast.stmt]) -> None:
        self.function = function
        self.bits: dict[str, int] = {}
        self.hidden: frozenset[str] = frozenset()  # targets of the enclosing comprehensions
        self.is_deferred = False  # inside a generator expression

    def get_variable(self, name: str) -> int:
        if name not in self.bits:
            self.bits[name] = self.function.add_variable(name)
        return self.bits[name]

    def record_use(self, use: Use, name: str) -> Flow:
        """A closure's access counts as a read where the closure is created."""
        if name in self.hidden:
            return MAY_RAISE
        variable = self.get_variable(name)
        if self.is_deferred:
            if use is Use.WRITE:
                self.function.accesses.append(Access(Use.DECLARE, variable))
            use = _DEFERRED.get(use, use)
        self.function.accesses.append(Access(use, variable))
        if use is Use.WRITE:
            return create_write(variable)
        if use is Use.DELETE:
            return summarize_sequence([create_read(variable), create_delete(variable)])
        return EMPTY if use is Use.DECLARE else create_read(variable)


class ExpressionLowering:
    def __init__(
        self,
        variables: Variables,
        is_builtin: Callable[[str], bool],
        list_free_uses: Callable[[Definition | ast.Lambda], FreeUses],
    ) -> None:
        self._variables = variables
        self._is_builtin = is_builtin
        self._list_free_uses = list_free_uses
        self._consumed: set[ast.AST] = set()  # closures that end with the call around them

    def lower_all(self, nodes: Iterable[ast.AST | None]) -> Flow:
        return summarize_sequence([self.lower_node(node) for node in nodes if node])

    def lower_node(self, node: ast.AST) -> Flow:
        match node:
            case ast.Name():
                return self._variables.record_use(_USES[type(node.ctx)], node.id)
            case ast.Constant() | ast.operator():
                return EMPTY
            case ast.Attribute():
                return summarize_sequence([self.lower_node(node.value), MAY_RAISE])
            case ast.Tuple(ctx=ast.Store()) | ast.List(ctx=ast.Store()):
                return summarize_sequence([MAY_RAISE, self.lower_all(node.elts)])
            case ast.NamedExpr():
                return self.lower_all([node.value, node.target])
            case ast.Lambda():
                return self.lower_closure(node)
            case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
                return self._lower_comprehension(node)
        return summarize_sequence([self._lower_operands(node), MAY_RAISE])

    def lower_condition(self, node: ast.expr) -> Flow:
        """The result takes the exit FALSE if `node` is false."""
        match node:
            case ast.BoolOp():
                self._variables.function.count_decisions(len(node.values) - 1)
                flow, *others = map(self.lower_condition, node.values)
                undecided = NORMAL if isinstance(node.op, ast.And) else FALSE
                for other in others:
                    flow = summarize_redirection(flow, {undecided: other})
                return flow
            case ast.UnaryOp(op=ast.Not()):
                operand = self.lower_condition(node.operand)
                return create_conditional(operand, create_jump(FALSE))
            case ast.Constant(value=True | 1):
                return EMPTY
        return summarize_sequence([self.lower_node(node), _EVALUATED_CONDITION])

    def lower_closure(self, node: Definition | ast.Lambda) -> Flow:
        parts = [self.lower_all(list_definition_operands(node))]
        for use, name in self._list_free_uses(node):
            effective_use = use if node in self._consumed else _DEFERRED.get(use, use)
            parts.append(self._variables.record_use(effective_use, name))
        return summarize_sequence([*parts, MAY_RAISE])

    def lower_deferred(self, nodes: Iterable[ast.AST | None]) -> Flow:
        was_deferred, self._variables.is_deferred = self._variables.is_deferred, True
        flow = self.lower_all(nodes)
        self._variables.is_deferred = was_deferred
        return flow

    def _lower_operands(self, node: ast.AST) -> Flow:
        match node:
            case ast.BoolOp():
                return create_conditional(self.lower_condition(node), EMPTY)
            case ast.IfExp():
                self._variables.function.count_decisions()
                condition = self.lower_condition(node.test)
                return create_conditional(
                    condition, *map(self.lower_node, (node.body, node.orelse))
                )
            case ast.Compare(comparators=[first, _, *_]):
                head = self.lower_all([node.left, first])
                rest = [create_optional(self.lower_node(n)) for n in node.comparators[1:]]
                return summarize_sequence([head, *chain(*((MAY_RAISE, flow) for flow in rest))])
            case ast.Dict():
                return self.lower_all(chain(*zip(node.keys, node.values, strict=True)))
            case ast.Call():
                self._consumed.update(self._list_consumed_arguments(node))
        return self.lower_all(list_children(node))

    def _list_consumed_arguments(self, call: ast.Call) -> list[ast.expr]:
        match call.func:
            case ast.Attribute(value=ast.Constant(), attr="join"):
                return call.args
            case ast.Name(id=name) if name in _CONSUMERS and self._is_builtin(name):
                is_ordering = name in ("min", "max", "sorted")
                keys = [k.value for k in call.keywords if is_ordering and k.arg == "key"]
                return keys if is_ordering and len(call.args) > 1 else [*call.args[:1], *keys]
        return []

    def _lower_comprehension(self, node: Comprehension) -> Flow:
        variables = self._variables
        first_iterable = self.lower_node(node.generators[0].iter)
        enclosing = variables.hidden, variables.is_deferred
        targets = (n for clause in node.generators for n in ast.walk(clause.target))
        variables.hidden |= {
            n.id for n in targets if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)
        }
        variables.is_deferred |= isinstance(node, ast.GeneratorExp) and node not in self._consumed
        parts = []
        for index, clause in enumerate(node.generators):
            variables.function.count_decisions(1 + len(clause.ifs))
            parts.append(self.lower_all([clause.iter if index else None, clause.target]))
            parts += [BRANCH, *map(self.lower_condition, clause.ifs)]
        element = [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]
        body = create_conditional(summarize_sequence(parts), self.lower_all(element))
        variables.hidden, variables.is_deferred = enclosing
        return summarize_sequence([first_iterable, create_loop(_EVALUATED_CONDITION, body)])
