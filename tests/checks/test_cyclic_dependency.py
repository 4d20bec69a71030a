import pytest

from smellgauge.index.graphs import iter_short_cycles, list_cyclic_components
from support import get_findings, run_cli, write_files
from support.editor import start_editor

PYTHON_IMPORTER = {"b.py": "import a\n"}
TYPESCRIPT_IMPORTER = {"b.ts": "import { A } from './a'\nexport class B extends A {}\n"}
TSCONFIG = '{ // comment\n "compilerOptions": {"paths": {"@/*": ["./src/*"],}}}'
CYCLES = {
    "guarded": PYTHON_IMPORTER | {"a.py": "try:\n    import b\nexcept ImportError:\n    pass"},
    "else branch": PYTHON_IMPORTER | {"a.py": "if TYPE_CHECKING:\n    pass\nelse:\n    import b"},
    "src layout": {
        "src/p/__init__.py": "",
        "src/p/a.py": "from p import b",
        "src/p/b.py": "from .a import (\n    x,  # why\n)",
    },
    "through re-exports": {
        "p/__init__.py": "from .a import A\nfrom .b import B",
        "p/a.py": "from p import B",
        "p/b.py": "from . import A",
    },
    "js for ts": TYPESCRIPT_IMPORTER | {"a.ts": "import { B } from './b.js'\nnew B()"},
    "index file": {
        "a.js": "import { b } from './lib'",
        "lib/index.js": "export * from './b'",
        "lib/b.js": "import '../a'",
    },
    "tsconfig paths": {
        "tsconfig.json": '{"extends": "./base"}',
        "base.json": TSCONFIG,
        "src/a.ts": "import '@/b'",
        "src/b.ts": "import '@/a'",
    },
    "require": {"a.js": "const b = require('./b')", "b.js": "exports.a = require('./a').a"},
}
NO_CYCLES = {
    "type checking": PYTHON_IMPORTER | {"a.py": "if typing.TYPE_CHECKING:\n    import b"},
    "function": PYTHON_IMPORTER | {"a.py": "def f():\n    import b"},
    "main": PYTHON_IMPORTER | {"a.py": "if __name__ == '__main__':\n    import b"},
    "lazy": PYTHON_IMPORTER | {"a.py": "lazy import b\nlazy from b import c\nx = 1\ny = 2\nz = 3"},
    "standard library": {"a.py": "import json", "json.py": "import a"},
    "re-exports": {
        "p/__init__.py": "from .a import A\nfrom .b import B",
        "p/a.py": "class A: ...",
        "p/b.py": "from p import A",
    },
    "import type": TYPESCRIPT_IMPORTER | {"a.ts": "import type { B } from './b'"},
    "used as a type": TYPESCRIPT_IMPORTER | {"a.ts": "import { B } from './b'\nlet b: B"},
    "dynamic": TYPESCRIPT_IMPORTER | {"a.ts": "import('./b')\nconst f = () => require('./b')"},
    "barrel": {
        "lib/index.js": "export * from './a'\nexport * from './b'",
        "lib/a.js": "export const a = 1",
        "lib/b.js": "import { a } from '.'",
    },
}


@pytest.mark.parametrize("name", CYCLES)
def test_a_load_time_cycle_is_reported_once(project, name):
    write_files(project, CYCLES[name])
    [finding] = get_findings()
    assert finding["rule"] == "cyclic-dependency"
    assert get_findings(finding["path"]) == [finding]


@pytest.mark.parametrize("name", NO_CYCLES)
def test_other_imports_form_no_cycle(project, name):
    write_files(project, NO_CYCLES[name])
    assert get_findings() == []


def test_the_finding_shows_the_shortest_cycle_at_its_cheapest_import(project):
    files = {"a.py": "import b\nb.f(b.g)", "b.py": "import c\nimport a\na.f()", "c.py": "import a"}
    write_files(project, files)
    [finding] = get_findings()
    assert [(r["path"], r["line"]) for r in finding["related"]] == [("b.py", 2), ("a.py", 1)]
    assert (finding["path"], finding["line"], finding["conditions"][0]["value"]) == ("b.py", 2, 3)
    assert "b.py -> a.py -> b.py" in run_cli("explain", "b.py:2").out
    assert run_cli("report").code == 0


def test_a_suppressed_import_leaves_the_graph(project):
    write_files(
        project, {"a.py": "import b", "b.py": "import a  # smellgauge: ignore[cyclic-dependency]"}
    )
    report = run_cli("check", "--format", "json").json
    assert (report["findings"], report["unused_suppressions"]) == ([], [])
    assert len(report["suppressed"]) == 1


def test_a_changed_tsconfig_invalidates_the_cached_report(project):
    write_files(project, {"src/a.ts": "import '@/b'", "src/b.ts": "import '@/a'"})
    assert get_findings() == []
    write_files(project, {"tsconfig.json": TSCONFIG})
    assert len(get_findings()) == 1


@pytest.mark.parametrize(
    "files",
    [
        {"A.java": "package a;\nimport b.B;\nclass A {}", "B.java": "package b;\nimport a.*;"},
        {"A.cs": "using N.B;\nnamespace N.A;", "B.cs": "namespace N.B { using N.A; }"},
    ],
)
def test_packages_are_checked_only_when_selected(project, files):
    write_files(project, files)
    assert get_findings() == []
    assert len(get_findings("--select", "cyclic-dependency")) == 1


def test_a_long_ring_is_one_component_with_one_cycle():
    ring = {str(number): [str((number + 1) % 5000)] for number in range(5000)}
    assert list(map(len, list_cyclic_components(ring))) == [5000]
    assert list(map(len, iter_short_cycles(ring))) == [5001]


async def test_the_editor_marks_each_import_of_the_cycle(project):
    write_files(project, {"a.py": "import b\n", "b.py": "\nimport a\n"})
    async with start_editor(project) as editor:
        uri = editor.open_document(project / "b.py")
        [diagnostic] = (await editor.wait_until_codes(uri, ["cyclic-dependency"])).diagnostics
        assert diagnostic.range.start.line == 1
