"""C syntax, which the C++ syntax extends."""

import re

import tree_sitter_c
from tree_sitter import Node

from smellgauge.languages.c import declarators, macros, recovery
from smellgauge.languages.syntax import FIRST_CHILD, FunctionHeader, Header, Role, Syntax

_CPP_ONLY = re.compile(
    rb"\n[ \t]*+(?:namespace\b[\w: ]*+\s*[{=]|template\s*<|(?:public|protected|private)\s*:"
    rb"|class\s++\w[\w ]*+\s*+[{:;]|using\s+(?:namespace\s|[\w:]+\s*[=;])|#\s*include\s*<\w+>"
    rb'|\w[^\n:"/]*+(?<=[\w>])::~?\w[^\n]*+(?<=[;{),]))'
)


class C(Syntax):
    name = "c"
    roles = {
        Role.NAME: "identifier",
        Role.TYPE_NAME: "type_identifier primitive_type sized_type_specifier",
        Role.LITERAL: """number_literal char_literal string_literal true false null field_identifier
            statement_identifier""",
        Role.COMMENT: "comment",
        Role.MEMBER: "field_expression",
        Role.CALL: "call_expression",
        Role.IF: "if_statement",
        Role.ELSE: "else_clause",
        Role.LOOP: "for_statement while_statement do_statement",
        Role.SWITCH: "switch_statement",
        Role.CASE: "case_statement",
        Role.HANDLER: "seh_except_clause",
        Role.TERNARY: "conditional_expression",
        Role.BINARY: "binary_expression",
        Role.BREAK: "break_statement",
        Role.CONTINUE: "continue_statement",
        Role.RETURN: "return_statement",
        Role.GOTO: "goto_statement seh_leave_statement",
        Role.FUNCTION: "function_definition",
    }
    declarations = "declaration type_definition"
    statements = f"""{declarations} expression_statement break_statement continue_statement
        return_statement goto_statement if_statement for_statement while_statement do_statement
        switch_statement seh_try_statement seh_leave_statement"""
    binders = {"declaration": "declarator"}
    patterns = {
        """parameter_declaration optional_parameter_declaration variadic_parameter_declaration
        pointer_declarator""": "declarator",
        "init_declarator array_declarator function_declarator": FIRST_CHILD,
        """parenthesized_declarator attributed_declarator reference_declarator variadic_declarator
        structured_binding_declarator""": "",
    }
    blocks = "compound_statement"

    def load_grammar(self) -> object:
        return tree_sitter_c.language()

    def prepare_source(self, source: bytes) -> bytes:
        return macros.prepare_source(source, is_cpp=self.name == "cpp")

    def parse_function(self, node: Node, enclosing_header: Header | None) -> FunctionHeader | None:
        """A definition inside a function is a macro followed by a block."""
        return (
            None
            if isinstance(enclosing_header, FunctionHeader)
            else declarators.parse_function(node)
        )

    def is_default_case(self, node: Node) -> bool:
        return node.children[0].type == "default"

    is_ignorable_error = staticmethod(recovery.is_ignorable_error)
    isolate_errors = staticmethod(recovery.isolate_errors)


class CHeader(C):
    """A `.h` file, which may be either language."""

    def detect_dialect(self, source: bytes) -> str | None:
        return "cpp" if _CPP_ONLY.search(b"\n" + source) else "c"
