"""Finds the name and parameters of a C or C++ function inside its declarator."""

from tree_sitter import Node

from smellgauge.languages import nodes
from smellgauge.languages.nodes import get_code_children, get_text
from smellgauge.languages.syntax import FunctionHeader

_KEYWORDS = """if else for while do switch case default return sizeof catch try class struct union
    enum namespace template typedef using new delete throw static_assert decltype alignas void int
    char const static"""
KEYWORDS = frozenset(_KEYWORDS.split())
_WRAPPERS = ("parenthesized_declarator", "reference_declarator", "attributed_declarator")


def parse_function(node: Node) -> FunctionHeader | None:
    """The declarator's innermost name is the anchor, and may be qualified."""
    name, lists = unwrap_declarator(node.child_by_field_name("declarator"))
    if name is None or not lists:
        return None
    declared = lists.pop()
    name_text = get_text(name)
    if lists and _is_macro_call(name, declared):  # `API(name)(parameters)`
        name, declared = get_code_children(declared)[0], lists.pop()
        name_text = get_text(name)
    elif name_text.isupper() and _is_macro_call(name, declared) and _is_untyped(node):
        name_text += "".join(get_text(declared).split())  # as `TEST(suite, case)`
        declared = name
    if name_text in KEYWORDS:
        return None
    body = node.child_by_field_name("body")
    parameters = get_parameters(declared)
    return FunctionHeader(
        name_text, name, node, body, set(nodes.infer_stub_traits(body)), parameters
    )


def unwrap_declarator(declarator: Node | None) -> tuple[Node | None, list[Node]]:
    """The name, and the parameter lists that follow it directly, outermost first."""
    lists: list[Node] = []
    while declarator:
        kind = declarator.type
        if kind == "operator_cast" or kind.endswith(("identifier", "name", "function", "method")):
            break
        if parameters := declarator.child_by_field_name("parameters"):
            lists.append(parameters)
        elif kind == "pointer_declarator":  # so the lists so far belong to a function pointer
            lists.clear()
        if kind in _WRAPPERS:
            inner = (
                child for child in get_code_children(declarator) if child.type != "ms_call_modifier"
            )
            declarator = next(inner, None)
        else:
            declarator = declarator.child_by_field_name("declarator")
    if declarator and not lists and b"operator" in (declarator.text or b""):
        lists += nodes.iter_descendants_of_kind(declarator, "parameter_list")
    return declarator, lists


def get_parameters(declared: Node | None) -> list[Node]:
    children = declared.children[1:-1] if declared else []
    parameters = [child for child in children if child.type != "," and not child.is_extra]
    return [] if len(parameters) == 1 and parameters[0].text == b"void" else parameters


def _is_macro_call(name: Node, declared: Node) -> bool:
    """Whether the parameters are only names, as the arguments of a macro are."""
    arguments = get_code_children(declared)
    only_names = all(
        argument.descendant_count == 2 and argument.text != b"void" for argument in arguments
    )
    return name.type == "identifier" and bool(arguments) and only_names


def _is_untyped(node: Node) -> bool:
    return get_text(node.child_by_field_name("type")) in ("", "_")
