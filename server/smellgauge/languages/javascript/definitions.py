"""Parses JavaScript and TypeScript definitions, which are often named by an assignment."""

from tree_sitter import Node

from smellgauge.core.facts import Field, Trait
from smellgauge.languages import nodes
from smellgauge.languages.nodes import (
    get_children_of_kind,
    get_code_children,
    get_dotted_name,
    get_text,
)
from smellgauge.languages.syntax import ANONYMOUS, ClassHeader, FunctionHeader, Header

_METHODS = ("method_definition", "method_signature", "abstract_method_signature")
_FIELDS = ("field_definition", "public_field_definition")
# Node kinds that name a value, and the field with the name.
_NAME_FIELDS = {
    "variable_declarator": "name",
    "assignment_expression": "left",
    "pair": "key",
    "field_definition": "property",
    "public_field_definition": "name",
}
_WRAPPERS = {
    f"{kind}_expression" for kind in ("parenthesized", "as", "satisfies", "ternary", "binary")
}
_NON_PUBLIC = {b"private", b"protected"}
_parse_member_traits = nodes.create_trait_parser(
    {
        Trait.ABSTRACT: "abstract",
        Trait.ACCESSOR: "get set",
        Trait.FINAL: "private",
        Trait.OVERRIDE: "override",
        Trait.STATIC: "static",
    }
)


def parse_function(node: Node, enclosing_header: Header | None) -> FunctionHeader | None:
    kind, body = node.type, node.child_by_field_name("body")
    declaration, name = _find_declaration_and_name(node)
    is_expression = body is not None and body.type != "statement_block"
    if is_expression and name is None and isinstance(enclosing_header, FunctionHeader):
        return None
    if kind == "method_signature" and not (
        enclosing_header and Trait.INTERFACE in enclosing_header.traits
    ):
        return None  # an overload
    declared = get_code_children(node.child_by_field_name("parameters"))
    parameters = node.children_by_field_name("parameter") or [
        parameter
        for parameter in declared
        if parameter.type != "decorator" and not _is_this_parameter(parameter)
    ]
    name_text = get_text(name).strip("\"'") or ANONYMOUS
    traits = set(nodes.infer_stub_traits(body))
    header = FunctionHeader(
        name_text, name or node.children[0], declaration, body, traits, parameters
    )
    if isinstance(enclosing_header, ClassHeader) and (
        kind in _METHODS or declaration.type in _FIELDS
    ):
        _describe_method(header, enclosing_header)
    elif kind != "arrow_function":
        header.receiver = b"?this"  # its `this` is not a class instance
    return header


def parse_class(node: Node) -> ClassHeader | None:
    declaration, name = _find_declaration_and_name(node)
    anchor = name or node.children[0]
    header = ClassHeader(get_text(name) or "default", anchor, declaration, node.children[-1], set())
    if node.type == "interface_declaration":
        header.traits.update((Trait.INTERFACE, Trait.ABSTRACT, Trait.STRUCT))
    elif node.type == "abstract_class_declaration":
        header.traits.add(Trait.ABSTRACT)
    for heritage in get_children_of_kind(node, "class_heritage", "extends_type_clause"):
        for part in get_code_children(heritage):
            if part.type == "implements_clause":
                header.interfaces += map(get_dotted_name, get_code_children(part))
            else:
                header.bases += map(get_dotted_name, part.children_by_field_name("value") or [part])
    header.traits.update(nodes.infer_exception_traits(header.bases))
    return header


def declare_member(node: Node, owner: ClassHeader) -> None:
    if name := node.child_by_field_name("name") or node.child_by_field_name("property"):
        owner.fields.append(_create_field(node, name))


def is_public(name: str) -> bool:
    return not name.startswith(("_", "#"))


def _create_field(node: Node, name: Node) -> Field:
    modifiers = nodes.extract_words(nodes.get_text_before(node, name))
    constant = b"static" in modifiers and (b"readonly" in modifiers or get_text(name).isupper())
    return Field(
        get_text(name), is_public(get_text(name)) and modifiers.isdisjoint(_NON_PUBLIC), constant
    )


def _describe_method(header: FunctionHeader, owner: ClassHeader) -> None:
    header.is_method, header.receiver = True, b"this"
    if header.name == "constructor":
        header.traits.add(Trait.CONSTRUCTOR)
        for parameter in header.parameters:
            name = parameter.child_by_field_name("pattern")
            if name and get_children_of_kind(parameter, "accessibility_modifier", "readonly"):
                owner.fields.append(_create_field(parameter, name))
        return
    modifiers = nodes.get_text_before(header.outer, header.anchor)
    header.traits.update(_parse_member_traits(modifiers), [Trait.ABSTRACT] * (header.body is None))
    if is_public(header.name) and nodes.extract_words(modifiers).isdisjoint(_NON_PUBLIC):
        header.traits.add(Trait.PUBLIC)


def _find_declaration_and_name(node: Node) -> tuple[Node, Node | None]:
    """The declaration that names a function or class, and the name."""
    if name := node.child_by_field_name("name"):
        return node, name
    declaration = node.parent
    while declaration and declaration.type in _WRAPPERS:
        declaration = declaration.parent
    field = _NAME_FIELDS.get(declaration.type) if declaration else None
    name = declaration.child_by_field_name(field) if declaration and field else None
    if (
        declaration is None
        or name is None
        or name.type.endswith(("pattern", "subscript_expression"))
    ):
        return node, None
    return declaration, name.child_by_field_name("property") or name


def _is_this_parameter(parameter: Node) -> bool:
    return parameter.type == "required_parameter" and parameter.children[0].type == "this"
