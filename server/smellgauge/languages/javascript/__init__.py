"""JavaScript syntax with JSX, which the TypeScript syntax extends."""

import re
from collections.abc import Iterable

import tree_sitter_javascript
from tree_sitter import Node

from smellgauge.core.facts import Field
from smellgauge.languages.javascript import definitions, load_imports, modules
from smellgauge.languages.syntax import FIRST_CHILD, Role, Syntax

_FLOW_MARK = re.compile(rb"(?://|\*)\s*@flow\b")


class JavaScript(Syntax):
    name = "javascript"
    roles = {
        Role.IGNORED: """string_fragment escape_sequence hash_bang_line jsx_closing_element
            jsx_text html_character_reference""",
        Role.NAME: """identifier this shorthand_property_identifier
            shorthand_property_identifier_pattern""",
        Role.LITERAL: """number string regex true false null undefined super property_identifier
            private_property_identifier statement_identifier meta_property""",
        Role.STRING: "template_string",
        Role.COMMENT: "comment html_comment",
        Role.MEMBER: "member_expression",
        Role.CALL: "call_expression",
        Role.CREATION: "new_expression",
        Role.IF: "if_statement",
        Role.ELSE: "else_clause",
        Role.LOOP: "for_statement for_in_statement while_statement do_statement",
        Role.SWITCH: "switch_statement",
        Role.CASE: "switch_case switch_default",
        Role.HANDLER: "catch_clause",
        Role.TERNARY: "ternary_expression",
        Role.BINARY: "binary_expression augmented_assignment_expression",
        Role.BREAK: "break_statement",
        Role.CONTINUE: "continue_statement",
        Role.RETURN: "return_statement",
        Role.LAMBDA: "arrow_function",
        Role.FUNCTION: """function_declaration generator_function_declaration function_expression
            generator_function method_definition""",
        Role.CLASS: "class_declaration class",
        Role.UNNAMED_BODY: "object",
        Role.IMPORT: "import_statement",
    }
    declarations = "variable_declaration lexical_declaration using_declaration"
    statements = f"""{declarations} expression_statement break_statement continue_statement
        return_statement throw_statement debugger_statement if_statement for_statement
        for_in_statement while_statement do_statement switch_statement try_statement with_statement
        function_declaration generator_function_declaration class_declaration"""
    binders = {
        "variable_declarator": FIRST_CHILD,
        "for_in_statement": "left",
        "catch_clause": "parameter",
        "assignment_expression": "",
    }
    patterns = {
        "object_pattern array_pattern rest_pattern": "",
        "assignment_pattern object_assignment_pattern": "left",
        "pair_pattern": "value",
        "required_parameter optional_parameter": "pattern",
    }
    members = "field_definition"
    blocks = "statement_block"
    short_circuits = "&& || ?? &&= ||= ??="
    fallbacks = "||"
    comparisons = "== != === !== < > <= >="
    files_are_modules = True

    parse_function = staticmethod(definitions.parse_function)
    parse_class = staticmethod(definitions.parse_class)
    declare_member = staticmethod(definitions.declare_member)
    parse_imports = staticmethod(modules.parse_imports)
    parse_module_imports = staticmethod(modules.parse_module_imports)
    parse_module_facts = staticmethod(load_imports.parse_module_facts)
    get_namespace = staticmethod(modules.get_namespace)
    resolve_module = staticmethod(modules.resolve_module)

    def load_grammar(self) -> object:
        return tree_sitter_javascript.language()

    def detect_dialect(self, source: bytes) -> str | None:
        """Flow's annotations are nearly TypeScript's."""
        return "tsx" if _FLOW_MARK.search(source, 0, 1000) else None

    def is_default_case(self, node: Node) -> bool:
        return node.type == "switch_default"

    def get_bound_targets(self, node: Node) -> Iterable[Node]:
        """Assigning declares a field, but no variable."""
        return [child for child in node.children[:1] if child.type == "member_expression"]

    def create_assigned_field(self, name: str) -> Field | None:
        return Field(name, definitions.is_public(name), constant=False)
