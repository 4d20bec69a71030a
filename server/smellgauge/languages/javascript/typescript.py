"""TypeScript, with and without JSX."""

import tree_sitter_typescript

from smellgauge.core.facts import Field
from smellgauge.languages.javascript import JavaScript
from smellgauge.languages.syntax import Role, merge_roles

_ADDED_ROLES = {
    Role.TYPE_NAME: "type_identifier predefined_type",
    Role.TYPE: "type_annotation type_arguments type_parameters type_alias_declaration",
    Role.PATH: "nested_type_identifier",
    Role.FUNCTION: "method_signature abstract_method_signature",
    Role.CLASS: "abstract_class_declaration interface_declaration",
    Role.UNNAMED_BODY: "object_type",
    Role.NAMESPACE: "internal_module",
}


class TypeScript(JavaScript):
    name = "typescript"
    roles = merge_roles(JavaScript.roles, _ADDED_ROLES)
    statements = f"{JavaScript.statements} type_alias_declaration enum_declaration"
    binders = {kinds: field for kinds, field in JavaScript.binders.items() if field}
    members = "public_field_definition property_signature"
    erases_unused_imports = True

    def load_grammar(self) -> object:
        return tree_sitter_typescript.language_typescript()

    def detect_dialect(self, source: bytes) -> str | None:
        return None

    def prepare_source(self, source: bytes) -> bytes:
        """The grammar is older than this form of export."""
        return source.replace(b"\nexport type * ", b"\nexport      * ")

    def create_assigned_field(self, name: str) -> Field | None:
        return None


class Tsx(TypeScript):
    def load_grammar(self) -> object:
        return tree_sitter_typescript.language_tsx()
