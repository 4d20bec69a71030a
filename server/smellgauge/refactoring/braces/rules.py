"""The tables in which a language states its binding rules."""

from collections.abc import Mapping
from typing import NamedTuple


class BindingRules(NamedTuple):
    """Keys are node kinds. Strings of kinds and of fields are separated by spaces."""

    template: str  # a file with one function, from `parameters` and `body`
    parameter: str  # a declaration of the parameter `{}`
    blocks: str
    declarations: Mapping[str, str]  # the field with the declared names; "" for all children
    assignments: str  # with the fields `left`, `operator` and `right`
    updates: str  # such as `i++`
    foreach_loops: Mapping[str, str]  # the field with the loop's variables
    switches: str
    cases: str
    closures: Mapping[str, str]  # the fields with the parameters
    non_variables: Mapping[str, str]  # the fields whose identifiers are no variables
    immovable: str = ""  # their meaning depends on the function or the block that they are in
    identifiers: str = "identifier"
    patterns: str = ""  # as a target, they assign their children
    hoisted: str = ""  # declarations whose scope is the whole function
    has_fallthrough: bool = True  # from the end of one case into the next
    results: str = ""  # the function's field with named results
    references: str = ""  # they let a callee assign a variable, if they start with one of:
    reference_prefixes: tuple[bytes, ...] = (b"&",)
