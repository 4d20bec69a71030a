"""The single pass over a syntax tree. Its loop is the hot path of every command."""

from collections.abc import Callable, Iterable, Sequence

from tree_sitter import Node

from smellgauge.core.facts import Import
from smellgauge.languages.grammar import Grammar
from smellgauge.languages.syntax import FunctionHeader, Role, Span
from smellgauge.metrics.counters import ScopeCounters

Handler = Callable[["MetricsVisitor", Node], object]
# The most frequent roles are handled inline, to avoid a function call for each node.
Step = Handler | Role
_OPERATOR, _NAME, _PLAIN, _IGNORED = Role.OPERATOR, Role.NAME, Role.PLAIN, Role.IGNORED
_LITERAL, _TYPE_NAME = Role.LITERAL, Role.TYPE_NAME


class MetricsVisitor:
    def __init__(self, source: bytes, grammar: Grammar, steps: Sequence[Step]) -> None:
        self.source = source
        self.grammar = grammar
        self.syntax = grammar.syntax
        self.roles = grammar.roles
        self._steps = steps
        # Prefixes a member of the receiver in languages without an implicit receiver.
        self.member_prefix = b"" if self.syntax.implicit_receiver else b"@"
        # Prefixes a call on the receiver, to distinguish it from a variable of the same name.
        self.call_prefix = self.member_prefix if self.syntax.methods_are_values else b"@"
        self.counters = ScopeCounters("", None)
        self.finished_scopes: list[ScopeCounters] = []  # of functions and classes
        self.comments: list[Span] = []
        self.docstrings: list[Span] = []
        self.imports: list[Import] = []

    def visit(self, nodes: Iterable[Node]) -> None:
        steps, counters = self._steps, self.counters
        for node in nodes:
            step = steps[kind := node.kind_id]
            if step is _IGNORED:
                continue
            if step is _OPERATOR:
                counters.operators.append(kind)
            elif step is _NAME:
                counters.names.append(self.source[node.start_byte : node.end_byte])
            elif step is _PLAIN:
                self.visit(node.children)
            elif step is _LITERAL:
                counters.literals.append(self.source[node.start_byte : node.end_byte])
            elif step is _TYPE_NAME:
                counters.types.append(self.source[node.start_byte : node.end_byte])
            else:
                step(self, node)  # type: ignore[operator]

    def count_scope(self, counters: ScopeCounters, children: list[Node]) -> ScopeCounters:
        """Visit the `children` of a definition, accumulating into `counters`."""
        enclosing, self.counters = self.counters, counters
        self.visit(children)
        self.counters = enclosing
        if counters.bound:
            counters.bound.difference_update(counters.outer_names, counters.parameters)
        return counters

    def count_function(
        self, counters: ScopeCounters, node: Node, children: list[Node]
    ) -> ScopeCounters:
        """Visit the `children` of the function `node`. A subclass may return cached counters."""
        return self.count_scope(counters, children)

    def finish_scope(self, counters: ScopeCounters) -> None:
        self.counters.nested.append(counters)
        self.finished_scopes.append(counters)

    def count_nodes(self, nodes: Iterable[Node]) -> ScopeCounters:
        """Return the counters of `nodes` alone, as if they were a function body."""
        isolated = MetricsVisitor(self.source, self.grammar, self._steps)
        nodes = list(nodes)
        isolated.counters = ScopeCounters(
            "", FunctionHeader("", nodes[0], nodes[0], None, set(), []) if nodes else None
        )
        isolated.visit(nodes)
        return isolated.counters

    def get_text(self, node: Node) -> bytes:
        return self.source[node.start_byte : node.end_byte]
