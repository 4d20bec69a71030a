"""Each case runs against a stored baseline, and against the merge base."""

import json
from subprocess import CalledProcessError

import pytest

from support import get_findings, run_cli, write_files
from support.history import commit_all, run_git

SETTINGS = """thresholds = "fixed"
select = ["long-method", "large-class", "brain-method"]
limits = { long-method = 30, large-class = 60 }
"""


def make_function(name="legacy", lines=50, step="load", indent="", first=0):
    body = "".join(f"{indent}    {step}({n})\n" for n in range(first, first + lines - 1))
    return f"{indent}def {name}(a):\n{body}"


def make_class(*methods):
    return "class Holder:\n" + "".join(make_function(*method, indent="    ") for method in methods)


def make_brain_method(depth):
    opening = "".join(f"{' ' * level}if a:\n" for level in range(1, depth + 1))
    steps = "".join(f"      v{n} = a if a else {n}\n" for n in range(90))
    return f"def brain(a):\n{opening}{steps}"


def make_callback(step, lines=50):
    return "app.get('/', (x) => {\n" + "".join(f"  {step}{n}(x);\n" for n in range(lines)) + "});\n"


OLD = {
    "a.py": make_function(),
    "b.py": make_class(("one", 50, "save"), ("two", 20, "send")),
    "c.py": make_brain_method(5),
    "d.py": make_function("near", 29, "near") + make_function("small", 5, "small"),
    "e.js": make_callback("route"),
    "smellgauge.toml": SETTINGS,
}
# Files written or deleted, and the findings that then fail.
CASES = {
    "nothing": ({}, []),
    "shifted lines and comments": ({"a.py": "import os\n\n" + make_function().replace(")\n", ")  # Why.\n")}, []),
    "renamed entity": ({"a.py": make_function("modern")}, []),
    "renamed class": ({"b.py": OLD["b.py"].replace("Holder", "Keeper")}, []),
    "moved file": ({"a.py": None, "new/z.py": make_function()}, []),
    "moved, renamed and improved": ({"a.py": None, "z.py": make_function("modern", 45)}, []),
    "moved, leaving a wrapper": ({"a.py": make_function(lines=2), "z.py": make_function("inner")}, []),
    "improved": ({"a.py": make_function(lines=40)}, []),
    "rewritten": ({"a.py": make_function(step="other")}, []),
    "a weaker smell uncovered": ({"c.py": make_brain_method(1) + "      a = 1\n" * 6}, []),
    "a method extracted": ({"b.py": make_class(("one", 27, "save"), ("part", 25, "x"), ("two", 20, "send"))}, []),
    "a long part extracted": ({"a.py": make_function(lines=17) + make_function("part", 34, first=16)}, []),
    "grown within the tolerance": ({"a.py": make_function(lines=55)}, []),
    "a class grown a little": ({"b.py": make_class(("one", 50, "save"), ("two", 26, "send"))}, []),
    "barely over the limit": ({"d.py": make_function("near", 33, "near")}, []),
    "well over the limit": ({"d.py": make_function("near", 34, "near")}, [("d.py", "near", "new")]),
    "a small function made long": ({"d.py": make_function("small", 31, "small")}, [("d.py", "small", "new")]),
    "worse": ({"a.py": make_function(lines=56)}, [("a.py", "legacy", "worse")]),
    "moved and worse": ({"a.py": None, "z.py": make_function(lines=56)}, [("z.py", "legacy", "worse")]),
    "a class grown": ({"b.py": make_class(("one", 50, "save"), ("two", 28, "send"))}, [("b.py", "Holder", "worse")]),
    "new": ({"z.py": make_function("other", step="parse")}, [("z.py", "other", "new")]),
    "replaced by another": ({"a.py": make_function("other", step="parse")}, [("a.py", "other", "new")]),
    "renamed, and its name reused": ({"a.py": make_function("old") + make_function(step="x")}, [("a.py", "legacy", "new")]),
    "a copy elsewhere": ({"0.py": make_function()}, [("0.py", "legacy", "new")]),
    "a copy beside it": ({"a.py": make_function() * 2}, [("a.py", "legacy", "new")]),
    "a copy of an improved function": ({"a.py": make_function(lines=35), "z.py": make_function(lines=35)}, [("z.py", "legacy", "new")]),
    "moved twice": ({"a.py": None, "y.py": make_function(), "z.py": make_function()}, [("z.py", "legacy", "new")]),
    "a stricter limit": ({"smellgauge.toml": SETTINGS.replace("= 30", "= 3")}, []),
    "another rule": ({"smellgauge.toml": SETTINGS + "extend-select = ['deep-nesting', 'complex-method']"}, []),
}  # fmt: skip


@pytest.fixture
def legacy(project):
    write_files(project, OLD)
    commit_all(project)
    return project


@pytest.fixture
def recorded(legacy):
    assert run_cli("baseline") == (0, "Recorded 5 findings in .smellgauge/baseline.jsonl.\n", "")
    return legacy / ".smellgauge/baseline.jsonl"


@pytest.fixture(params=["baseline", "diff"])
def against(request, legacy):
    """The options that compare with the old code."""
    if request.param == "baseline":
        request.getfixturevalue("recorded")
    run_git(legacy, "checkout", "-q", "-b", "work")
    return ["--diff", "main"] * (request.param == "diff")


def apply_changes(root, files):
    for name in (name for name, content in files.items() if content is None):
        (root / name).unlink()
    write_files(root, {name: content for name, content in files.items() if content})


def list_failing_paths(*arguments):
    return [finding["path"] for finding in get_findings(*arguments)]


@pytest.mark.parametrize("case", CASES)
def test_only_what_got_worse_fails(legacy, against, case, monkeypatch):
    files, expected = CASES[case]
    apply_changes(legacy, files)
    findings = get_findings(*against)
    assert [(f["path"], f["entity"], f["status"]) for f in findings] == expected
    assert run_cli("check", *against).code == len(expected)
    monkeypatch.chdir(legacy.parent)
    singly = [f for path in sorted(legacy.rglob("*.py")) for f in get_findings(path, *against)]
    assert json.dumps(singly).replace('"project/', '"') == json.dumps(findings)


def test_an_unrelated_callback_inherits_no_record(legacy, against):
    apply_changes(legacy, {"e.js": make_callback("other", 45).replace("get", "post")})
    assert list_failing_paths(*against) == ["e.js"]


def test_it_says_by_how_much(legacy, against):
    files = {"a.py": make_function(lines=60), "b.py": make_class(("one", 45, "save")), "c.py": None}
    apply_changes(legacy, files | {"d.py": make_function("near", 32, "near")})
    output = run_cli("check", *against).out
    assert "Worse than before: code_lines 50 to 60 (+10)." in output
    assert "b.py: improved: long-method in `Holder.one`: code_lines 50 to 45 (-5)" in output
    assert "b.py: fixed: large-class in `Holder`: code_lines 71 to 46 (-25)" in output
    assert "c.py: fixed: brain-method in `brain`: the code was removed" in output
    assert "d.py:1: grew within the tolerance: long-method in `near`: code_lines 29 to 32" in output
    assert ("run `smellgauge baseline --tighten`" in output) == (not against)


def test_diff_names_the_changed_lines_and_the_old_value(legacy):
    apply_changes(legacy, {"d.py": OLD["d.py"] + "    grow()\n" * 40})
    [finding] = get_findings("--diff", "main")
    assert finding["message"].endswith("code_lines 5 to 45 (+40). Changed lines: 35-74.")
    assert [(r["line"], r["end_line"]) for r in finding["related"]] == [(35, 74)]


def test_a_new_suppression_is_named_once(legacy, against):
    apply_changes(legacy, {"a.py": "# smellgauge: ignore[long-method]\n" + make_function()})
    output = run_cli("check", *against).out
    assert "a.py:2: new suppression of long-method in `legacy`" in output
    assert "1 suppressed." in output
    run_cli("baseline")
    commit_all(legacy)
    assert "new suppression" not in run_cli("check", *["--diff", "HEAD"] * bool(against)).out


@pytest.mark.parametrize(
    ("name", "step", "sizes"), [("legacy", "load", (53, 55, 57)), ("near", "near", (31, 33, 35))]
)
def test_small_steps_add_up_in_spite_of_tightening(legacy, recorded, name, step, sizes):
    codes = []
    for lines in sizes:
        apply_changes(
            legacy, {"a.py" if name == "legacy" else "d.py": make_function(name, lines, step)}
        )
        codes.append(run_cli("check").code)
        run_cli("baseline", "--tighten")
    assert codes == [0, 0, 1]


def test_the_tolerance_is_a_setting(legacy, against):
    apply_changes(
        legacy, {"a.py": make_function(lines=51), "smellgauge.toml": SETTINGS + "tolerance = 0"}
    )
    assert list_failing_paths(*against) == ["a.py"]


def test_a_stale_baseline_can_fail_and_tightening_stops_the_smell_returning(legacy, recorded):
    apply_changes(legacy, {"a.py": make_function(lines=5)})
    assert [run_cli("check", *options).code for options in ([], ["--fail-on-stale"])] == [0, 1]
    run_cli("baseline", "--tighten")
    assert run_cli("check", "--fail-on-stale").code == 0
    apply_changes(legacy, {"a.py": make_function()})
    assert list_failing_paths() == ["a.py"]


def test_tightening_adopts_changed_settings(legacy, recorded):
    apply_changes(legacy, {"smellgauge.toml": SETTINGS.replace("= 30", "= 3")})
    assert "outside the baseline's scope" in run_cli("check").out
    assert "added: long-method `small`" in run_cli("baseline", "--tighten").out
    apply_changes(legacy, {"z.py": make_function("other", 5, "parse")})
    assert list_failing_paths() == ["z.py"]


def test_a_long_new_function_fails_under_a_stricter_limit(legacy, against):
    settings = SETTINGS.replace("= 30", "= 3")
    apply_changes(legacy, {"smellgauge.toml": settings, "z.py": make_function("other", step="x")})
    assert list_failing_paths(*against) == ["z.py"]


def test_tightening_keeps_gains_and_accepts_no_losses(legacy, recorded):
    worse = make_brain_method(5) + "      a = 1\n" * 20
    files = {"a.py": make_function(lines=40), "c.py": worse, "z.py": make_function("z", step="x")}
    apply_changes(legacy, files)
    assert run_cli("baseline", "--tighten").code == 0
    apply_changes(legacy, {"a.py": make_function(lines=45)})
    assert list_failing_paths() == ["a.py", "c.py", "z.py"]


def test_recording_one_file_keeps_the_others(legacy, recorded):
    apply_changes(legacy, {"a.py": make_function(lines=60), "e.js": make_callback("route", 70)})
    assert run_cli("baseline", "a.py").code == 0
    assert list_failing_paths() == ["e.js"]
    assert len(get_findings("--no-baseline")) == 5


def test_stricter_thresholds_fail_no_unchanged_code(project):
    write_files(
        project, {f"m{n}.py": make_function(f"f{n}", n, f"s{n}") for n in range(20, 120, 5)}
    )
    counts = {s: len(get_findings("--thresholds", s)) for s in ("fixed", "calibrated", "learned")}
    run_cli("baseline", "--thresholds", min(counts, key=counts.get))
    assert len(set(counts.values())) > 1
    assert get_findings("--thresholds", max(counts, key=counts.get)) == []


@pytest.mark.parametrize("style", ["merge", "diff3"])
def test_tightening_resolves_a_merge_conflict(legacy, recorded, style):
    commit_all(legacy)
    for branch, sizes in (("one", (45, 20)), ("two", (50, 18))):
        run_git(legacy, "checkout", "-q", "-b", branch, "main")
        apply_changes(
            legacy, {"b.py": make_class(("one", sizes[0], "save"), ("two", sizes[1], "send"))}
        )
        run_cli("baseline", "--tighten")
        commit_all(legacy)
    with pytest.raises(CalledProcessError):
        run_git(legacy, "-c", f"merge.conflictStyle={style}", "merge", "-q", "one")
    assert "conflict markers; run `smellgauge baseline --tighten`" in run_cli("check").err
    assert run_cli("baseline", "--tighten").code == 0
    resolved = recorded.read_bytes()
    recorded.unlink()
    assert (run_cli("baseline").code, recorded.read_bytes()) == (0, resolved)


def test_baselines_of_two_branches_merge(legacy, recorded):
    commit_all(legacy)
    changes = {
        "one": {"a.py": make_function(lines=40)},
        "two": {"e.js": make_callback("route", 45)},
    }
    for branch, files in changes.items():
        run_git(legacy, "checkout", "-q", "-b", branch, "main")
        apply_changes(legacy, files)
        run_cli("baseline", "--tighten")
        commit_all(legacy)
    run_git(legacy, "merge", "-q", "one")
    merged = recorded.read_bytes()
    assert (run_cli("baseline").code, recorded.read_bytes()) == (0, merged)


def test_a_baseline_saved_on_windows_reads_the_same(recorded):
    recorded.write_bytes(b"\xef\xbb\xbf" + recorded.read_bytes().replace(b"\n", b"\r\n"))
    assert get_findings() == []


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("\n\n", "\n<<<<<<< HEAD\n", "baseline.jsonl:2: merge-conflict markers"),
        ('baseline":1', 'baseline":2', "upgrade smellgauge"),
        ('"kind"', '"sort"', "baseline.jsonl:3: not a line of a baseline file"),
        ('"rules":[', '"rules":[1,', "invalid first line"),
    ],
)
def test_a_bad_baseline_is_refused_and_kept(recorded, old, new, cause):
    recorded.write_text(damaged := recorded.read_text().replace(old, new, 1))
    for command in (["check"], ["baseline"], ["baseline", "--tighten"]):
        result = run_cli(*command)
        assert (result.code, cause in result.err) == (2, True)
    assert recorded.read_text() == damaged


def test_a_shallow_clone_gets_the_command_that_fixes_it(legacy, tmp_path, monkeypatch):
    run_git(legacy, "checkout", "-q", "-b", "work")
    commit_all(legacy)
    run_git(tmp_path, "clone", "-q", "--depth", 1, legacy.as_uri(), "shallow")
    monkeypatch.chdir(tmp_path / "shallow")
    result = run_cli("check", "--diff", "origin/main")
    assert result.code == 2
    run_git(tmp_path / "shallow", *result.err.split("`")[-2].replace("'", "").split()[1:])
    assert run_cli("check", "--diff", "origin/main").code == 0
    assert "check its spelling" in run_cli("check", "--diff", "mian").err


def test_diff_runs_nothing_that_the_repository_names(legacy):
    write_files(legacy, {".gitattributes": "* diff=x filter=x\n", "a.py": make_function(lines=60)})
    for key in (
        "diff.x.textconv",
        "diff.external",
        "core.fsmonitor",
        "filter.x.clean",
        "core.pager",
    ):
        run_git(legacy, "config", key, "touch ran")
    assert (run_cli("check", "--diff", "HEAD").code, run_cli("report").code) == (1, 0)
    assert not (legacy / "ran").exists()


def test_many_similar_callbacks_keep_their_records_through_an_edit(project):
    source = "".join(f"go((x) => {{\n a(x);\n b(x);\n c(x);\n d{n}(x);\n}});\n" for n in range(800))
    write_files(project, {"a.js": source, "smellgauge.toml": SETTINGS.replace("= 30", "= 3")})
    run_cli("baseline")
    write_files(project, {"a.js": source.replace(" b(x)", " e(x)")})
    assert get_findings() == []
