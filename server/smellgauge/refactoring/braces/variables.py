"""Resolves identifiers through nested block scopes, and records the accesses."""

from collections import ChainMap
from collections.abc import Iterator
from contextlib import contextmanager

from tree_sitter import Node

from smellgauge.languages.nodes import get_text
from smellgauge.refactoring.flow import MAY_RAISE, Flow, create_read, create_write
from smellgauge.refactoring.statements import Access, Function, Use


class BlockScopes:
    def __init__(self, function: Function[Node]) -> None:
        self._function = function
        self._scopes: ChainMap[str, int] = ChainMap()
        self.closure_depth = 0

    @contextmanager
    def enter_scope(self, *, is_closure: bool = False) -> Iterator[None]:
        self._scopes = self._scopes.new_child()
        self.closure_depth += is_closure
        yield
        self.closure_depth -= is_closure
        self._scopes = self._scopes.parents

    def declare_name(self, identifier: Node) -> Flow:
        """Declaring a name again in its scope assigns it, as `:=` does in Go."""
        name = get_text(identifier)
        if name in self._scopes.maps[0] or name == "_":
            return self.write_name(identifier)
        variable = self._scopes[name] = (
            0 if self.closure_depth else self._function.add_variable(name)
        )
        self._function.local_variables |= variable
        self._function.accesses.append(Access(Use.DECLARE, variable))
        return create_write(variable)

    def read_name(self, identifier: Node) -> Flow:
        return create_read(self._record_use(identifier, Use.READ, Use.DEFERRED_READ))

    def write_name(self, identifier: Node) -> Flow:
        variable = self._record_use(identifier, Use.WRITE, Use.DEFERRED_WRITE)
        if self.closure_depth:
            return create_read(variable)
        return create_write(variable) if variable else MAY_RAISE

    def _record_use(self, identifier: Node, use: Use, deferred_use: Use) -> int:
        variable = self._scopes.get(get_text(identifier), 0)
        self._function.accesses.append(
            Access(deferred_use if self.closure_depth else use, variable)
        )
        return variable
