"""The model card's figures, as SVG text that scales to any width and inherits the text colour."""

import io
from collections.abc import Sequence

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from model_export.data.smells import LimitColumns
from model_export.data.table import Table
from model_export.evaluation.equal_volume import WarningScore
from model_export.evaluation.statistics import Estimate
from smellgauge.config.rule import Rule

_CLEAN_COLOUR, _FAULTY_COLOUR = "#5b8fc7", "#e0703f"
_TEXT_COLOUR = "#010203"  # a placeholder for `currentColor`, which matplotlib does not know
_COLOUR_KEYS = ("text.color", "axes.edgecolor", "axes.labelcolor", "xtick.color", "ytick.color")
_STYLE = dict.fromkeys(_COLOUR_KEYS, _TEXT_COLOUR) | {
    "svg.fonttype": "none",
    "svg.hashsalt": "smellgauge",
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
}
_MAX_POINTS = 200
_BAR_PITCH = 48  # pixels


def plot_hit_rates(score: WarningScore) -> str:
    bars = {
        "This model": score.hit_rate,
        "Size alone": score.size_alone,
        "Chance": Estimate(score.chance, score.chance, score.chance),
    }
    scale = 98 / (max(max(estimate) for estimate in bars.values()) or 1)  # to percent of the width
    shapes = []
    for index, (name, (value, low, high)) in enumerate(bars.items()):
        top = index * _BAR_PITCH
        shapes.append(
            f'<text y="{top + 16}">{name}: {value:.1%}</text>'
            f'<rect class="{"baseline" if index else "model"}" y="{top + 22}" height="18" '
            f'width="{value * scale:.1f}%"/>'
            f'<line x1="{low * scale:.1f}%" x2="{high * scale:.1f}%" y1="{top + 31}" '
            f'y2="{top + 31}"/>'
        )
    attributes = f'class="bars" role="img" aria-label="Hit rates" height="{len(bars) * _BAR_PITCH}"'
    return f"<svg {attributes}>{''.join(shapes)}</svg>"


@rc_context(_STYLE)  # type: ignore[arg-type]
def plot_distributions(table: Table, metrics: Sequence[str]) -> str:
    panels = []
    for metric in metrics:
        figure, axes = _create_panel()
        for rows, name, colour in (
            (~table.fixed, "not fixed", _CLEAN_COLOUR),
            (table.fixed, "later fixed", _FAULTY_COLOUR),
        ):
            values, counts = np.unique(table[metric][rows], return_counts=True)
            percent_above = 100 - 100 * (counts.cumsum() - counts) / max(int(counts.sum()), 1)
            axes.step(values, percent_above, where="pre", color=colour, label=name)
        if table[metric].max() > 30:
            axes.set_xscale("symlog", linthresh=1)
            axes.xaxis.set_major_formatter("{x:g}")
        axes.set(xlabel=metric, ylabel="% at or above", xlim=(0, None))
        axes.legend(frameon=False, loc="upper right")
        panels.append(_render_svg(figure))
    return "".join(panels)


@rc_context(_STYLE)  # type: ignore[arg-type]
def plot_thresholds(table: Table, rules: Sequence[Rule], limits: LimitColumns) -> str:
    """Plot each limit against its metric. A point below the diagonal exceeds its limit."""
    pairs = [(rule, metric) for rule in rules for metric in rule.limits]
    panels = []
    for rule, metric in pairs:
        figure, axes = _create_panel()
        low, high = rule.limits[metric].band
        rows_near_band = np.flatnonzero((table[metric] >= low / 2) & (table[metric] <= high * 2))
        rows = np.random.default_rng(0).permutation(rows_near_band)[:_MAX_POINTS]
        values = np.broadcast_to(limits[rule.id, metric], len(table))[rows]
        colours = np.where(table.fixed[rows], _FAULTY_COLOUR, _CLEAN_COLOUR)
        axes.axhspan(low, high, color="#888888", alpha=0.15, linewidth=0, zorder=0)
        axes.scatter(table[metric][rows], values, s=7, c=colours, alpha=0.8, linewidths=0)
        axes.plot((low, high), (low, high), color=_TEXT_COLOUR, linewidth=0.8)
        axes.set(title=rule.id, xlabel=metric, ylabel="limit")
        panels.append(_render_svg(figure))
    return "".join(panels)


def _create_panel() -> tuple[Figure, Axes]:
    figure = Figure((2.8, 2.2))
    return figure, figure.add_axes((0.22, 0.21, 0.74, 0.67))


def _render_svg(figure: Figure) -> str:
    text = io.StringIO()
    metadata = dict.fromkeys(("Creator", "Date", "Format", "Type"))
    figure.savefig(text, format="svg", transparent=True, metadata=metadata)
    svg = text.getvalue()
    return svg[svg.index("<svg") :].replace(_TEXT_COLOUR, "currentColor")
