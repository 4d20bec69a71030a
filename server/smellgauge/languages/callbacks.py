"""Names an anonymous function after the variable, field or key that it is assigned to."""

import re

from tree_sitter import Node

from smellgauge.languages.nodes import get_text

# Node kinds that assign a value, and the field with the target; "" is the first named child.
_TARGET_FIELDS = {
    "variable_declarator": "",
    "init_declarator": "declarator",
    "assignment_expression": "left",
    "assignment_statement": "left",
    "short_var_declaration": "left",
    "var_spec": "name",
    "keyed_element": "",
    "pair": "key",
    "jsx_attribute": "",
    "field_definition": "property",
    "public_field_definition": "name",
}
_TRANSPARENT = {"argument", "literal_element", "expression_list", "jsx_expression"} | {
    f"{kind}_expression" for kind in ("parenthesized", "as", "satisfies", "cast")
}
_ARGUMENT_LISTS = ("arguments", "argument_list")
# These calls return data, so their target does not name the callback.
_DATA_CALL = re.compile(
    rb"(?:\bPromise|\.\s*(?:map|flatMap|filter|reduce|find\w*|some|every|sort|then|catch|forEach"
    rb"|Select\w*|Where|Any|All|First\w*))\s*(?:<.*>)?\Z"
)
_MAX_CALLEE_BYTES = 100
_TARGET_NAME = re.compile(r"(?:[\w$]+\s*(?:\.|->)\s*)*[\"'#]?([\w$]+)[\"']?")
_RESULT_NAMES = ("_", "err")


def find_callback_name(function: Node, source: bytes) -> str | None:
    """Look through calls that wrap `function`, as in `save = debounce(() => {...}, 100)`."""
    value = function
    while (parent := value.parent) and parent.type not in _TARGET_FIELDS:
        if parent.type in _TRANSPARENT:
            value = parent
        elif parent.parent and _is_wrapped_by(value, parent, source):
            value = parent.parent
        else:
            return None
    return _get_target_name(parent) if parent else None


def _is_wrapped_by(value: Node, arguments: Node, source: bytes) -> bool:
    if arguments.type not in _ARGUMENT_LISTS or arguments.named_child(0) != value:
        return False
    end = arguments.start_byte
    return not _DATA_CALL.search(source, max(end - _MAX_CALLEE_BYTES, 0), end)


def _get_target_name(assignment: Node) -> str | None:
    field = _TARGET_FIELDS[assignment.type]
    target = assignment.child_by_field_name(field) if field else assignment.named_child(0)
    match = _TARGET_NAME.fullmatch(get_text(target))
    return match[1] if match and match[1] not in _RESULT_NAMES else None
