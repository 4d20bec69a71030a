"""Combines the data, the scripts and the styles into one HTML file."""

from base64 import b64encode
from hashlib import sha256
from pathlib import Path
from string import Template

from msgspec import json

from smellgauge.analysis import change_coupling
from smellgauge.analysis.overview import Overview
from smellgauge.reporters.html.details import collect_details
from smellgauge.reporters.json import JsonObject
from smellgauge.reporters.overview_json import convert_overview
from smellgauge.workspace.paths import make_encodable

_ASSETS = Path(__file__).parent / "assets"
_MAX_HOTSPOTS_WITH_CODE = 2000
# They share one scope. `main.js` starts the page, so it is last.
_SCRIPTS = (
    "d3-hierarchy.min.js",
    "dom.js",
    "data.js",
    "state.js",
    "filters.js",
    "header.js",
    "treemap.js",
    "detail.js",
    "hotspots.js",
    "trend_chart.js",
    "trend.js",
    "coupling.js",
    "cross_file.js",
    "main.js",
)


def render_page(overview: Overview) -> str:
    data = convert_overview(overview) | _collect_page_data(overview)
    script = "\n".join(['"use strict";', *map(_read_asset, _SCRIPTS)])
    return Template(_read_asset("report.html")).substitute(
        style=_read_asset("report.css"),
        data=json.encode(data).decode().replace("<", "\\u003c"),  # so no text ends its element
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        min_shared_commits=change_coupling.MIN_SHARED_COMMITS,
        min_strength=f"{change_coupling.MIN_STRENGTH:.0%}",
        max_files_per_commit=change_coupling.MAX_FILES_PER_COMMIT,
    )


def _collect_page_data(overview: Overview) -> JsonObject:
    analysis = overview.analysis
    evaluators = dict.fromkeys(checked.evaluator for checked in analysis.files)
    names = (make_encodable(checked.project.root.name) for checked in analysis.projects[:3])
    return {
        "title": ", ".join(names),
        "rules": {
            rule.id: {"title": rule.title, "explanation": rule.explanation}
            for evaluator in evaluators
            for rule in evaluator.rules
        },
        "details": [
            collect_details(hotspot, with_code=index < _MAX_HOTSPOTS_WITH_CODE)
            for index, hotspot in enumerate(overview.hotspots)
        ],
    }


def _read_asset(name: str) -> str:
    return (_ASSETS / name).read_text(encoding="utf-8")
