"""The fields of the `smellgauge/status` notification for one document."""

from itertools import islice

from smellgauge.checks.thresholds import ThresholdResolver
from smellgauge.lsp.document_analysis import DocumentAnalysis

_MAX_RANGES = 10


def create_status(analysis: DocumentAnalysis) -> dict[str, object]:
    """`state`, `thresholds` and `detector` are for programs; `model` and `note` are for people."""
    evaluator = analysis.checked.evaluator if analysis.checked else None
    thresholds = evaluator.thresholds if evaluator else None
    return {
        "uri": analysis.document.uri,
        "state": _get_state(analysis),
        "thresholds": thresholds and thresholds.source,
        "detector": evaluator.settings.detector if evaluator and evaluator.detector_rules else None,
        "model": thresholds and _describe_model(thresholds),
        "note": describe_coverage(analysis),
        "problems": [*map(str, analysis.config_errors), *analysis.warnings],
    }


def describe_coverage(analysis: DocumentAnalysis) -> str:
    """Say what was not analysed. The result is empty if everything was."""
    if reason := analysis.failure or analysis.exclusion_reason:
        return f"not analysed: {reason}"
    ranges = (f"{first} to {last}" for first, last in islice(analysis.unparsed_ranges, _MAX_RANGES))
    return f"syntax errors in lines {', '.join(ranges)}" if analysis.unparsed_ranges else ""


def _get_state(analysis: DocumentAnalysis) -> str:
    if analysis.failure:
        return "failed"
    if analysis.checked is None:
        return "excluded"
    return "partial" if analysis.unparsed_ranges else "analysed"


def _describe_model(thresholds: ThresholdResolver) -> str:
    if thresholds.model is None:
        return thresholds.source
    owner = "shipped" if thresholds.model.is_shipped else "project's"
    return f"{thresholds.source}, {owner} {thresholds.model.manifest.language} model"
