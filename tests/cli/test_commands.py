import subprocess

import pytest

from support import CHECKOUT, SMELLGAUGE, run_cli, write_files
from support.code import make_long_function


def test_check_as_text(project):
    write_files(project, {"src/a.py": make_long_function(), "b.py": "def f():\n    x = = 1\n"})
    assert run_cli("check", "--thresholds", "fixed") == (
        1,
        "src/a.py:1:5: long-method `long` has 119 effective statements (limit 50, fixed). "
        "Extract its steps into functions of their own.\n"
        "     1 | def long(log):\n"
        "       |     ^^^^\n"
        "b.py:2: syntax error\n"
        "1 finding in 2 files. 1 file with syntax errors.\n",
        "",
    )


def test_check_as_json(project):
    write_files(project, {"a.py": "class A:\n " + make_long_function().replace("\n", "\n ")})
    [found] = run_cli("check", "--thresholds", "fixed", "--format", "json").json["findings"]
    expected = {"path": "a.py", "line": 2, "column": 6, "rule": "long-method", "entity": "A.long"}
    assert found.items() >= (expected | {"severity": "warning", "source": "fixed"}).items()
    expected = {"metric": "effective_statements", "value": 119, "operator": ">", "threshold": 50}
    assert found["conditions"] == [expected | {"source": "fixed"}]


def test_a_local_syntax_error_does_not_change_the_exit_code(project):
    write_files(project, {"a.py": "x = = 1\n"})
    result = run_cli("check", "--format", "json")
    assert (result.code, result.json["partial"]) == (
        0,
        [{"path": "a.py", "line": 1, "end_line": 1}],
    )


def test_metrics_as_json(project):
    write_files(project, {"a.py": "class A(B):\n    def f(self, x):\n        return x or 1\n"})
    whole, method = run_cli("metrics", "--format", "json").json["entities"]
    assert (whole["kind"], whole["metrics"]["dit"], whole["metrics"]["wmc"]) == ("class", 1, 2)
    expected = {"path": "a.py", "kind": "function", "name": "f", "qualified_name": "A.f"}
    assert method.items() >= (expected | {"line": 2, "end_line": 3}).items()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.py"], "missing.py: No such file"),
        (["--select", "long"], "unknown rule `long`"),
        (["--format", "jsn"], "did you mean `json`?"),
        (["--jobs", "0"], "from 1 up"),
    ],
)
def test_bad_arguments(project, arguments, message):
    result = run_cli("check", *arguments)
    assert (result.code, result.out) == (2, "")
    assert message in result.err


def test_a_named_file_of_another_kind_is_not_called_clean(project):
    write_files(project, {"notes.txt": "hello"})
    result = run_cli("check", "notes.txt")
    assert result.code == 0
    assert "notes.txt: skipped: not in a language" in result.out
    assert "No files were analysed." in result.out


def test_names_stay_text_in_a_terminal(project):
    write_files(project, {"a\x1b[2J\n.py": make_long_function()})
    assert run_cli("check").out.startswith("a\\x1b[2J\\n.py:1:5")


def test_a_closed_pipe_ends_quietly(project):
    write_files(project, {"a.py": "def f(): pass\n" * 2000})
    process = subprocess.Popen(
        [SMELLGAUGE, "metrics"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    )
    process.stdout.close()
    assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_smellgauge_passes_its_own_check():
    result = run_cli("check", CHECKOUT)
    assert result.code == 0, result.out
