"""The counters of one function, class body or module."""

from collections import defaultdict
from functools import partial

from msgspec import Struct, field
from tree_sitter import Node

from smellgauge.core.facts import Metrics, StatementMark
from smellgauge.languages.syntax import Header, Role, Span

Rows = tuple[int, int]  # first and last, counted from 0


class FlatIf(Struct, gc=False):
    """A short `if` with no `else` and no decision in its body."""

    number: int  # the count of statements after it
    start: int  # its byte offset
    exits: bool
    entry_start: int | None  # the offset of its body, if that is one call or assignment


class FlowCounters(Struct, gc=False):
    """Control flow."""

    branches: int = 0  # decisions other than case arms and short-circuit operators
    arms: int = 0
    switches: int = 0
    short_circuits: int = 0
    comparisons: int = 0
    longest_condition: int = 0  # in short-circuit operators
    cognitive: int = 0
    max_nesting: int = 0
    expression_depth: int = 0  # enclosing ternaries and lambdas; affects only `cognitive`
    knots: int = 0
    unstructured_jumps: int = 0  # jumps with no structured equivalent
    exits: int = 0  # jumps to a target outside the visited nodes
    essential: int = 1
    recursive: bool = False
    open_blocks: list[Role] = []  # the enclosing control statements
    arms_open: int = 0  # arms counted in the innermost switch
    effective_operators: int = 0  # short-circuit operators that join independent tests
    operator_groups: int = 0  # groups of terms that are joined by the same such operator
    chained_ternaries: int = 0  # of `expression_depth`, those that continue an `else` chain
    longest_effective_condition: int = 0
    discounted_decisions: int = 0  # of `branches`
    discounted_cognitive: int = 0

    @property
    def cyclomatic(self) -> int:
        return 1 + self.branches + self.arms + self.short_circuits

    @property
    def effective_cyclomatic(self) -> int:
        branches = self.branches - self.discounted_decisions
        return 1 + branches + self.switches + self.operator_groups

    @property
    def effective_cognitive(self) -> int:
        return self.cognitive + self.recursive - self.discounted_cognitive


class ScopeCounters(Struct, gc=False):
    qualified_name: str
    header: Header | None
    span: Span = (0, 0)
    rows: Rows = (0, 0)  # from its name to its end
    signature_end: int = 0  # a row
    nested: list[ScopeCounters] = []
    structures: list[tuple[Node, int]] = []  # of flow, each with the number of blocks around it
    longest_condition_in: Node | None = None
    # The latest call or assignment in this block: the count of statements after it, and its offset.
    entry_number: int = -1
    entry_start: int = 0
    latest_flat_if: FlatIf | None = None  # in this block
    # The remaining fields do not depend on the definition's position in the file.
    flow: FlowCounters = field(default_factory=FlowCounters)
    statements: int = 0
    discounted_statements: int = 0
    statement_marks: list[StatementMark] = []
    receiver: bytes | None = None  # a nested function keeps that of the method around it
    recursive_callee: bytes | None = None  # the callee name of a recursive call
    in_unnamed_body: bool = False
    operators: list[int] = []
    names: list[bytes] = []  # identifiers used as values
    types: list[bytes] = []  # identifiers used as types
    literals: list[bytes] = []  # all other operands
    # `a.b.c` gives a.b -> c
    members: dict[bytes | None, set[bytes]] = field(default_factory=partial(defaultdict, set))
    calls: set[bytes] = set()
    parameters: set[bytes] = set()
    bound: set[bytes] = set()  # names assigned to
    assigned_members: list[bytes] = []  # of the receiver
    outer_names: list[bytes] = []  # bound here, but owned by an enclosing scope
    inner_names: set[bytes] = set()  # its own name, those of lambdas' parameters, ...
    # Row ranges relative to the first row, and whether each is executable.
    declared_rows: list[tuple[int, int, bool]] = []
    cached_measurement: tuple[object, Metrics, str] | None = (
        None  # its lines, metrics and fingerprint
    )
    _free_names: set[bytes] | None = None

    @property
    def effective_statements(self) -> int:
        return self.statements - self.discounted_statements

    def end_list(self) -> None:
        """Call at the edge of a block: the next statement continues no list or dispatch."""
        self.entry_number, self.latest_flat_if = -1, None

    def get_free_names(self) -> set[bytes]:
        """Return the names read from enclosing scopes. Call only after the scope is visited."""
        if self._free_names is None:
            self._free_names = set(self.names)
            own = self.bound, self.parameters, self.inner_names, (self.receiver,)
            self._free_names.difference_update(*own)
        return self._free_names

    def get_used_members(self, member_prefix: bytes) -> list[bytes]:
        """Return the receiver's members that the function uses other than by calling them."""
        own, calls = self.members.get(self.receiver), self.calls
        return (
            [member_name for member_name in own if member_prefix + member_name not in calls]
            if own
            else []
        )
