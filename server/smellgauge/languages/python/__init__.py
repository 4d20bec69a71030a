"""Python, from 2.7 to the current release."""

from collections.abc import Iterable, Iterator

import tree_sitter_python
from tree_sitter import Node

from smellgauge.languages.nodes import get_children_of_kind, get_code_children
from smellgauge.languages.python import definitions, load_imports, modules, preparation, recovery
from smellgauge.languages.syntax import FIRST_CHILD, Role, Syntax

_IMPORTS = "import_statement import_from_statement future_import_statement"


class Python(Syntax):
    name = "python"
    roles = {
        Role.IGNORED: """string_start string_content string_end escape_sequence
            escape_interpolation type_conversion line_continuation keyword_separator
            positional_separator""",
        Role.NAME: "identifier",
        Role.LITERAL: "integer float true false none ellipsis",
        Role.STRING: "string",
        Role.COMMENT: "comment",
        Role.STATEMENT_OR_DOCSTRING: "expression_statement",
        Role.TYPE: "type",
        Role.MEMBER: "attribute",
        Role.LABELLED: "keyword_argument keyword_pattern",
        Role.CALL: "call",
        Role.OUTER_NAMES: "global_statement nonlocal_statement",
        Role.IF: "if_statement elif_clause",
        Role.ELSE: "else_clause",
        Role.LOOP: "for_statement while_statement",
        Role.LOOP_CLAUSE: "for_in_clause",
        Role.GUARD: "if_clause",
        Role.SWITCH: "match_statement",
        Role.CASE: "case_clause",
        Role.HANDLER: "except_clause",
        Role.TERNARY: "conditional_expression",
        Role.BINARY: "boolean_operator comparison_operator binary_operator",
        Role.BREAK: "break_statement",
        Role.CONTINUE: "continue_statement",
        Role.RETURN: "return_statement",
        Role.LAMBDA: "lambda",
        Role.FUNCTION: "function_definition",
        Role.CLASS: "class_definition",
        Role.IMPORT: _IMPORTS,
    }
    declarations = f"{_IMPORTS} global_statement nonlocal_statement type_alias_statement"
    statements = f"""{declarations} assert_statement break_statement continue_statement
        delete_statement exec_statement pass_statement print_statement raise_statement
        return_statement try_statement with_statement if_statement for_statement while_statement
        match_statement function_definition class_definition"""
    binders = {
        "assignment augmented_assignment named_expression": FIRST_CHILD,
        "for_statement for_in_clause": "left",
        "as_pattern": "alias",
        "case_clause": "",
    }
    patterns = {
        """pattern_list tuple_pattern list_pattern list_splat_pattern dictionary_splat_pattern
        as_pattern_target tuple list list_splat parenthesized_expression typed_parameter""": "",
        "default_parameter typed_default_parameter": FIRST_CHILD,
    }
    short_circuits = "and or"
    fallbacks = "or"
    comparisons = "== != <> < > <= >= in not_in is is_not"
    docstrings = "string concatenated_string"
    declarations_assign = False
    break_leaves_switch = False
    files_are_modules = True

    parse_function = staticmethod(definitions.parse_function)
    parse_class = staticmethod(definitions.parse_class)
    create_assigned_field = staticmethod(definitions.create_field)
    parse_imports = staticmethod(modules.parse_imports)
    parse_module_facts = staticmethod(load_imports.parse_module_facts)
    get_namespace = staticmethod(modules.get_namespace)
    resolve_module = staticmethod(modules.resolve_module)
    prepare_source = staticmethod(preparation.prepare_source)
    repair_source = staticmethod(recovery.indent_continuation_lines)
    find_lost_spans = staticmethod(recovery.find_lost_spans)

    def load_grammar(self) -> object:
        return tree_sitter_python.language()

    def is_default_case(self, node: Node) -> bool:
        patterns = _get_case_patterns(node)
        has_comma = any(child.type == "," for child in node.children)
        return len(patterns) == 1 and not has_comma and _matches_anything(patterns[0])

    def get_bound_targets(self, node: Node) -> Iterable[Node]:
        return [name for pattern in _get_case_patterns(node) for name in _iter_captures(pattern)]


def _get_case_patterns(case: Node) -> list[Node]:
    return get_children_of_kind(case, "case_pattern")


def _matches_anything(pattern: Node) -> bool:
    """`_`, a bare name, and those in parentheses or under `as`."""
    parts = get_code_children(pattern)
    match pattern.type:
        case "case_pattern":
            return not parts or _matches_anything(parts[0])
        case "as_pattern":
            return _matches_anything(parts[0])
        case "tuple_pattern":
            grouped = len(parts) == 1 and all(child.type != "," for child in pattern.children)
            return grouped and _matches_anything(parts[0])
        case _:
            return pattern.type == "dotted_name" and len(parts) == 1


def _iter_captures(pattern: Node) -> Iterator[Node]:
    parts = get_code_children(pattern)
    if pattern.type == "identifier":
        yield pattern
    elif pattern.type != "dotted_name" or len(parts) == 1:
        is_labelled = pattern.type in ("class_pattern", "keyword_pattern")
        for part in parts[is_labelled:]:
            yield from _iter_captures(part)
