"""Scores as text tables, shared by the terminal output and the model card."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from smellgauge.inference.thresholds.manifest import Evidence
from smellgauge.system.terminal import escape_control_characters

type TextTable = list[list[str]]  # the first row is the header


def tabulate_warnings(scores: Mapping[str, Any]) -> TextTable:
    return [["default warnings", "flagged", "later fixed", "x longest", "fixes covered", "MCC"]] + [
        [
            name,
            f"{entry['flagged']:.1%}",
            _format_interval(entry["hit_rate"], ".1%"),
            _format_interval(entry["hit_ratio_to_longest"], ".2f"),
            _format_interval(entry["coverage"], ".1%"),
            _format_interval(entry["mcc"], ".3f"),
        ]
        for name, entry in scores["warnings"].items()
    ]


def tabulate_rankings(scores: Mapping[str, Any]) -> TextTable:
    rows = [
        [name, _format_interval(entry["value"], ".3f")] for name, entry in scores["auc_prc"].items()
    ]
    return [["ranking by", "AUC-PRC"], *rows]


def tabulate_fix_risk(scores: Mapping[str, Any]) -> TextTable:
    return [["fix risk given", "fixed in fact", "rows"]] + [
        [f"{entry['predicted']:.1%}", f"{entry['observed']:.1%}", f"{entry['rows']:,}"]
        for entry in scores["fix_risk_calibration"]
    ]


SCORE_TABULATORS = [tabulate_warnings, tabulate_rankings, tabulate_fix_risk]


def tabulate_evidence(evidence_by_rule: Mapping[str, Evidence | None]) -> TextTable:
    return [["Rule", "Flagged", "Later fixed", "Risk ratio"]] + [
        [
            rule_id,
            f"{evidence.flagged:,}",
            f"{evidence.flagged_fixed:,}",
            f"{evidence.lift:.1f}x" if evidence.is_enough else "too little data",
        ]
        for rule_id, evidence in evidence_by_rule.items()
        if evidence
    ]


def tabulate_protocol(results: Mapping[str, Mapping[str, Any]]) -> TextTable:
    def format_cell(score: Mapping[str, Any]) -> str:
        return f"{score['mean']:.3f}" + (f" (p {score['p_value']})" if score["p_value"] else "")

    rows = [[name, *map(format_cell, measures.values())] for name, measures in results.items()]
    return [["thresholds", "F1", "AUC-ROC", "AUC-PRC"], *rows]


def tabulate_calibration(study: Mapping[str, Any]) -> TextTable:
    """Tabulate each level with its hold-out precision and recall."""

    def format_cell(metric: Mapping[str, Any], method: str) -> str:
        level, score = (metric | metric["alternatives"])[method], metric["hold_out"][method]
        measured = (
            f" ({score['precision']:.2f}, {score['recall']:.2f})" if score["precision"] else ""
        )
        return "none" if level is None else f"{level:.6g}{measured}"

    methods = list(study["metrics"][0]["hold_out"])
    return [["metric", "delta", *methods, "dropped as it"]] + [
        [
            entry["metric"],
            f"{entry['cliffs_delta']:.2f}",
            *(format_cell(entry, method) for method in methods),
            entry["dropped_because"] or "",
        ]
        for entry in study["metrics"]
    ]


def format_tables(title: str, grids: Iterable[TextTable]) -> str:
    lines = [title]
    for grid in grids:
        widths = [max(map(len, column)) for column in zip(*grid, strict=True)]
        lines += [
            "",
            *("  ".join(map(str.ljust, row, widths, strict=False)).rstrip() for row in grid),
        ]
    return "".join(f"{escape_control_characters(line)}\n" for line in lines) + "\n"


def _format_interval(estimate: Sequence[float], format_spec: str) -> str:
    return "{} ({} to {})".format(*(format(value, format_spec) for value in estimate))
