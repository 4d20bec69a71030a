"""C#."""

import re
from collections.abc import Iterator

import tree_sitter_c_sharp
from tree_sitter import Node

from smellgauge.core.facts import Import, Trait
from smellgauge.languages import nodes, package_imports
from smellgauge.languages.nodes import (
    get_children_of_kind,
    get_code_children,
    get_dotted_name,
    get_text,
)
from smellgauge.languages.preprocessor import MaskedSource, resolve_directives
from smellgauge.languages.syntax import ClassHeader, FunctionHeader, Header, Role, Syntax

_CLASSES = {
    "class_declaration": (),
    "struct_declaration": (),
    "interface_declaration": (Trait.INTERFACE, Trait.ABSTRACT),
    "enum_declaration": (Trait.ENUM,),
    "record_declaration": (Trait.DATA_HOLDER,),
    "union_declaration": (Trait.DATA_HOLDER,),
}
_LAMBDAS = ("lambda_expression", "anonymous_method_expression")
_PROPERTIES = ("property_declaration", "indexer_declaration")
_BODIES = ("block", "arrow_expression_clause")
_INTERFACE_NAME = re.compile(r"(?:^|\.)I[A-Z]\w*[a-z]\w*$")
_COMMENTS_AND_STRINGS = re.compile(
    rb"///[^\n]*+(?:\s*+///[^\n]*+)*+"
    rb'|//[^\n]*+|/\*(?s:.*?)(?:\*/|\Z)|("{3,}+)(?s:.*?)(?:\1|\Z)|@\$?"(?:[^"]++|"")*+"?'
    rb'|"(?:[^"\\\n]++|\\.)*+"?'
    rb"|'(?:[^'\\\n]|\\[^\n]\w{0,8})'"
)
_parse_class_traits = nodes.create_trait_parser(
    {
        Trait.ABSTRACT: "abstract",
        Trait.FINAL: "sealed",
        Trait.OPEN: "partial",
        Trait.TEST: "TestFixture TestClass",
    }
)
_parse_method_traits = nodes.create_trait_parser(
    {
        Trait.ABSTRACT: "abstract",
        Trait.OVERRIDE: "override",
        Trait.PUBLIC: "public",
        Trait.STATIC: "static",
        Trait.TEST: "Test TestCase TestMethod Fact Theory",
    }
)


class CSharp(Syntax):
    name = "csharp"
    roles = {
        Role.IGNORED: """string_content interpolation_start interpolation_brace interpolation_quote
            interpolation_format_clause preproc_region preproc_endregion preproc_pragma
            preproc_nullable preproc_line preproc_define preproc_undef preproc_error
            preproc_warning shebang_directive ignored_directive""",
        Role.NAME: "identifier implicit_parameter 'this'",
        Role.TYPE_NAME: "predefined_type implicit_type",
        Role.LITERAL: """integer_literal real_literal character_literal boolean_literal null_literal
            string_literal verbatim_string_literal raw_string_literal discard""",
        Role.STRING: "interpolated_string_expression",
        Role.COMMENT: "comment documentation_comment",
        Role.TYPE: """attribute_list type_parameter_list type_parameter_constraints_clause base_list
            nullable_type array_type tuple_type pointer_type typeof_expression
            explicit_interface_specifier""",
        Role.TYPED: """variable_declaration parameter cast_expression declaration_expression
            declaration_pattern catch_declaration default_expression recursive_pattern""",
        Role.PATH: "qualified_name alias_qualified_name generic_name",
        Role.MEMBER: "member_access_expression member_binding_expression",
        Role.CALL: "invocation_expression",
        Role.CREATION: "object_creation_expression",
        Role.IF: "if_statement",
        Role.LOOP: "for_statement foreach_statement while_statement do_statement",
        Role.GUARD: "when_clause catch_filter_clause",
        Role.SWITCH: "switch_statement switch_expression",
        Role.CASE: "switch_section switch_expression_arm",
        Role.HANDLER: "catch_clause",
        Role.TERNARY: "conditional_expression",
        Role.BINARY: "binary_expression assignment_expression",
        Role.BREAK: "break_statement",
        Role.CONTINUE: "continue_statement",
        Role.RETURN: "return_statement",
        Role.GOTO: "goto_statement",
        Role.LAMBDA: " ".join(_LAMBDAS),
        Role.FUNCTION: """method_declaration constructor_declaration destructor_declaration
            operator_declaration conversion_operator_declaration local_function_statement
            accessor_declaration property_declaration indexer_declaration""",
        Role.CLASS: " ".join(_CLASSES),
        Role.NAMESPACE: "namespace_declaration file_scoped_namespace_declaration",
        Role.IMPORT: "using_directive",
    }
    declarations = "local_declaration_statement"
    statements = f"""{declarations} expression_statement arrow_expression_clause break_statement
        continue_statement return_statement goto_statement throw_statement yield_statement
        if_statement for_statement foreach_statement while_statement do_statement switch_statement
        try_statement using_statement lock_statement fixed_statement checked_statement
        unsafe_statement local_function_statement"""
    binders = {
        """variable_declarator declaration_expression declaration_pattern catch_declaration
        parenthesized_variable_designation recursive_pattern from_clause""": "name",
        "foreach_statement": "left",
    }
    patterns = {"parameter": "name"}
    members = """field_declaration event_field_declaration enum_member_declaration
        property_declaration"""
    short_circuits = "&& || ?? ??="
    implicit_receiver = True
    has_partial_classes = True

    parse_module_facts = staticmethod(package_imports.parse_csharp_namespace)

    def load_grammar(self) -> object:
        return tree_sitter_c_sharp.language()

    def prepare_source(self, source: bytes) -> bytes:
        if b"#if" not in source:
            return source
        resolve_directives(resolved := MaskedSource(source, _COMMENTS_AND_STRINGS))
        return resolved.build_text()

    def parse_function(self, node: Node, enclosing_header: Header | None) -> FunctionHeader | None:
        kind, declared = node.type, node.child_by_field_name("parameters")
        if kind in _LAMBDAS:
            header = nodes.parse_block_lambda(node, node.children[-1], declared, "block")
            if header and declared and declared.type == "parameter_list":
                header.parameters = _get_parameters(declared)
            return header
        if kind == "accessor_declaration" or kind in _PROPERTIES:
            return _parse_accessor(node, enclosing_header)
        name, anchor = _get_name_and_anchor(node)
        body, modifiers = node.child_by_field_name("body"), nodes.get_text_before(node, anchor)
        if body is None and b"partial" in nodes.extract_words(modifiers):
            return None
        is_constructor = kind == "constructor_declaration"
        traits = (
            {Trait.CONSTRUCTOR}
            if is_constructor
            else _infer_member_traits(modifiers, body, enclosing_header)
        )
        is_method = isinstance(enclosing_header, ClassHeader) and kind != "local_function_statement"
        parameters = _get_parameters(declared)
        return FunctionHeader(name, anchor, node, body, traits, parameters, is_method, b"this")

    def parse_class(self, node: Node) -> ClassHeader | None:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        if name is None:
            return None
        traits = {*_CLASSES[node.type], *_parse_class_traits(nodes.get_text_before(node, name))}
        header = ClassHeader(get_text(name), name, node, body, traits)
        listed = (
            child for part in get_children_of_kind(node, "base_list") for child in part.children
        )
        supers = [child for child in listed if child.is_named and not child.is_extra]
        for position, base in enumerate(filter(None, map(get_dotted_name, supers))):
            may_extend = position == 0 and node.type in ("class_declaration", "record_declaration")
            extends = Trait.INTERFACE in traits or (may_extend and not _INTERFACE_NAME.search(base))
            (header.bases if extends else header.interfaces).append(base)
        traits.update(nodes.infer_exception_traits(header.bases))
        for primary in get_children_of_kind(node, "parameter_list"):
            names = (
                parameter.child_by_field_name("name") or parameter
                for parameter in _get_parameters(primary)
            )
            header.fields += nodes.create_fields(
                names, public=Trait.DATA_HOLDER in traits, constant=False
            )
        return header

    def declare_member(self, node: Node, owner: ClassHeader) -> None:
        """A property without a body is a field."""
        if node.type == "property_declaration":
            declarations = [node, *get_code_children(node.child_by_field_name("accessors"))]
            if any(get_children_of_kind(child, *_BODIES) for child in declarations):
                return
        variables = get_children_of_kind(node, "variable_declaration")
        declarators = (
            get_children_of_kind(variables[0], "variable_declarator") if variables else [node]
        )
        names = [
            name for declarator in declarators if (name := declarator.child_by_field_name("name"))
        ]
        modifiers = nodes.extract_words(nodes.get_text_before(node, names[0]) if names else b"")
        is_case = node.type == "enum_member_declaration"
        owner.fields += nodes.create_fields(
            names,
            public=is_case or b"public" in modifiers,
            constant=is_case or b"const" in modifiers or modifiers >= {b"static", b"readonly"},
        )

    def is_default_case(self, node: Node) -> bool:
        first = node.children[0]
        label = node.children[1] if first.type == "case" else first
        catches_all = label.type == "declaration_pattern" and label.children[0].text == b"var"
        return catches_all or label.type in ("default", "discard")

    def parse_imports(self, node: Node) -> Iterator[Import]:
        alias, target = (
            node.child_by_field_name("name"),
            get_dotted_name(get_code_children(node)[-1]),
        )
        yield Import(
            get_text(alias) or ("**" if get_children_of_kind(node, "global") else "*"), "", target
        )


def _get_name_and_anchor(node: Node) -> tuple[str, Node]:
    if name := node.child_by_field_name("name"):
        return "~" * (node.type == "destructor_declaration") + get_text(name), name
    keyword = next(iter(get_children_of_kind(node, "operator", "this")), node)
    symbol = node.child_by_field_name("operator") or node.child_by_field_name("type")
    return ("this[]" if keyword.type == "this" else f"operator {get_text(symbol)}"), keyword


def _get_parameters(declared: Node | None) -> list[Node]:
    """The grammar does not wrap a `params` array, so its name stands for it."""
    spread = declared.children_by_field_name("name") if declared else []
    return get_children_of_kind(declared, "parameter") + spread


def _infer_member_traits(
    modifiers: bytes, body: Node | None, enclosing_header: Header | None
) -> set[Trait]:
    traits = {*_parse_method_traits(modifiers), *nodes.infer_stub_traits(body)}
    if enclosing_header and Trait.INTERFACE in enclosing_header.traits:
        traits.update([Trait.PUBLIC] if body else [Trait.PUBLIC, Trait.ABSTRACT])
    elif modifiers.endswith(b"."):  # implements an interface explicitly
        traits.add(Trait.OVERRIDE)
    elif nodes.extract_words(modifiers).isdisjoint((b"virtual", b"abstract", b"override")):
        traits.add(Trait.FINAL)
    return traits


def _parse_accessor(node: Node, enclosing_header: Header | None) -> FunctionHeader | None:
    """Each `get`, `set` or `=>` with a body is a function under the property's name."""
    body = next(iter(get_children_of_kind(node, *_BODIES)), None)
    if body is None:
        return None
    is_property = node.type in _PROPERTIES
    declaration = node if is_property else (node.parent and node.parent.parent) or node
    name, name_anchor = _get_name_and_anchor(declaration)
    anchor = name_anchor if is_property else node.child_by_field_name("name") or node
    traits = _infer_member_traits(
        nodes.get_text_before(declaration, name_anchor), body, enclosing_header
    ) | {Trait.ACCESSOR}
    parameters = _get_parameters(declaration.child_by_field_name("parameters"))
    is_method = isinstance(enclosing_header, ClassHeader)
    return FunctionHeader(name, anchor, node, body, traits, parameters, is_method, b"this")
