"""The command line and the editor report the same findings."""

import pytest

from support import run_cli
from support.editor import start_editor


@pytest.mark.parametrize("has_baseline", [True, False])
async def test_every_file_gets_the_findings_of_check(stored_project, has_baseline):
    if not has_baseline:
        (stored_project / ".smellgauge/baseline.jsonl").unlink()
    invoice = stored_project / "shop/invoice.py"
    invoice.write_text(invoice.read_text() + "    output.write(FOOTER)\n" * 40)
    report = run_cli("check", "--format", "json").json
    unused_paths = [stored_project / entry["path"] for entry in report["unused_suppressions"]]
    async with start_editor(stored_project) as editor:
        for path in sorted(stored_project.glob("[stw]*/*.*")):
            expected = [
                (finding["line"], finding["column"], finding["rule"], finding["message"])
                for finding in report["findings"]
                if stored_project / finding["path"] == path
            ]
            unused_codes = ["unused-suppression"] * unused_paths.count(path)
            published = await editor.wait_until_codes(
                editor.open_document(path), [*(row[2] for row in expected), *unused_codes]
            )
            assert expected == [
                (d.range.start.line + 1, d.range.start.character + 1, d.code, d.message)
                for d in published.diagnostics[: len(expected)]
            ]
