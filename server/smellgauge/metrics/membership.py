"""Collects the members and references of a class from its counters."""

from collections.abc import Iterator

from smellgauge.core.facts import Members, Method
from smellgauge.languages.syntax import ClassHeader, FunctionHeader
from smellgauge.metrics.counters import ScopeCounters
from smellgauge.metrics.visitor import MetricsVisitor


def collect_inheritable_members(counters: ScopeCounters, header: ClassHeader) -> Members:
    """Return only the bases and method names, which the metrics of subclasses need."""
    methods = [Method(scope.name, frozenset(scope.traits)) for _, scope in _get_methods(counters)]
    return Members(header.bases, header.interfaces, [], header.methods + methods)


def collect_class_members(
    visitor: MetricsVisitor, counters: ScopeCounters, header: ClassHeader
) -> Members:
    members = Members(header.bases, header.interfaces, [*header.fields], [*header.methods])
    return _add_methods(visitor, members, _get_methods(counters))


def collect_extension_members(
    visitor: MetricsVisitor, counters: ScopeCounters, header: FunctionHeader
) -> Members:
    return _add_methods(visitor, Members(), [(counters, header)])


def collect_references(visitor: MetricsVisitor, counters: ScopeCounters) -> set[bytes]:
    """Return the external dotted names that a class or an out-of-class method refers to."""
    if isinstance(counters.header, FunctionHeader):
        return _collect_nested_references(visitor, counters)
    # Names bound in a class body are not visible in its methods, so they shadow nothing.
    inner = (_collect_nested_references(visitor, scope) for scope in counters.nested)
    return _expand_references(visitor, counters, set(counters.names)).union(*inner)


def count_class_statements(counters: ScopeCounters) -> int:
    """Return the effective statements of a class's methods. Nested classes are left out."""
    return sum(count_method_statements(scope) for scope, _ in _get_methods(counters))


def count_method_statements(counters: ScopeCounters) -> int:
    """Return the effective statements of a function and its closures."""
    if not counters.nested:
        return counters.effective_statements
    return sum(part.effective_statements for part in _iter_with_closures(counters))


def _get_methods(counters: ScopeCounters) -> list[tuple[ScopeCounters, FunctionHeader]]:
    return [
        (scope, scope.header)
        for scope in counters.nested
        if isinstance(scope.header, FunctionHeader) and scope.header.is_method
    ]


def _add_methods(
    visitor: MetricsVisitor, members: Members, methods: list[tuple[ScopeCounters, FunctionHeader]]
) -> Members:
    calls: set[bytes] = set()
    for counters, header in methods:
        traits, flow = frozenset(header.traits), counters.flow
        method = Method(header.name, traits, flow.cyclomatic, counters.statements)
        members.methods.append(method)
        for part in _iter_with_closures(counters) if counters.nested else (counters,):
            method.uses += part.get_used_members(visitor.member_prefix)
            calls |= part.calls
            if visitor.syntax.implicit_receiver:
                hidden = part.calls, counters.bound, counters.parameters
                method.mentions += part.get_free_names().difference(*hidden)
            for name in part.assigned_members:
                members.fields += filter(
                    None, [visitor.syntax.create_assigned_field(name.decode())]
                )
    members.calls = list(calls)
    return members


def _iter_with_closures(counters: ScopeCounters) -> Iterator[ScopeCounters]:
    yield counters
    for inner in counters.nested:
        if isinstance(inner.header, FunctionHeader):
            yield from _iter_with_closures(inner)


def _collect_nested_references(visitor: MetricsVisitor, counters: ScopeCounters) -> set[bytes]:
    found = _expand_references(visitor, counters, counters.get_free_names())
    for inner in counters.nested:
        found |= _collect_nested_references(visitor, inner) - counters.bound - counters.parameters
    return found


def _expand_references(
    visitor: MetricsVisitor, counters: ScopeCounters, names: set[bytes]
) -> set[bytes]:
    """Return `names`, the type names, and their qualified members such as `module.Class`."""
    found = names.union(counters.types)
    if not visitor.syntax.implicit_receiver:
        for owner, members in counters.members.items():
            if owner and owner.partition(b".")[0] in found:
                found.update([owner + b"." + member for member in members])
    return found
