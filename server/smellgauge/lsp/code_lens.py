"""The code lens above each declaration, with its key metrics."""

from lsprotocol import types

from smellgauge.analysis.pipeline import CheckedFile
from smellgauge.core.facts import Entity
from smellgauge.lsp.document_analysis import DocumentAnalysis

_LENS_LABELS = {
    "code_lines": "lines",
    "cyclomatic": "cyclomatic",
    "cognitive": "cognitive",
    "nesting": "nesting",
    "methods": "methods",
    "wmc": "WMC",
    "tcc": "TCC",
}


def create_code_lenses(analysis: DocumentAnalysis) -> list[types.CodeLens]:
    if not (checked := analysis.checked):
        return []
    return [
        types.CodeLens(
            analysis.document.get_range(entity.line, entity.column, entity.end_column),
            types.Command(_format_key_metrics(checked, entity), command=""),
        )
        for entity in checked.facts.entities
        if not entity.name.startswith("<")
    ]


def _format_key_metrics(checked: CheckedFile, entity: Entity) -> str:
    index = checked.store.get_index_view(checked.file)
    metrics = (index.merge_class_parts(entity) if index and entity.members else entity).metrics
    return ", ".join(f"{label} {metrics[n]}" for n, label in _LENS_LABELS.items() if n in metrics)
