"""The cache, the workers and the readers, under conditions that should change nothing."""

import json
import os
import shutil
import signal
import subprocess
import time
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

import numpy as np
import onnx
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from model_export.mining.git import _parse_changes
from smellgauge.baseline.records import BASELINE
from smellgauge.config.conditions import parse_condition
from smellgauge.core.errors import SmellgaugeError
from smellgauge.inference.thresholds.model import SHIPPED_DIRECTORY
from smellgauge.languages import parsing
from smellgauge.metrics.measure import measure_source
from smellgauge.metrics.suppressions import parse_suppressions
from smellgauge.metrics.visitor import MetricsVisitor
from smellgauge.system.workers import WorkerPool
from support import SMELLGAUGE, get_findings, run_cli, write_files
from support.code import make_hierarchy, make_long_function
from support.programs import FUNCTIONS

VERSIONS = {
    "a.py": [make_long_function(), make_long_function().replace("(1)", "(2)"), "x = = 1", None],
    "base.py": [make_hierarchy(9), make_hierarchy(9).replace("C5(C4)", "C5(C0)"), None],
    "leaf.py": ["from base import C9\nclass Leaf(C9): pass\n", None],
    "smellgauge.toml": ['select = ["all"]', "limits.long-method = 500", 'exclude = ["a.py"]', None],
    ".gitignore": ["base.py", None],
    ".smellgauge/baseline.jsonl": [None],
}
edits = st.sampled_from([(name, text) for name, texts in VERSIONS.items() for text in texts])


@settings(max_examples=12, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(edits | st.none(), min_size=3, max_size=7))
def test_cached_equals_uncached_and_parallel_equals_serial(project, monkeypatch, sequence):
    monkeypatch.setattr("smellgauge.analysis.measurer._MIN_BYTES_PER_WORKER", 1)
    write_files(project, {name: texts[0] for name, texts in list(VERSIONS.items())[:4]})
    for edit in sequence:
        if edit is None:
            run_cli("baseline")
        elif edit[1] is None:
            (project / edit[0]).unlink(missing_ok=True)
        else:
            write_files(project, dict([edit]))
            os.utime(project / edit[0], (0, 0))  # and some are of the same size
        assert (
            run_cli("check", "--jobs", 2)
            == run_cli("check")
            == run_cli("check", "--no-cache", "--jobs", 1)
        )


@pytest.mark.parametrize("dialect", FUNCTIONS)
@settings(max_examples=10)
@given(st.randoms(use_true_random=False), st.sampled_from(["\n", "\r\n", "\r"]))
def test_layout_and_comments_change_no_metric(dialect, chance, line_end):
    mark = "#" if dialect == "python" else "//"
    extras = ["", "", "\n", f"  {mark} if (a) {{ it's", f'\n{mark} while "', "  \t"]
    lines = FUNCTIONS[dialect].split("\n")
    decorated = "\n".join(line + chance.choice(extras) for line in lines).replace("\n", line_end)
    before, after = (
        measure_source(text, dialect).entities for text in (FUNCTIONS[dialect], decorated)
    )
    assert [(e.metrics, e.fingerprint) for e in after] == [
        (e.metrics, e.fingerprint) for e in before
    ]


@pytest.mark.parametrize("dialect", FUNCTIONS)
@settings(max_examples=40)
@given(st.data())
def test_mangled_code_is_measured_within_its_lines(dialect, data):
    text = FUNCTIONS[dialect]
    start, end = sorted(data.draw(st.integers(0, len(text))) for _ in range(2))
    text = text[:start] + data.draw(st.text("{}()\"'#é\n<>:;=\\ ", max_size=4)) + text[end:]
    for entity in measure_source(text, dialect).entities:
        assert 1 <= entity.line <= entity.end_line <= text.count("\n") + 1


NESTED = {
    "python": 'def a(b):\n "c"\n import d\n # e\n def f():\n  # g\n  return b\n class H: a = 1\n',
    "javascript": "const a =\n() => {\n// b\nf(() => {\n/* c */\n}); return class { a() {} }\n}\n",
    "java": "class A {\nvoid a() {\n// b\nnew B() {\nint a() { return 1; }\n};\n}\n}\n",
}


@pytest.mark.parametrize("dialect", FUNCTIONS)
@settings(max_examples=25)
@given(st.randoms(use_true_random=False))
def test_an_edited_text_measures_as_it_would_afresh(dialect, chance):
    mark = "#" if dialect == "python" else "//"
    lines = ((FUNCTIONS[dialect] + "\n" + NESTED.get(dialect, "")) * 3).split("\n")
    for _ in range(6):
        at = chance.randrange(len(lines))
        line = lines[at]
        changed = [[], [line, line], ["", line], [f"{line}  {mark} é"], [line.replace("a", "b")]]
        lines[at : at + 1] = chance.choice([*changed, [line + chance.choice('({}"')]])
        lines.insert(chance.randrange(len(lines)), "")  # a second edit, elsewhere
        text = "\n".join(lines)
        assert sort_members(measure_source(text, dialect, is_edited=True)) == sort_members(
            measure_source(text, dialect)
        )


def sort_members(facts):
    """Lists that are made from sets have no order of their own."""
    holders = [entity.members for entity in (*facts.entities, *facts.extensions) if entity.members]
    for members in holders:
        for names in (members.references, members.calls):
            names.sort()
        for method in members.methods:
            method.uses.sort()
            method.mentions.sort()
    return facts


def test_an_edit_walks_only_the_function_that_it_changes(monkeypatch):
    text = make_long_function("a") + make_long_function("b")
    measure_source(text, "python", is_edited=True)
    walked, counted = [], MetricsVisitor.count_scope
    monkeypatch.setattr(
        MetricsVisitor, "count_scope", lambda *a: walked.append(a[1]) or counted(*a)
    )
    measure_source("\n" + text.replace("(1)", "(1, 2)", 1), "python", is_edited=True)
    assert [counters.qualified_name for counters in walked] == ["a"]


def mutate_text(valid):
    pieces = st.tuples(st.integers(0, len(valid)), st.integers(0, 8), st.text(max_size=4))
    return pieces.map(lambda p: valid[: p[0]] + p[2] + valid[p[0] + p[1] :])


RECORD = '{"path":"a.py","entity":"f","kind":"function","metrics":{"code_lines":9},"sketch":"0a"}'


@given(mutate_text('{"smellgauge_baseline":1}\n' + RECORD))
def test_a_mangled_baseline_is_read_or_refused(text):
    with suppress(SmellgaugeError):
        assert all(
            isinstance(record.path, str)
            for record in BASELINE.parse_entries(text, Path("baseline"))
        )


@given(mutate_text("code_lines > LIMIT and not (nesting <= 2 or calls == 1)"))
def test_a_mangled_condition_is_read_or_refused(text):
    with suppress(SmellgaugeError):
        assert parse_condition(text, ["code_lines", "nesting", "calls"], "rule")


@given(mutate_text("# smellgauge: ignore-file[long-method, god-class] as agreed"))
def test_a_mangled_suppression_stays_on_its_lines(text):
    assert all(
        3 <= suppression.line <= 3 + text.count("\n")
        for suppression in parse_suppressions([(3, text)])
    )


@given(
    st.lists(st.text(st.characters(exclude_characters="\0"), min_size=1), min_size=2, max_size=2)
)
def test_any_path_survives_in_gits_output(paths):
    fields = ["c0ffee", ":100644 100644 a b R90", *paths, ":100644 100644 c d M", paths[1]]
    changes = _parse_changes(iter(fields))["c0ffee"]
    assert [change[:2] for change in changes] == [tuple(paths), (paths[1], paths[1])]


def test_a_parser_crash_fails_only_that_file(project, monkeypatch):
    def crash_on_marker(_pool, function, jobs):
        return [None if "crash" in repr(job[0]) else function(job) for job in jobs]

    monkeypatch.setattr(WorkerPool, "map", crash_on_marker)
    write_files(
        project, {"a.py": make_long_function("a"), "b.py": "crash", "c.py": make_long_function("c")}
    )
    result = run_cli("check", "--no-cache", "--format", "json")
    assert [finding["path"] for finding in result.json["findings"]] == ["a.py", "c.py"]
    assert (result.code, "crashed" in result.json["skipped"][0]["reason"]) == (2, True)


def test_a_slow_parse_is_stopped(monkeypatch):
    monkeypatch.setattr(parsing, "MAX_PARSE_SECONDS", 0)
    with pytest.raises(SmellgaugeError, match="seconds to parse"):
        measure_source("x = 1\n" * 50_000, "python")


def test_a_damaged_shared_or_unusable_cache_changes_nothing(project, tmp_path, monkeypatch):
    write_files(project, {f"m{n}.py": make_long_function(f"f{n}") for n in range(20)})
    expected, directory = run_cli("check", "--no-cache").out.encode(), tmp_path / "cache"
    monkeypatch.setenv("SMELLGAUGE_CACHE_DIR", str(directory))
    together = [subprocess.Popen([SMELLGAUGE, "check"], stdout=subprocess.PIPE) for _ in range(4)]
    time.sleep(0.4)
    together.pop().kill()
    assert [process.communicate()[0] for process in together] == [expected] * 3
    (database,) = directory.glob("*.sqlite3")
    for damaged in (database.read_bytes().replace(b"120", b"999"), b"junk" * 999):
        database.write_bytes(damaged)
        assert run_cli("check").out.encode() == expected
    monkeypatch.setenv("SMELLGAUGE_CACHE_DIR", str(database / "impossible"))
    assert run_cli("check").out.encode() == expected


def test_ctrl_c_ends_quietly(project):
    write_files(project, {f"m{n}.py": f"x{n} = 1\n" * 60_000 for n in range(20)})
    process = subprocess.Popen(
        [SMELLGAUGE, "check"], stderr=subprocess.PIPE, start_new_session=True
    )
    time.sleep(1)
    os.killpg(process.pid, signal.SIGINT)
    assert (process.communicate(timeout=10)[1], process.returncode) == (b"", 130)


def test_a_network_cannot_read_its_weights_from_another_file(project):
    directory = project / ".smellgauge/models"
    shutil.copytree(SHIPPED_DIRECTORY, directory)
    manifest = json.loads((directory / "python.json").read_text())
    network = manifest["generators"]["function"]
    model = onnx.load(directory / network["file"])
    initializer = next(tensor for tensor in model.graph.initializer if tensor.name == "second_bias")
    write_files(
        project, {"a.py": make_long_function(), "secret": np.full(initializer.dims, 50.0).tobytes()}
    )
    onnx.external_data_helper.set_external_data(initializer, "secret")
    initializer.ClearField("raw_data")
    (directory / network["file"]).write_bytes(content := model.SerializeToString())
    network["sha256"] = sha256(content).hexdigest()
    (directory / "python.json").write_text(json.dumps(manifest))
    result = run_cli("check")
    assert (result.code, "does not run" in result.err) == (2, True)


@pytest.mark.parametrize("name", ["smellgauge.toml", ".smellgauge"])
def test_our_own_files_may_not_link_out_of_the_project(project, tmp_path, name):
    write_files(tmp_path, {"outside/smellgauge.toml": "secret = 1", "outside/.smellgauge/x": ""})
    write_files(project, {"a.py": make_long_function()})
    (project / name).symlink_to(tmp_path / "outside" / name)
    result = run_cli("baseline")
    assert (result.code, "links to outside" in result.err, "secret" in result.err) == (
        2,
        True,
        False,
    )
    (project / name).unlink()
    assert len(get_findings()) == 1
