"""Files stored by release ba01b4b open whole. Never regenerate testdata/project/.smellgauge."""

from smellgauge.baseline.records import read_baseline
from support import get_findings, get_flagged, run_cli


def test_the_baseline_excuses_every_finding(stored_project):
    result = run_cli("check", "--format", "json")
    assert (result.code, result.json["findings"], result.json["improvements"]) == (0, [], [])
    assert result.json["known"] == len(get_findings("--no-baseline")) == 9


def test_stored_sketches_follow_a_moved_file(stored_project):
    (stored_project / "shop/invoice.py").rename(stored_project / "shop/billing.py")
    assert get_findings() == []


def test_tightening_upgrades_the_baseline_and_keeps_every_record(stored_project):
    path = stored_project / ".smellgauge/baseline.jsonl"
    before = read_baseline(path)
    assert run_cli("baseline", "--tighten").code == 0
    after = read_baseline(path)
    assert (before.scope.rules, "long-method" in after.scope.rules) == (None, True)
    by_name = {(record.path, record.entity): record for record in after.records}
    for old in before.records:
        new = by_name[old.path, old.entity]
        assert (new.sketch, new.findings) == (old.sketch, old.findings)
        assert new.metrics.items() >= old.metrics.items()
    assert get_findings() == []


def test_a_stored_verdict_dismisses_its_finding(stored_project):
    arguments = "--no-baseline", "--detector", "ensemble", "shop/invoice.py", "shop/receipt.py"
    assert get_flagged(*arguments) == [("render_receipt", "long-method")]
    (stored_project / ".smellgauge/verdicts.jsonl").unlink()
    assert len(get_flagged(*arguments)) == 2


def test_the_stored_model_gives_its_limit(stored_project):
    [finding] = get_findings("--no-baseline", "shop/invoice.py")
    [condition] = finding["conditions"]
    assert (condition["source"], condition["threshold"]) == ("learned", 65)
