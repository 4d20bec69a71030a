"""Scores held-out predictions together with the baselines."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from model_export.data.table import Column, Mask, Table, get_peer_column_name
from model_export.evaluation.held_out import HeldOutEvaluation, Prediction
from model_export.evaluation.statistics import (
    Bootstrap,
    Estimate,
    divide_or_zero,
    select_longest_rows,
    select_top_rows,
)
from model_export.mining.peers import PEERS

_RISK_BINS = (0.01, 0.03, 0.1, 0.2, 0.4)


def score_predictions(
    evaluation: HeldOutEvaluation, predictions: Mapping[str, Prediction]
) -> dict[str, Any]:
    """Return the scores. The ratios compare the first of `predictions` with each of the others."""
    table, bootstrap = evaluation.table, evaluation.bootstrap
    flagged = {
        name: prediction.get_flagged_rows(evaluation.task.default_rules)
        for name, prediction in predictions.items()
    }
    (reference_name, reference_rows), *_ = flagged.items()
    flagged["as many of the longest"] = select_longest_rows(table, reference_rows)
    flagged |= select_peer_rows(table, reference_rows)
    risks = {name: prediction.risk for name, prediction in predictions.items()}
    fix_risk = evaluation.predict_fix_risk()
    risks |= {"size alone": table["code_lines"], "fix risk": fix_risk.round(3)}
    auc_values = {name: bootstrap.compute_auc_prc(risk) for name, risk in risks.items()}
    return {
        "rows": len(table),
        "fixed": int(table.fixed.sum()),
        "warnings": {
            name: compare_warnings(bootstrap, rows, reference_rows)
            for name, rows in flagged.items()
        },
        "auc_prc": {
            name: {
                "value": Estimate.from_samples(auc),
                "our_ratio": Estimate.from_samples(divide_or_zero(auc_values[reference_name], auc)),
            }
            for name, auc in auc_values.items()
        },
        "fix_risk_calibration": _bin_by_risk(fix_risk, table.fixed),
    }


def select_peer_rows(table: Table, reference_rows: Mask) -> dict[str, Mask]:
    """Return each peer's own warnings, and lizard's ranking cut at the reference's volume."""
    scores = {
        peer: table[name] for peer in PEERS if (name := get_peer_column_name(peer)) in table.columns
    }
    rows = {peer: score >= 1 for peer, score in scores.items()}
    if "lizard" in scores:
        rows["lizard, as many"] = select_top_rows(table, reference_rows, scores["lizard"])
    return rows


def compare_warnings(bootstrap: Bootstrap, rows: Mask, reference_rows: Mask) -> dict[str, object]:
    return bootstrap.score_warnings(rows) | {
        "hit_ratio_to_longest": Estimate.from_samples(bootstrap.compute_ratio_to_longest(rows)),
        "our_hit_ratio": Estimate.from_samples(
            divide_or_zero(
                bootstrap.compute_hit_rate(reference_rows), bootstrap.compute_hit_rate(rows)
            )
        ),
        "our_coverage_ratio": Estimate.from_samples(
            divide_or_zero(
                bootstrap.compute_coverage(reference_rows), bootstrap.compute_coverage(rows)
            )
        ),
    }


def _bin_by_risk(risk: Column, fixed: Mask) -> list[dict[str, float]]:
    bins = np.digitize(risk, _RISK_BINS)
    return [
        {
            "rows": int(rows.sum()),
            "predicted": round(float(risk[rows].mean()), 4),
            "observed": round(float(fixed[rows].mean()), 4),
        }
        for rows in (bins == bin_index for bin_index in np.unique(bins))
    ]
