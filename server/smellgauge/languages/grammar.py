"""Converts the node kind names of a `Syntax` to lookup tables indexed by kind id."""

from collections import defaultdict

import tree_sitter

from smellgauge.core.facts import Import
from smellgauge.languages.syntax import Role, Syntax

_FIELDS = ("alternative", "body", "consequence", "type")
_KIND_IDS = 1 << 16  # error nodes take the highest ids
_PUNCTUATION = ") ] } , ; : \n"  # a pair of brackets is one operator; separators are none


class Grammar:
    def __init__(self, syntax: Syntax) -> None:
        self.syntax = syntax
        self.parser_language = tree_sitter.Language(syntax.load_grammar())
        self.kinds: dict[str, list[int]] = defaultdict(list)  # anonymous tokens are quoted
        self.roles = [Role.PLAIN] * _KIND_IDS
        for kind in range(self.parser_language.node_kind_count):
            name = self.parser_language.node_kind_for_id(kind) or ""
            if not self.parser_language.node_kind_is_named(kind):
                self.roles[kind] = Role.IGNORED if name in _PUNCTUATION else Role.OPERATOR
                name = f"'{name}'"
            self.kinds[name].append(kind)
        for role, names in syntax.roles.items():
            for kind in self.get_kind_ids(names):
                self.roles[kind] = role
        self.patterns = {
            kind: field
            for names, field in syntax.patterns.items()
            for kind in self.get_kind_ids(names)
        }
        # A field that the grammar lacks gets id 0, which matches no child.
        self.fields = {name: self.parser_language.field_id_for_name(name) or 0 for name in _FIELDS}
        self.this = self.get_kind_ids(
            "this"
        )  # the receiver, in languages with the role METHOD_CALL
        self.blocks = self.get_kind_ids(syntax.blocks)
        self.docstrings = self.get_kind_ids(syntax.docstrings)
        self.short_circuits = self._get_token_ids(syntax.short_circuits)
        self.conjunctions = self._get_token_ids("&& and &&=")
        self.coalescing = self._get_token_ids("?? ??= ||=")
        self.fallbacks = self._get_token_ids(syntax.fallbacks)
        self.markup = self.get_kind_ids("jsx_expression")
        self.comparisons = self._get_token_ids(syntax.comparisons)
        self.parenthesis = self.parser_language.id_for_node_kind("(", False) or 0
        self.import_cache: dict[bytes, list[Import]] = {}  # by the text of their statement
        self.comments = self.get_kind_ids(syntax.roles[Role.COMMENT])

    def get_kind_ids(self, names: str) -> frozenset[int]:
        return frozenset(kind for name in names.split() for kind in self.kinds.get(name, ()))

    def _get_token_ids(self, names: str) -> frozenset[int]:
        """A `_` in a name stands for a space."""
        tokens = (name.replace("_", " ") for name in names.split())
        return frozenset(kind for name in tokens for kind in self.kinds.get(f"'{name}'", ()))
