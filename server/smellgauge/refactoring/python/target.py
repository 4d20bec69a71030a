"""The Python function that code is extracted from, and what a region of it contains."""

import ast
from functools import cached_property

from smellgauge.core.errors import RefusalError
from smellgauge.refactoring.python.bindings import JUMPS, Environment, Scope, list_type_parameters
from smellgauge.refactoring.python.context_managers import ContextManagers
from smellgauge.refactoring.python.module import (
    FUNCTIONS,
    Definition,
    Module,
    get_bound_name,
    iter_scope_nodes,
    list_nodes,
    list_parameters,
)
from smellgauge.refactoring.regions import Region
from smellgauge.refactoring.statements import Shape, Statement


class Target:
    def __init__(self, module: Module, line: int) -> None:
        """`line` is that of the function's name."""
        self.module = module
        definitions = module.find_definitions(line)
        self.enclosing, node = definitions[:-1], definitions[-1] if definitions else None
        if not isinstance(node, FUNCTIONS):
            raise RefusalError(f"line {line} is not in a function")
        self.node = node
        self.outermost = next((d for d in self.enclosing if isinstance(d, FUNCTIONS)), node)
        self.local_names = {*filter(None, map(get_bound_name, list_nodes([self.outermost])))}
        self.environment = Environment(
            module, self.local_names, ContextManagers(module, self.local_names)
        )
        self.scope = Scope(node, self.environment)
        self.function = self.scope.function
        if ast.get_docstring(node, clean=False) is not None:
            self.function.statements[0].shape = Shape.DOCSTRING
        self.function.solve_data_flow(self.scope.body, self.scope.parameters)

    @property
    def parent(self) -> Definition | None:
        return self.enclosing[-1] if self.enclosing else None

    @cached_property
    def scope_nodes(self) -> list[ast.AST]:
        return [*iter_scope_nodes(self.node.body)]

    @cached_property
    def closure_variables(self) -> int:
        """The variables that belong to enclosing functions, or are a class's type parameters."""
        names: list[str | None] = []
        for definition in self.enclosing:
            names += list_type_parameters(definition)
            if isinstance(definition, FUNCTIONS):
                nodes = *list_parameters(definition.args), *iter_scope_nodes(definition.body)
                names += map(get_bound_name, nodes)
        used = [name for name in names if name and name in self.scope.variables.bits]
        return self.scope.get_variables(used) & ~self.function.local_variables


class Fragment:
    """A region of a target."""

    def __init__(self, target: Target, region: Region[ast.stmt]) -> None:
        self.target = target
        self.region = region
        self.roots = [statement.node for statement in region.statements]
        self.scope_nodes = [*iter_scope_nodes(self.roots)]
        self.statements = target.function.statements[region.indexes.start : region.indexes.stop]
        self.variables = target.function.collect_variables(region.access_indexes)
        self.yields = [n for n in self.scope_nodes if isinstance(n, ast.Yield | ast.YieldFrom)]
        is_coroutine = isinstance(target.node, ast.AsyncFunctionDef)
        self.is_async = is_coroutine and any(map(_is_suspension, self.scope_nodes))

    @cached_property
    def text(self) -> str:
        return "\n".join(self.target.module.lines[self.region.line - 1 : self.region.end_line])

    @cached_property
    def nodes(self) -> list[ast.AST]:
        """Those of nested scopes too."""
        return list_nodes(self.roots)

    @cached_property
    def jumps(self) -> list[Statement[ast.stmt]]:
        """The `return`, `break` and `continue` statements that leave the region."""
        jumps = (statement for statement in self.statements if type(statement.node) in JUMPS)
        return [j for j in jumps if isinstance(j.node, ast.Return) or not self._is_in_loop(j)]

    @cached_property
    def stack_levels(self) -> dict[ast.expr, int]:
        """The `stacklevel` literals of `warnings.warn`, each with its value one frame deeper."""
        levels = {}
        for node in self.scope_nodes:
            match node:
                case ast.Call(keywords=[*_, ast.keyword("stacklevel", ast.Constant(int(level)))]):
                    if level > 1 and self.target.module.resolve_name(node.func) == "warnings.warn":
                        levels[node.keywords[-1].value] = level + 1
        return levels

    def list_inner_ancestors(self, statement: Statement[ast.stmt]) -> list[Statement[ast.stmt]]:
        return [a for a in statement.iter_ancestors() if a.indexes.start in self.region.indexes]

    def _is_in_loop(self, jump: Statement[ast.stmt]) -> bool:
        """A jump in a loop's `else` block belongs to the next loop out."""
        return any(
            loop.shape is Shape.LOOP and jump.indexes.start < loop.blocks[0][-1].indexes.stop
            for loop in self.list_inner_ancestors(jump)
        )


def _is_suspension(node: ast.AST) -> bool:
    """In an `async def`, a `yield` makes the new function asynchronous too."""
    if isinstance(node, ast.comprehension):
        return bool(node.is_async)
    return isinstance(node, ast.Await | ast.AsyncFor | ast.AsyncWith | ast.Yield)
