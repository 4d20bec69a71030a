"""The "Not a smell" quick fix, in the editor and in `check`."""

import pytest

from model_export.cli.main import main
from model_export.reporting.verdict_review import review_dismissals
from smellgauge.analysis.analyzer import Analyzer
from smellgauge.analysis.measurer import Measurer
from smellgauge.config.settings import Options
from smellgauge.lsp.code_actions import DISAGREE, UNDO_DISMISSAL
from smellgauge.lsp.commands import FindingKey, record_verdict, undo_dismissal
from support import get_flagged, run_cli, write_files
from support.code import make_long_function, make_wide_function
from support.editor import start_editor
from support.history import commit_all

ORIGINAL = make_long_function("load")
EDITED = ORIGINAL + "    log(1000)\n"
VERDICTS_FILE = ".smellgauge/verdicts.jsonl"


def check_file(path):
    return Analyzer(Options(), Measurer()).check_file(path)


def dismiss_first_finding(path):
    checked = check_file(path)
    finding = checked.findings[0]
    key = FindingKey(finding.rule, finding.entity, finding.location.line)
    record_verdict(checked, key, is_smell=False)


@pytest.fixture
def dismissed_file(project):
    write_files(project, {"a.py": ORIGINAL})
    dismiss_first_finding(project / "a.py")
    return project / "a.py"


async def test_a_verdict_hides_the_finding_everywhere_until_it_is_undone(project):
    write_files(project, {"a.py": make_wide_function()})
    rule = "long-parameter-list"  # no detector covers it
    async with start_editor(project) as editor:
        uri = editor.open_document(project / "a.py")
        assert f"Not a smell: this is no {rule}" in await editor.list_action_titles(uri)
        await editor.execute_command(DISAGREE, uri, rule, "wide", 1)
        await editor.wait_until_codes(uri, [])
        assert 'Marked "Not a smell"' in await editor.request_hover(uri, 0, 5)
        assert await editor.list_action_titles(uri) == [f'Undo "Not a smell" for {rule}']
        assert (await editor.execute_command("smellgauge.listHotspots"))["hotspots"] == []
        result = run_cli("check", "--format", "json")
        assert (result.code, [f["rule"] for f in result.json["dismissed"]]) == (0, [rule])
        assert '1 marked "not a smell".' in run_cli("check").out
        report = run_cli("report", "--format", "json").json
        assert (report["hotspots"], report["summary"]["dismissed"]) == ([], 1)

        await editor.execute_command(UNDO_DISMISSAL, uri, rule, "wide", 1)
        await editor.wait_until_codes(uri, [rule])
        await editor.execute_command(DISAGREE, uri, rule, "wide", 7)
        assert "no longer has long-parameter-list on line 7" in editor.messages[-1]
    assert get_flagged() == [("wide", rule)]


@pytest.mark.parametrize(
    ("files", "expected_names"),
    [
        ({"a.py": "import os\n\n" + EDITED}, []),
        ({"a.py": EDITED.replace("load", "read")}, []),
        ({"moved.py": EDITED}, []),
        ({"a.py": make_long_function("load", lines=160)}, ["load"]),
        ({"a.py": make_long_function("load", step="print")}, ["load"]),
        ({"a.py": ORIGINAL + EDITED.replace("load", "copy")}, ["copy"]),
        ({"a.py": ORIGINAL, "copy.py": EDITED}, ["load"]),
    ],
    ids=["edited", "renamed", "moved", "grown", "rewritten", "copied", "copied-to-another-file"],
)
def test_a_verdict_lapses_when_the_code_changes_much(dismissed_file, files, expected_names):
    dismissed_file.unlink()
    write_files(dismissed_file.parent, files)
    assert [name for name, rule in get_flagged() if rule == "long-method"] == expected_names


def test_a_verdict_covers_only_its_rule(project):
    parameters = ", ".join(f"p{number}" for number in range(15))
    write_files(project, {"a.py": ORIGINAL.replace("(log)", f"(log, {parameters})")})
    before = get_flagged()
    dismiss_first_finding(project / "a.py")
    assert (len(before), len(get_flagged())) == (2, 1)


def test_a_verdict_on_a_file_is_independent_of_other_files(project):
    source = "".join(make_long_function(f"load{number}", lines=9) for number in range(9))
    settings = 'select = ["large-file"]\nlimits.large-file = 10'
    files = {"a.py": source, "b.py": source.replace("log", "print")}
    write_files(project, {"smellgauge.toml": settings, **files})
    dismiss_first_finding(project / "a.py")
    assert get_flagged() == [("b.py", "large-file")]
    dismiss_first_finding(project / "b.py")
    assert get_flagged() == []


def test_undo_finds_the_verdict_after_an_edit(dismissed_file):
    dismissed_file.write_text(EDITED)
    undo_dismissal(check_file(dismissed_file), FindingKey("long-method", "load", 1))
    assert get_flagged() == [("load", "long-method")]


def test_a_dismissed_finding_is_not_reported_as_fixed(project):
    write_files(project, {"a.py": EDITED})
    run_cli("baseline")
    write_files(project, {"a.py": ORIGINAL})
    dismiss_first_finding(project / "a.py")
    improvements = run_cli("check", "--format", "json").json["improvements"]
    assert [improvement["mended"] for improvement in improvements] == [False]


def test_a_lapsed_verdict_fails_the_comparison_with_the_merge_base(dismissed_file):
    commit_all(dismissed_file.parent)
    dismissed_file.write_text(EDITED)
    assert run_cli("check", "--diff", "HEAD").code == 0
    dismissed_file.write_text(make_long_function("load", lines=160))
    assert run_cli("check", "--diff", "HEAD").code == 1


def test_five_verdicts_propose_a_limit_that_clears_most_of_them(project):
    source = "".join(make_wide_function(f"wide{count}", count) for count in (15, 16, 17, 18, 40))
    write_files(project, {"a.py": source})
    for expected_ending in ["no limit is proposed"] * 4 + ["would clear 3 of them"]:
        dismiss_first_finding(project / "a.py")
        (notice,) = review_dismissals(check_file(project / "a.py").project)
        assert notice.endswith(expected_ending)
    assert notice in run_cli("refresh", program=main).err
    (project / VERDICTS_FILE).unlink()
    write_files(project, {"smellgauge.toml": notice.split("`")[1]})
    assert [name for name, _ in get_flagged()] == ["wide18", "wide40"]


async def test_an_invalid_verdicts_file_is_reported_and_hides_nothing(project):
    write_files(project, {"a.py": ORIGINAL, VERDICTS_FILE: '{"smellgauge_verdicts":1}\n{'})
    assert run_cli("check").code == 2
    async with start_editor(project) as editor:
        uri = editor.open_document(project / "a.py")
        assert await editor.wait_for_codes(uri) == ["long-method"]
        published = await editor.wait_for_diagnostics((project / VERDICTS_FILE).as_uri())
        assert "ignoring the verdicts" in published.diagnostics[0].message
