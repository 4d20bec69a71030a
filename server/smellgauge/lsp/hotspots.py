"""The result of `smellgauge.listHotspots`: the workspace's worst code, as structured data."""

from collections.abc import Sequence
from pathlib import Path

from smellgauge.analysis.analyzer import Analyzer
from smellgauge.analysis.hotspots import Hotspot, rank_hotspots
from smellgauge.analysis.measurer import Measurer
from smellgauge.config.settings import Options
from smellgauge.core.errors import SmellgaugeError
from smellgauge.lsp.document import Document
from smellgauge.workspace.paths import make_encodable

MAX_HOTSPOTS = 100


def list_hotspots(
    workspace_folders: Sequence[Path], encoding: str, measurer: Measurer
) -> dict[str, object]:
    """Rank the saved files, including baselined findings. Each folder can fail separately."""
    analyzer = Analyzer(Options(), measurer, on_config_error=lambda _: None)
    unique: dict[object, Hotspot] = {}  # workspace folders may be nested
    errors = []
    for directory in workspace_folders:
        try:
            selection = analyzer.select_paths([directory])
            ranked = rank_hotspots(analyzer.analyze_selection(selection, may_prune=True))
            unique |= {(hotspot.location, hotspot.entity.kind): hotspot for hotspot in ranked}
        except (SmellgaugeError, OSError) as error:
            errors.append(make_encodable(str(error)))
    worst = sorted(unique.values(), key=lambda hotspot: -hotspot.score)[:MAX_HOTSPOTS]
    return {
        "hotspots": [_convert_hotspot(hotspot, encoding) for hotspot in worst],
        "totalCount": len(unique),
        "errors": errors,
    }


def _convert_hotspot(hotspot: Hotspot, encoding: str) -> dict[str, object]:
    checked, entity = hotspot.file, hotspot.entity
    uri = Path(checked.file.path).as_uri()
    document = Document(uri, "", 0, "\n".join(checked.lines[: entity.line]), encoding)
    position = document.get_position(entity.line, entity.column)
    return {
        "uri": uri,
        "line": position.line,
        "character": position.character,
        "name": entity.qualified_name,
        "kind": entity.kind,
        "reason": hotspot.reason,
        "findings": [
            {"rule": f.rule, "title": checked.project.rules[f.rule].title, "message": f.message}
            for f in hotspot.findings
        ],
    }
