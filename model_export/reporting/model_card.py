"""The model card: a self-contained HTML report of a `refresh` or `train` run."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime
from html import escape
from pathlib import Path

from model_export.evaluation.equal_volume import CONFIDENCE, MIN_EXTRA_HITS, MIN_GAIN
from model_export.reporting import plots, sentences, summaries
from model_export.reporting.outcomes import ComponentOutcome, FindingChanges, RunReport
from smellgauge.checks.messages import PLURAL_KINDS
from smellgauge.system.atomic import write_atomically

CARD_FILENAME = "model-card.html"
_HEAD = """<!doctype html>
<html lang="en"><meta charset="utf-8"><title>smellgauge model card</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
"""
_TERMS = {
    "Later fixed": "A bug fix changed the code within the window after a dated snapshot.",
    "Hit rate": "The share of the flagged code that was later fixed. It is measured only on "
    "periods that the model was not trained on.",
    "Size alone": "The simple baseline: in each snapshot, as many of the longest as are flagged.",
    "Chance": "The hit rate of flagging at random.",
    "Resample": "A random draw of the project's files, which shows how much a figure could vary. "
    "Brackets and whiskers span 95% of the resamples.",
    "Clear win": f"With equally many warnings, at least {MIN_GAIN:.0%} and {MIN_EXTRA_HITS} more "
    f"hits, and a lead in {CONFIDENCE:.0%} of the resamples. Nothing less replaces the limits.",
    "Risk ratio": "How many times as often flagged code was fixed as the rest of its snapshot. "
    "Findings quote it only where there is enough data.",
    "Fix risk": "A classifier's estimate, shown in the hover. It is a probability only if it "
    "predicted the latest period's number of fixes to within a third.",
    "Band": "The range within which a model may move a rule's limit.",
}


def write_model_card(directory: Path, report: RunReport) -> Path:
    style = Path(__file__).with_suffix(".css").read_text(encoding="utf-8")
    projects = ", ".join(f"{name} at {commit[:10]}" for name, commit in report.projects.items())
    parts = [
        f"{_HEAD}<style>\n{style}</style>\n<h1>Model card</h1>",
        f'<div class="summary">{_render_paragraphs(sentences.summarize_report(report))}</div>',
        _render_main_figure(sentences.select_main_outcome(report)) if report.outcomes else "",
        f'<p class="muted">Written on {datetime.now(UTC):%Y-%m-%d} for {escape(projects)}.</p>',
        f"<h2>Notices</h2>{_render_list(report.notices)}" if report.notices else "",
        _render_changes(report.changes) if report.changes else "",
        *map(_render_section, report.outcomes),
        _render_terms() if report.outcomes else "",
        "</html>\n",
    ]
    write_atomically(directory / CARD_FILENAME, "\n".join(filter(None, parts)).encode())
    return directory / CARD_FILENAME


def _render_main_figure(outcome: ComponentOutcome) -> str:
    if outcome.score is None:
        return ""
    plural = PLURAL_KINDS[outcome.table.kind]
    return (
        f"<figure>{plots.plot_hit_rates(outcome.score)}<figcaption>The share of "
        f"{outcome.score.flagged_count:,} flagged {escape(outcome.language)} {plural} that were "
        "later fixed, with 95% intervals.</figcaption></figure>"
    )


def _render_changes(changes: FindingChanges) -> str:
    sections = []
    for rule in sorted({finding.rule for finding in (*changes.appeared, *changes.vanished)}):
        appeared, vanished = ([f for f in group if f.rule == rule] for group in changes[1:])
        items = (
            f"{verb}: `{finding.path}:{finding.line}` {finding.entity}"
            for verb, findings in (("appears", appeared), ("vanishes", vanished))
            for finding in findings
        )
        title = f"{rule}: {len(appeared)} appear, {len(vanished)} vanish"
        sections.append(_render_details(title, _render_list(items)))
    return "<h2>Changed findings</h2>" + "".join(sections) if sections else ""


def _render_section(outcome: ComponentOutcome) -> str:
    """The table and the plots describe the model that applies from now on."""
    table, rules = outcome.table, outcome.rules
    metrics = list(dict.fromkeys(metric for rule in rules for metric in rule.limits))
    action, *details = sentences.describe_outcome(outcome)
    limits = (
        f"<p>One point for each {table.kind}, orange if it was later fixed. The band is shaded, "
        "and points to the right of the line exceed their limit.</p>"
        f'<div class="panels">{plots.plot_thresholds(table, rules, outcome.limits)}</div>'
    )
    distributions = f'<div class="panels">{plots.plot_distributions(table, metrics)}</div>'
    return (
        f"<h2>{escape(outcome.title)} limits</h2>"
        + _render_paragraphs([f"The model {action}", *details])
        + _render_table(
            summaries.tabulate_evidence({r.id: outcome.evidence.get(r.id) for r in rules})
        )
        + _render_details("How the limits vary", limits)
        + _render_details("Fixed code and the rest", distributions)
    )


def _render_terms() -> str:
    entries = "".join(f"<dt>{term}</dt><dd>{escape(text)}</dd>" for term, text in _TERMS.items())
    return f"<h2>Terms</h2><dl>{entries}</dl>"


def _render_details(title: str, content: str) -> str:
    return f"<details><summary>{escape(title)}</summary>{content}</details>"


def _render_table(grid: summaries.TextTable) -> str:
    rows = (
        "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in row)
        for tag, row in zip(["th"] + ["td"] * len(grid), grid, strict=False)
    )
    return '<div class="scroll"><table>' + "".join(f"<tr>{r}</tr>" for r in rows) + "</table></div>"


def _render_paragraphs(texts: Iterable[str]) -> str:
    return "".join(f"<p>{_render_text(text)}</p>" for text in texts)


def _render_list(texts: Iterable[str]) -> str:
    return "<ul>" + "".join(f"<li>{_render_text(text)}</li>" for text in texts) + "</ul>"


def _render_text(text: str) -> str:
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text))
