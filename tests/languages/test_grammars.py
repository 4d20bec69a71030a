"""Every node kind of a grammar must be counted or listed in plain_kinds.toml."""

import tomllib
from pathlib import Path

import pytest

from smellgauge.languages import EXTENSIONS, LIZARD_LANGUAGES, load_syntax
from smellgauge.languages.grammar import Grammar

REVIEWED = tomllib.loads(Path(__file__).with_name("plain_kinds.toml").read_text())
DIALECTS = sorted(set(EXTENSIONS.values()) - set(LIZARD_LANGUAGES) - {"c-header"})


def get_named_kinds(dialect: str) -> set[str]:
    grammar = Grammar(load_syntax(dialect)).parser_language
    visible = (
        kind_id
        for kind_id in range(grammar.node_kind_count)
        if grammar.node_kind_is_visible(kind_id)
    )
    return {
        grammar.node_kind_for_id(method) for method in visible if grammar.node_kind_is_named(method)
    }


def get_counted_kinds(dialect: str) -> set[str]:
    language = load_syntax(dialect)
    tables = (*language.roles.values(), language.statements, *language.binders, language.members)
    return {kind for table in tables for kind in table.split() if not kind.startswith("'")}


@pytest.mark.parametrize("dialect", DIALECTS)
def test_every_kind_is_counted_or_deliberately_plain(dialect):
    lists = (kinds for dialects, kinds in REVIEWED.items() if dialect in dialects.split())
    reviewed = {kind for kinds in lists for kind in kinds.split()}
    assert get_named_kinds(dialect) - get_counted_kinds(dialect) - reviewed == set()


def test_every_kind_in_a_description_exists():
    existing = {load_syntax(dialect_id).name: set() for dialect_id in DIALECTS}
    for dialect in DIALECTS:
        existing[load_syntax(dialect).name] |= get_named_kinds(dialect)
    existing["typescript"] |= existing["javascript"]
    assert {d: get_counted_kinds(d) - existing[load_syntax(d).name] for d in DIALECTS} == {
        dialect: set() for dialect in DIALECTS
    }
