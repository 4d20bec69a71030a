"""The `extract` command."""

import subprocess
from pathlib import Path

import pytest

from support import get_flagged, run_cli, write_files
from support.code import TANGLED_REPORT

SMALL = "def f(a):\n    b = a + 1\n    print('é', b)\n    return b\n"


def test_proposal_cures_the_finding_and_passes_the_gate(project: Path) -> None:
    write_files(project, {"report.py": TANGLED_REPORT})
    assert [entity for entity, _ in get_flagged()] == ["build_report"]
    assert run_cli("baseline").code == 0
    result = run_cli("extract", "report.py:1")
    assert result.code == 0, result.err
    assert "of `build_report` are now `_" in result.out
    assert run_cli("check").code == 0
    assert get_flagged("--no-baseline") == []


def test_dry_run_prints_a_patch_of_the_same_edit(project: Path) -> None:
    write_files(project, {"a.py": SMALL.rstrip(), "b.py": SMALL.rstrip()})
    patch = run_cli("extract", "a.py:2-3", "--name", "g", "--dry-run")
    assert (patch.code, (project / "a.py").read_text()) == (0, SMALL.rstrip())
    subprocess.run(["git", "apply"], input=patch.out.encode(), check=True)
    assert run_cli("extract", "b.py:2-3", "--name", "g").code == 0
    assert (project / "a.py").read_bytes() == (project / "b.py").read_bytes()


@pytest.mark.parametrize(
    ("header", "encoding", "line_end"),
    [
        ("#\n", "utf-8-sig", "\r\n"),
        ("# coding: latin-1\n", "latin-1", "\n"),
        ("#\n", "utf-8", "\r"),
    ],
)
def test_encoding_and_line_ends_stay(
    project: Path, header: str, encoding: str, line_end: str
) -> None:
    expected = "def f(a):\n    b = g(a)\n    return b\n\n\n" + SMALL.replace("f(", "g(")
    before, after = (
        (header + t).replace("\n", line_end).encode(encoding) for t in (SMALL, expected)
    )
    write_files(project, {"a.py": before})
    assert run_cli("extract", "a.py:3-4", "--name", "g").code == 0
    assert (project / "a.py").read_bytes() == after


def test_range_in_a_test_file_is_extracted(project: Path) -> None:
    write_files(project, {"tests/test_a.py": SMALL})
    assert run_cli("extract", "tests/test_a.py:2-2").code == 0
    assert "b = _compute_b(a)" in (project / "tests/test_a.py").read_text()


def test_new_method_overrides_nothing_in_other_files(project: Path) -> None:
    method = "    def f(self):\n        b = self.a\n        return b\n"
    write_files(
        project,
        {
            "base.py": f"class Base:\n{method}",
            "sub.py": "from base import Base as B\nclass Sub(B):\n    def _compute_b(self): pass\n",
            "external.py": f"import library\nclass External(library.Base):\n{method}",
        },
    )
    assert "already in use" in run_cli("extract", "base.py:3-3", "--name", "_compute_b").err
    assert "`_compute_b_2`" in run_cli("extract", "base.py:3-3").out
    assert "`__compute_b`" in run_cli("extract", "external.py:4-4").out


def test_edit_that_adds_a_finding_is_refused(project: Path) -> None:
    names = ", ".join(f"v{index}" for index in range(14))
    write_files(project, {"a.py": f"def f(row):\n    {names} = row\n    print({names})\n"})
    result = run_cli("extract", "a.py:3-3")
    assert (result.code, "would add a long-parameter-list finding" in result.err) == (1, True)


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["a.py:1"], 1, "has no finding"),
        (["a.py:1-2"], 1, "not in the body of a function"),
        (["a.py:2-2", "--name", "f"], 1, "already in use"),
        (["a.py:2-2", "--name", "class"], 2, "not a valid identifier"),
        (["a.py:3-2"], 2, "expected FILE:LINE"),
        (["a.py"], 2, "expected FILE:LINE"),
        (["a.py:2-9"], 2, "only 4 lines"),
        (["missing.py:1"], 2, "No such file"),
    ],
)
def test_failure_leaves_the_file_unchanged(
    project: Path, arguments: list[str], code: int, message: str
) -> None:
    write_files(project, {"a.py": SMALL})
    result = run_cli("extract", *arguments)
    assert (result.code, result.out, (project / "a.py").read_text()) == (code, "", SMALL)
    assert message in result.err
