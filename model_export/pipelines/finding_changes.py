"""Runs `check` under the stored and under the refreshed models, and compares the findings."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

from model_export.reporting.outcomes import ChangedFinding, FindingChanges
from smellgauge.analysis.analyzer import Analyzer
from smellgauge.analysis.measurer import Measurer
from smellgauge.config.settings import Options
from smellgauge.core.errors import SmellgaugeError
from smellgauge.inference.thresholds.model import ModelRegistry
from smellgauge.system.disk_cache import DiskCache
from smellgauge.workspace.project import Project
from smellgauge.workspace.selection import Selection


def compare_findings(root: Path, old: Path, new: Path, jobs: int) -> FindingChanges | None:
    """`old` and `new` are model directories. Return None if `check` fails under either."""
    with DiskCache() as cache:
        analyzer = Analyzer(Options(), Measurer(jobs, cache))
        try:
            before, after = (_list_findings(analyzer, root, models) for models in (old, new))
        except SmellgaugeError:
            return None
    return FindingChanges(
        before.total(), sorted((after - before).elements()), sorted((before - after).elements())
    )


def _list_findings(analyzer: Analyzer, root: Path, directory: Path) -> Counter[ChangedFinding]:
    def open_project(path: Path) -> Project:
        project = analyzer.open_project(path)
        models = ModelRegistry(directory, project.models.cache, root)
        return replace(project, models=models) if path == root else project

    selection = Selection(open_project)
    selection.add_path(root)
    return Counter(
        ChangedFinding(
            finding.rule, checked.file.relative_path, finding.location.line, finding.entity
        )
        for checked in analyzer.analyze_selection(selection, may_prune=True).files
        for finding in checked.findings
    )
