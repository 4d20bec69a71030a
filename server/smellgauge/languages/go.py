"""Go. A named type with its methods is a class, and what it embeds are its bases."""

import re
from collections.abc import Iterator

import tree_sitter_go
from tree_sitter import Node

from smellgauge.core.facts import Field, Import, Method, Trait
from smellgauge.languages import nodes
from smellgauge.languages.namespaces import Namespaces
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

_DECORATION = re.compile(r"^go-|(?:[/.]v\d+|[-.]go)$")  # not part of a package's name
_TYPES = {
    "struct_type": (Trait.OPEN, Trait.STRUCT),
    "interface_type": (Trait.INTERFACE, Trait.ABSTRACT),
}


class Go(Syntax):
    name = "go"
    roles = {
        Role.NAME: "identifier",
        Role.TYPE_NAME: "type_identifier",
        Role.LITERAL: """int_literal float_literal imaginary_literal rune_literal raw_string_literal
            interpreted_string_literal true false nil iota field_identifier label_name
            blank_identifier package_identifier""",
        Role.COMMENT: "comment",
        Role.PATH: "qualified_type",
        Role.MEMBER: "selector_expression",
        Role.LABELLED: "keyed_element",
        Role.CALL: "call_expression",
        Role.IF: "if_statement",
        Role.LOOP: "for_statement",
        Role.SWITCH: "expression_switch_statement type_switch_statement select_statement",
        Role.CASE: "expression_case type_case communication_case default_case",
        Role.BINARY: "binary_expression",
        Role.BREAK: "break_statement",
        Role.CONTINUE: "continue_statement",
        Role.RETURN: "return_statement",
        Role.GOTO: "goto_statement",
        Role.LAMBDA: "func_literal",
        Role.FUNCTION: "function_declaration method_declaration",
        Role.CLASS: "type_spec",
        Role.NAMESPACE: "package_clause",
        Role.IMPORT: "import_declaration",
    }
    declarations = "var_declaration const_declaration short_var_declaration type_declaration"
    statements = f"""{declarations} expression_statement assignment_statement inc_statement
        dec_statement send_statement go_statement defer_statement fallthrough_statement
        break_statement continue_statement return_statement goto_statement if_statement
        for_statement expression_switch_statement type_switch_statement select_statement"""
    binders = {
        "short_var_declaration": FIRST_CHILD,
        "range_clause receive_statement": "left",
        "var_spec const_spec parameter_declaration": "name",
        "type_switch_statement": "alias",
    }
    patterns = {"expression_list": ""}
    error_check = b"err!=nil"

    def load_grammar(self) -> object:
        return tree_sitter_go.language()

    def prepare_source(self, source: bytes) -> bytes:
        """The grammar needs the last line ended."""
        return source if source.endswith(b"\n") else source + b"\n"

    def parse_function(self, node: Node, enclosing_header: Header | None) -> FunctionHeader | None:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        parameters = [
            child
            for group in get_code_children(node.child_by_field_name("parameters"))
            for child in group.children_by_field_name("name") or [group]
        ]
        if name is None:
            header = nodes.parse_block_lambda(node, body, None, "block")
            if header:
                header.parameters = parameters
            return header
        traits = {*nodes.infer_stub_traits(body), *_infer_visibility_traits(get_text(name))}
        header = FunctionHeader(get_text(name), name, node, body, traits, parameters)
        for receiver in get_code_children(node.child_by_field_name("receiver"))[:1]:
            header.owner, header.is_method = (
                get_dotted_name(receiver.child_by_field_name("type")),
                True,
            )
            header.receiver = get_text(receiver.child_by_field_name("name")).encode() or None
            traits.add(Trait.OPEN)
        return header

    def parse_class(self, node: Node) -> ClassHeader | None:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("type")
        if name is None or body is None:
            return None
        traits = set(_TYPES.get(body.type, _TYPES["struct_type"]))
        if get_text(name).endswith("Error"):
            traits.add(Trait.EXCEPTION)
        header = ClassHeader(get_text(name), name, node, body, traits)
        for field in get_code_children(
            next(iter(get_children_of_kind(body, "field_declaration_list")), None)
        ):
            names = [get_text(child) for child in field.children_by_field_name("name")]
            header.fields += [
                Field(identifier, identifier[:1].isupper(), constant=False) for identifier in names
            ]
            header.bases += [] if names else [get_dotted_name(field.child_by_field_name("type"))]
        for method in get_children_of_kind(body, "method_elem"):
            name_text = get_text(method.child_by_field_name("name"))
            header.methods.append(
                Method(name_text, frozenset({Trait.ABSTRACT, *_infer_visibility_traits(name_text)}))
            )
        embedded = (child.children for child in get_children_of_kind(body, "type_elem"))
        header.bases += [get_dotted_name(parts[0]) for parts in embedded if len(parts) == 1]
        return header

    def is_default_case(self, node: Node) -> bool:
        return node.type == "default_case"

    def parse_imports(self, node: Node) -> Iterator[Import]:
        for spec in nodes.iter_descendants_of_kind(node, "import_spec"):
            module = get_text(spec.child_by_field_name("path")).strip('"`')
            package = _DECORATION.sub("", _DECORATION.sub("", module).rpartition("/")[2])
            alias = get_text(spec.child_by_field_name("name")) or package
            yield Import("*" if alias == "." else alias, module, package)

    def get_namespace(self, path: str) -> str:
        return path.rpartition("/")[0]

    def resolve_module(self, module: str, importer: str, namespaces: Namespaces) -> str | None:
        """The directory that ends the import path. Its package must have the right name too."""
        parts = module.split("/")
        endings = ("/".join(parts[start:]) for start in range(1, len(parts) + 1))
        is_standard = len(parts) == 1 and "." not in module
        return None if is_standard else next((e for e in endings if e in namespaces.declared), None)


def _infer_visibility_traits(name: str) -> list[Trait]:
    return [Trait.PUBLIC] if name[:1].isupper() else []
