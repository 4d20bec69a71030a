"""Computes a fragment's interface, given the variables that closures and finalizers observe."""

import ast
import re

from smellgauge.refactoring.closures import require_unshared_cells
from smellgauge.refactoring.flow import NORMAL, RETURN
from smellgauge.refactoring.python.module import FUNCTIONS, Module, get_last_name
from smellgauge.refactoring.python.target import Fragment
from smellgauge.refactoring.regions import (
    Interface,
    compute_interface,
    refuse_variables,
    require_safe_interface,
)
from smellgauge.refactoring.statements import Use

_TEMPORARY_FILE = re.compile(r"Temporary(?:File|Directory)$")


def compute_safe_interface(fragment: Fragment) -> Interface:
    """Raise RefusalError if the new function would need to share a variable with its caller."""
    region, function = fragment.region, fragment.target.function
    observed = require_unshared_cells(region)
    if region.statements[-1].fallthrough != RETURN and NORMAL in region.summary.exits:
        observed |= _find_finalized_variables(fragment)
    interface = compute_interface(region, observed)
    require_safe_interface(region, interface)
    refuse_variables(
        function,
        interface.inputs & function.collect_variables(region.access_indexes, Use.DELETE),
        "{} is deleted in the range, but the caller would keep its reference",
    )
    bound = function.collect_variables(region.access_indexes, Use.WRITE, Use.DELETE, Use.DECLARE)
    refuse_variables(
        function,
        fragment.variables & function.local_variables & ~bound & ~interface.inputs,
        "{} is used in the range before it is assigned",
    )
    return interface


def _find_finalized_variables(fragment: Fragment) -> int:
    """Return the variables whose object would visibly die when the new function returns."""
    module, names = fragment.target.module, []
    for node in fragment.scope_nodes:
        match node:
            case ast.Assign(targets=[target]) | ast.AnnAssign(target=target):
                if isinstance(node.value, ast.Call) and _has_finalizer(node.value.func, module):
                    names += [target.id] if isinstance(target, ast.Name) else []
            case ast.Call(args=[ast.Name(id=name), *_]):
                names += [name] if module.resolve_name(node.func).startswith("weakref.") else []
    return fragment.target.scope.get_variables(names)


def _has_finalizer(callee: ast.expr, module: Module) -> bool:
    name = get_last_name(callee)
    classes = [node for node in module.bindings.get(name, ()) if isinstance(node, ast.ClassDef)]
    members = (member for node in classes for member in node.body)
    return bool(_TEMPORARY_FILE.search(module.resolve_name(callee) or name)) or any(
        isinstance(member, FUNCTIONS) and member.name == "__del__" for member in members
    )
