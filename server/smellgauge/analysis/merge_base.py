"""Computes the records that a baseline of the merge base would hold under today's settings."""

from smellgauge.analysis.batch_store import BatchFactsStore
from smellgauge.analysis.group_recording import create_group_records
from smellgauge.analysis.pipeline import check_files
from smellgauge.analysis.recording import create_records
from smellgauge.analysis.report import Report
from smellgauge.baseline.records import Record
from smellgauge.workspace.project import Project
from smellgauge.workspace.revision import read_base_revision

_FILTERED = "git stores it through a filter, which smellgauge does not run; use a baseline instead"


def record_merge_base(
    project: Project, reference: str, store: BatchFactsStore
) -> tuple[list[Record], BatchFactsStore, dict[str, str]]:
    """Return the records, the old code, and by path the reason why a file could not be analysed."""
    revision, report = read_base_revision(project.tree, reference), Report()
    snapshot = store.create_snapshot(revision.files, revision.read_file)
    checked_files = list(check_files(project, snapshot, revision.files, report))
    failures = {f.path.removeprefix(f"{project.root}/"): f.reason for f in report.failed}
    is_readable = {
        checked.file.relative_path: checked.facts.entities and not checked.facts.unparsed_ranges
        for checked in checked_files
    }
    failures |= {path: _FILTERED for path in revision.filtered_paths if not is_readable.get(path)}
    return (
        [record for checked in checked_files for record in create_records(checked)]
        + create_group_records(checked_files),
        snapshot,
        failures,
    )
