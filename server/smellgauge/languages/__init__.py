"""Looks up languages and dialects in the registry. Grammars load on first use."""

from typing import TYPE_CHECKING

from smellgauge.languages.language import Dialect, Language
from smellgauge.languages.registry import LANGUAGES

if TYPE_CHECKING:
    from smellgauge.languages.syntax import Syntax

_LANGUAGES_BY_ID = {language.id: language for language in LANGUAGES}
_DIALECTS: dict[str, Language | Dialect] = _LANGUAGES_BY_ID | {
    dialect.id: dialect for language in LANGUAGES for dialect in language.dialects
}
_LANGUAGES_BY_DIALECT = _LANGUAGES_BY_ID | {
    dialect.id: language for language in LANGUAGES for dialect in language.dialects
}

# Maps a file extension to a dialect id.
EXTENSIONS = {
    extension: dialect.id for dialect in _DIALECTS.values() for extension in dialect.extensions
}
FAMILIES = tuple(dict.fromkeys(language.family for language in LANGUAGES))
LIZARD_LANGUAGES = tuple(language.id for language in LANGUAGES if language.load_syntax is None)


def get_language(id_or_dialect: str) -> Language:
    """Raise KeyError if `id_or_dialect` is not registered."""
    return _LANGUAGES_BY_DIALECT[id_or_dialect]


def detect_language(filename: str) -> str | None:
    """Return the dialect id for the extension of `filename`."""
    return EXTENSIONS.get(filename[filename.rfind(".") :].lower())


def find_language_by_editor_id(editor_id: str) -> str | None:
    """Return the dialect id for an LSP language identifier."""
    return next((d.id for d in _DIALECTS.values() if editor_id in d.editor_ids), None)


def get_family(language_id: str) -> str:
    """Return the family of a language. An unregistered `language_id` is returned unchanged."""
    language = _LANGUAGES_BY_ID.get(language_id)
    return language.family if language else language_id


def get_metric_version(language_id: str) -> int:
    """Return 1 for an unregistered `language_id`, such as that of the pooled model."""
    language = _LANGUAGES_BY_ID.get(language_id)
    return language.metric_version if language else 1


def get_possible_families(dialect: str) -> tuple[str, ...]:
    """Return the families that a file of `dialect` may belong to once its content is read."""
    language = get_language(dialect)
    alternatives = (d.alternative_language for d in language.dialects if d.id == dialect)
    return language.family, *map(get_family, filter(None, alternatives))


def get_index_family(dialect: str) -> str:
    """Return the family whose classes a file of `dialect` may define."""
    return get_possible_families(dialect)[-1]


def load_syntax(dialect: str) -> Syntax:
    """Raise ValueError if `dialect` is measured by lizard."""
    loader = _DIALECTS[dialect].load_syntax
    if loader is None:
        raise ValueError(f"dialect {dialect!r} has no tree-sitter syntax")
    return loader()
