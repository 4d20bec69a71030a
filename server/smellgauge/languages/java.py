"""Java."""

from collections.abc import Iterator

import tree_sitter_java
from tree_sitter import Node

from smellgauge.core.facts import Import, Trait
from smellgauge.languages import nodes, package_imports
from smellgauge.languages.nodes import (
    get_children_of_kind,
    get_code_children,
    get_dotted_name,
    get_text,
)
from smellgauge.languages.syntax import (
    FIRST_CHILD,
    ClassHeader,
    FunctionHeader,
    Header,
    Role,
    Syntax,
)

_CLASSES = {
    "class_declaration": (),
    "interface_declaration": (Trait.INTERFACE, Trait.ABSTRACT),
    "annotation_type_declaration": (Trait.INTERFACE, Trait.ABSTRACT),
    "enum_declaration": (Trait.ENUM,),
    "record_declaration": (Trait.DATA_HOLDER,),
}
_parse_class_traits = nodes.create_trait_parser(
    {Trait.ABSTRACT: "abstract", Trait.FINAL: "final", Trait.DATA_HOLDER: "Data Value Entity"}
)
_parse_method_traits = nodes.create_trait_parser(
    {
        Trait.ABSTRACT: "abstract",
        Trait.FINAL: "final private static",
        Trait.OVERRIDE: "Override",
        Trait.PUBLIC: "public",
        Trait.STATIC: "static",
        Trait.TEST: "Test ParameterizedTest",
    }
)


class Java(Syntax):
    name = "java"
    roles = {
        Role.IGNORED: "module_declaration",
        Role.NAME: "identifier this",
        Role.TYPE_NAME: "type_identifier void_type integral_type floating_point_type boolean_type",
        Role.LITERAL: """decimal_integer_literal hex_integer_literal octal_integer_literal
            binary_integer_literal decimal_floating_point_literal hex_floating_point_literal
            character_literal string_literal true false null_literal super""",
        Role.COMMENT: "line_comment block_comment",
        Role.TYPE: "annotation marker_annotation",
        Role.PATH: "scoped_type_identifier scoped_identifier",
        Role.MEMBER: "field_access",
        Role.METHOD_CALL: "method_invocation",
        Role.CALL: "explicit_constructor_invocation",
        Role.CREATION: "object_creation_expression",
        Role.IF: "if_statement",
        Role.LOOP: "for_statement enhanced_for_statement while_statement do_statement",
        Role.GUARD: "guard",
        Role.SWITCH: "switch_expression",
        Role.CASE: "switch_label",
        Role.HANDLER: "catch_clause",
        Role.TERNARY: "ternary_expression",
        Role.BINARY: "binary_expression",
        Role.BREAK: "break_statement",
        Role.CONTINUE: "continue_statement",
        Role.RETURN: "return_statement",
        Role.LAMBDA: "lambda_expression",
        Role.FUNCTION: "method_declaration constructor_declaration compact_constructor_declaration",
        Role.CLASS: " ".join(_CLASSES),
        Role.UNNAMED_BODY: "class_body",
        Role.NAMESPACE: "package_declaration",
        Role.IMPORT: "import_declaration",
    }
    declarations = "local_variable_declaration"
    statements = f"""{declarations} expression_statement explicit_constructor_invocation
        assert_statement break_statement continue_statement return_statement throw_statement
        yield_statement if_statement for_statement enhanced_for_statement while_statement
        do_statement switch_expression try_statement try_with_resources_statement
        synchronized_statement class_declaration"""
    binders = {
        "variable_declarator": FIRST_CHILD,
        "enhanced_for_statement catch_formal_parameter resource instanceof_expression": "name",
        "type_pattern record_pattern_component": "",
    }
    patterns = {"formal_parameter variable_declarator": "name", "spread_parameter": ""}
    members = "field_declaration constant_declaration enum_constant"
    blocks = "block constructor_body"
    arms = "switch_block_statement_group switch_rule"
    implicit_receiver = True
    methods_are_values = False
    sees_outer_namespaces = False

    parse_module_facts = staticmethod(package_imports.parse_java_package)

    def load_grammar(self) -> object:
        return tree_sitter_java.language()

    def parse_function(self, node: Node, enclosing_header: Header | None) -> FunctionHeader | None:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        declared = node.child_by_field_name("parameters")
        if name is None:
            return nodes.parse_block_lambda(node, body, declared, "block")
        parameters = [
            child for child in get_code_children(declared) if child.type != "receiver_parameter"
        ]
        traits = set(_parse_method_traits(nodes.get_text_before(node, name)))
        is_method = isinstance(enclosing_header, ClassHeader)
        if node.type != "method_declaration":
            traits = {Trait.CONSTRUCTOR}
        elif enclosing_header and Trait.INTERFACE in enclosing_header.traits:
            traits.update([Trait.PUBLIC] if body else [Trait.PUBLIC, Trait.ABSTRACT])
        traits.update(nodes.infer_stub_traits(body))
        return FunctionHeader(
            get_text(name), name, node, body, traits, parameters, is_method, b"this"
        )

    def parse_class(self, node: Node) -> ClassHeader | None:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        if name is None:
            return None
        lists = get_children_of_kind(node, "superclass", "extends_interfaces")
        bases = [name for clause in lists for name in _get_type_names(clause)]
        traits = {*_CLASSES[node.type], *_parse_class_traits(nodes.get_text_before(node, name))}
        traits.update(nodes.infer_exception_traits(bases))
        interfaces = _get_type_names(node.child_by_field_name("interfaces"))
        components = get_code_children(node.child_by_field_name("parameters"))
        names = (parameter.child_by_field_name("name") for parameter in components)
        fields = nodes.create_fields(names, public=False, constant=False, is_distinct=True)
        return ClassHeader(get_text(name), name, node, body, traits, bases, interfaces, fields)

    def declare_member(self, node: Node, owner: ClassHeader) -> None:
        declarators = node.children_by_field_name("declarator") or [node]
        modifiers = nodes.extract_words(nodes.get_text_before(node, declarators[0]))
        is_implied = node.type != "field_declaration"
        owner.fields += nodes.create_fields(
            (declarator.child_by_field_name("name") for declarator in declarators),
            public=is_implied or b"public" in modifiers,
            constant=is_implied or modifiers >= {b"static", b"final"},
            is_distinct=True,
        )

    def is_default_case(self, node: Node) -> bool:
        return any(child.text == b"default" for child in node.children)

    def parse_imports(self, node: Node) -> Iterator[Import]:
        for child in get_children_of_kind(node, "scoped_identifier", "identifier"):
            name = get_dotted_name(child)
            yield Import(
                "*" if get_children_of_kind(node, "asterisk") else name.split(".")[-1], "", name
            )

    def parse_module_imports(self, root: Node) -> Iterator[Import]:
        """A file sees its own package, but not the packages around that."""
        for package in get_children_of_kind(root, "package_declaration"):
            yield Import("*", "", get_dotted_name(get_code_children(package)[-1]))


def _get_type_names(clause: Node | None) -> list[str]:
    types = get_code_children(clause)
    if types and types[0].type == "type_list":
        types = get_code_children(types[0])
    return [get_dotted_name(type_node) for type_node in types]
