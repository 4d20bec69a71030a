"""Refuses a region that would stop sharing a variable with a closure."""

from smellgauge.refactoring.flow import RAISE, Effect
from smellgauge.refactoring.regions import Region, refuse_variables
from smellgauge.refactoring.statements import Use

_WRITES = Use.WRITE, Use.DELETE, Use.DEFERRED_WRITE
_CAPTURES = Use.DEFERRED_READ, Use.DEFERRED_WRITE


def require_unshared_cells[Node](region: Region[Node], fresh: int = 0) -> int:
    """Return the variables that closures created before `region` may read at any time.

    Each execution of the region creates its `fresh` variables anew.
    """
    function, inside, loop = region.function, region.access_indexes, region.outermost_loop

    def collect_locals(indexes: range, *uses: Use) -> int:
        return function.collect_variables(indexes, *uses) & function.local_variables

    def collect_outside(indexes: range, *uses: Use) -> int:
        repeated = collect_locals(loop.access_indexes, *uses) & ~fresh if loop else 0
        return collect_locals(indexes, *uses) | repeated

    earlier, later = range(inside.start), range(inside.stop, len(function.accesses))
    captured_earlier = collect_outside(earlier, *_CAPTURES)
    assigned_by_closure = collect_locals(inside, Use.DEFERRED_WRITE)
    refuse_variables(
        function,
        collect_locals(inside) & collect_outside(earlier, Use.DEFERRED_WRITE)
        | assigned_by_closure & (collect_outside(later) | captured_earlier),
        "{} is assigned by a closure, and used on both sides of the range",
    )
    refuse_variables(
        function,
        collect_locals(inside, *_CAPTURES) & collect_outside(later, *_WRITES),
        "a closure in the range captures {}, which may be assigned again later",
    )
    refuse_variables(
        function,
        captured_earlier & region.summary.exits.get(RAISE, Effect()).changed,
        "{} is assigned in the range while a closure outside it may read it",
    )
    return captured_earlier
