import subprocess
import sys

import pytest

from smellgauge.languages import EXTENSIONS, LANGUAGES, find_language_by_editor_id, get_language


def test_each_extension_has_one_dialect():
    dialects = [dialect for language in LANGUAGES for dialect in (language, *language.dialects)]
    assert sum(len(dialect.extensions) for dialect in dialects) == len(EXTENSIONS)


@pytest.mark.parametrize(
    ("editor_id", "dialect"),
    [("typescriptreact", "tsx"), ("cs", "csharp"), ("rust", "rust"), ("markdown", None)],
)
def test_editor_id_selects_a_dialect(editor_id, dialect):
    assert find_language_by_editor_id(editor_id) == dialect


def test_dialect_belongs_to_its_language():
    assert [get_language(dialect).id for dialect in ("tsx", "c-header")] == ["typescript", "c"]


def test_registry_imports_no_parser():
    script = "import sys, smellgauge.languages; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert [name for name in modules if name.startswith(("tree_sitter", "lizard"))] == []
