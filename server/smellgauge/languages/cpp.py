"""C++."""

import re
from collections.abc import Iterator

import tree_sitter_cpp
from tree_sitter import Node

from smellgauge.core.facts import Import, Method, Trait
from smellgauge.languages import nodes
from smellgauge.languages.c import C, declarators
from smellgauge.languages.nodes import (
    get_children_of_kind,
    get_code_children,
    get_dotted_name,
    get_text,
)
from smellgauge.languages.syntax import ClassHeader, FunctionHeader, Header, Role, merge_roles

_ADDED_ROLES = {
    Role.NAME: "this",
    Role.TYPE_NAME: "auto namespace_identifier",
    Role.LITERAL: "raw_string_literal user_defined_literal",
    Role.PATH: "qualified_identifier template_function",
    Role.CREATION: "new_expression",
    Role.LOOP: "for_range_loop",
    Role.HANDLER: "catch_clause",
    Role.RETURN: "co_return_statement",
    Role.LAMBDA: "lambda_expression",
    Role.CLASS: "class_specifier struct_specifier union_specifier",
    Role.NAMESPACE: "namespace_definition",
    Role.IMPORT: "using_declaration namespace_alias_definition",
}
_PURE = re.compile(rb"=\s*0\s*;?\Z")
_REDUNDANT_SPACE = re.compile(r"\s+(?!\w)|(?<!\w)\s+")
_BODYLESS_CLAUSES = ("default_method_clause", "delete_method_clause")
_parse_method_traits = nodes.create_trait_parser(
    {Trait.STATIC: "static", Trait.OVERRIDE: "override final"}
)


class Cpp(C):
    name = "cpp"
    roles = merge_roles(C.roles, _ADDED_ROLES)
    statements = f"""{C.statements} for_range_loop try_statement throw_statement alias_declaration
        co_return_statement co_yield_statement static_assert_declaration using_declaration"""
    binders = {"declaration for_range_loop parameter_declaration": "declarator"}
    members = "field_declaration declaration access_specifier"
    short_circuits = "&& || and or"
    comparisons = f"{C.comparisons} <=> not_eq"
    implicit_receiver = True

    def load_grammar(self) -> object:
        return tree_sitter_cpp.language()

    def parse_function(self, node: Node, enclosing_header: Header | None) -> FunctionHeader | None:
        if node.type == "lambda_expression":
            return _parse_lambda(node)
        header = super().parse_function(node, enclosing_header)
        if header is None or get_children_of_kind(node, *_BODYLESS_CLAUSES):
            return None
        _split_name(header)
        is_friend = isinstance(enclosing_header, ClassHeader) and _is_friend(node)
        if isinstance(enclosing_header, ClassHeader) and not is_friend:
            header.traits.update(_infer_member_traits(node, header, enclosing_header))
            header.is_method, header.receiver, header.owner = True, b"this", ""
        elif header.owner:
            header.is_method, header.receiver = True, b"this"
            header.traits.add(Trait.OPEN)
            if header.name == header.owner.rpartition(".")[2]:
                header.traits.add(Trait.CONSTRUCTOR)
        return header

    def parse_class(self, node: Node) -> ClassHeader | None:
        body, name = node.child_by_field_name("body"), node.child_by_field_name("name")
        if body and name is None and node.parent and node.parent.type == "type_definition":
            name = node.parent.child_by_field_name("declarator")
        if body is None:
            return None
        listed = (
            e for child in get_children_of_kind(node, "base_class_clause") for e in child.children
        )
        bases = [
            get_dotted_name(e) for e in listed if e.type.endswith(("identifier", "template_type"))
        ]
        traits = {Trait.OPEN, Trait.STRUCT, *nodes.infer_exception_traits(bases)}
        public = node.type != "class_specifier"
        anchor, name_text = name or node.children[0], get_dotted_name(name) or "<unnamed>"
        return ClassHeader(name_text, anchor, node, body, traits, bases, public=public)

    def declare_member(self, node: Node, owner: ClassHeader) -> None:
        if node.type == "access_specifier":
            if owner.body and node.start_byte > owner.body.start_byte:  # not that of a base
                owner.public = node.text == b"public"
            return
        for declarator in node.children_by_field_name("declarator"):
            name, parameter_lists = declarators.unwrap_declarator(declarator)
            if name and not parameter_lists:
                modifiers = nodes.extract_words(nodes.get_text_before(node, declarator))
                constant = b"constexpr" in modifiers or modifiers >= {b"static", b"const"}
                owner.fields += nodes.create_fields([name], public=owner.public, constant=constant)
            elif name and not _is_friend(node) and not (node.text or b"").endswith(b"delete;"):
                header = FunctionHeader(get_text(name), name, node, None, set(), [])
                _split_name(header)
                traits = frozenset(_infer_member_traits(node, header, owner))
                owner.methods.append(Method(header.name, traits))

    def parse_imports(self, node: Node) -> Iterator[Import]:
        target = get_dotted_name(get_code_children(node)[-1])
        alias = get_text(node.child_by_field_name("name")) or target.rpartition(".")[2]
        is_wildcard = node.type == "using_declaration" and get_children_of_kind(node, "namespace")
        yield Import("*" if is_wildcard else alias, "", target)


def _parse_lambda(node: Node) -> FunctionHeader | None:
    header = nodes.parse_block_lambda(
        node, node.child_by_field_name("body"), None, "compound_statement"
    )
    if header and (declarator := node.child_by_field_name("declarator")):
        header.parameters = declarators.get_parameters(declarator.child_by_field_name("parameters"))
    return header


def _split_name(header: FunctionHeader) -> None:
    """`a::B<T>::f` is `f` of `a.B`."""
    anchor, scopes = header.anchor, []
    while anchor.type == "qualified_identifier" and (inner := anchor.child_by_field_name("name")):
        scopes.append(get_dotted_name(anchor.child_by_field_name("scope")))
        anchor = inner
    if scopes or anchor.type != "identifier":
        name = get_text(anchor.child_by_field_name("name") or anchor)
        name = name.partition("(")[0] if anchor.type == "operator_cast" else name
        header.name = (
            name if name.isidentifier() else _REDUNDANT_SPACE.sub("", " ".join(name.split()))
        )
    header.anchor, header.owner = anchor, ".".join(filter(None, scopes))


def _infer_member_traits(node: Node, header: FunctionHeader, owner: ClassHeader) -> set[Trait]:
    if header.name.lstrip("~") == owner.name.rpartition(".")[2]:
        return {Trait.CONSTRUCTOR}
    declaration = nodes.get_text_before(node, header.body) if header.body else node.text or b""
    traits = set(_parse_method_traits(declaration))
    if _PURE.search(declaration):
        traits.add(Trait.ABSTRACT)
    elif nodes.extract_words(declaration).isdisjoint((b"virtual", b"override")):
        traits.add(Trait.FINAL)
    return traits | {Trait.PUBLIC} if owner.public else traits


def _is_friend(node: Node) -> bool:
    return node.parent is not None and node.parent.type == "friend_declaration"
