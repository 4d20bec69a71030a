"""A refresh in plain sentences, shared by the terminal output and the model card."""

from collections.abc import Iterator

from model_export.evaluation.equal_volume import WarningScore
from model_export.mining.history import format_month
from model_export.reporting.outcomes import (
    IN_USE,
    REBUDGETED,
    ComponentOutcome,
    FindingChanges,
    RiskTest,
    RunReport,
    Trial,
)
from smellgauge.checks.messages import PLURAL_KINDS, join_phrases


def select_main_outcome(report: RunReport) -> ComponentOutcome:
    """Prefer a replaced generator, then the most rows."""
    return max(report.outcomes, key=lambda o: (o.selected != IN_USE, len(o.table)))


def summarize_report(report: RunReport) -> list[str]:
    """Return three sentences: whether the model changed, why, and how good it is."""
    if not report.outcomes:
        return [
            "The model was trained anew, and replaces any that was stored here.",
            "`train` makes no comparison with the model in use; `refresh` does.",
            "`python -m model_export evaluate` scores it beside size alone.",
        ]
    main = select_main_outcome(report)
    why = _describe_cause(main)
    if report.repairs and main.selected == IN_USE:
        why = f"{report.repairs[0]}."
    return [_describe_change(report), why, f"In {main.language}, {_describe_quality(main)}"]


def describe_outcome(outcome: ComponentOutcome) -> list[str]:
    action = "kept the limits" if outcome.selected == IN_USE else f"now uses {outcome.selected}"
    plural = PLURAL_KINDS[outcome.table.kind]
    history = f", and stores the history of {outcome.history_count:,}" * bool(outcome.history_count)
    return [
        f"{action}; flags {outcome.flagged_share:.1%} of {plural}{history}.",
        *map(describe_trial, outcome.trials),
        _capitalize(_describe_quality(outcome)),
        _describe_risk_test(outcome.risk_test),
    ]


def describe_trial(trial: Trial) -> str:
    comparison = trial.comparison
    score = comparison.candidate
    return _capitalize(
        f"{trial.candidate} hit {score.hit_rate.value:.1%} against {comparison.rival.value:.1%} "
        f"for {trial.rival}, with {score.flagged_count:,} warnings each, {_format_period(score)}, "
        f"and led in {comparison.win_share:.0%} of resamples: "
        f"{'a clear win' if comparison.is_clear_win else 'no clear win'}."
    )


def describe_changes(changes: FindingChanges | None, max_examples: int) -> Iterator[str]:
    if changes is None:
        yield "The findings cannot be compared, because `check` fails with the previous model."
        return
    yield f"{_capitalize(_count_changes(changes))}."
    for rule in sorted({finding.rule for finding in (*changes.appeared, *changes.vanished)}):
        appeared, vanished = ([f for f in group if f.rule == rule] for group in changes[1:])
        yield f"  {rule}: {len(appeared)} appear, {len(vanished)} vanish"
        for sign, findings in (("+", appeared), ("-", vanished)):
            yield from (f"    {sign} {f.path}:{f.line} {f.entity}" for f in findings[:max_examples])
            if len(findings) > max_examples:
                yield f"    {sign} and {len(findings) - max_examples} more"


def _describe_change(report: RunReport) -> str:
    changed = [outcome.title for outcome in report.outcomes if outcome.selected != IN_USE]
    if changed:
        change = f"The {join_phrases(changed)} limits changed"
    elif report.repairs:
        change = "The stored model was rewritten"
    elif any(outcome.history_count for outcome in report.outcomes):
        change = "The limits were kept, with updated history, evidence and fix risk"
    else:
        change = "The limits were kept, with updated evidence and fix risk"
    if report.bypass:
        return f"{change}, but {report.bypass}."
    return f"{change}; {_count_changes(report.changes)}." if report.changes else f"{change}."


def _describe_cause(outcome: ComponentOutcome) -> str:
    if outcome.selected == REBUDGETED:
        return "No candidate won clearly, so the limits in use were moved towards `--budget`."
    if not outcome.trials:
        return "The limits in use were trained on every period, so no candidate could be tested."
    wins = [trial for trial in outcome.trials if trial.comparison.is_clear_win]
    trial = (wins or outcome.trials)[-1]
    rates = (
        f"{trial.comparison.candidate.hit_rate.value:.1%}",
        f"{trial.comparison.rival.value:.1%}",
    )
    return (
        f"With {trial.candidate}, {rates[0]} of the flagged {PLURAL_KINDS[outcome.table.kind]} "
        f"were later fixed, against {rates[1]} with {trial.rival}, which is "
        f"{'a' if wins else 'no'} clear win."
    )


def _describe_quality(outcome: ComponentOutcome) -> str:
    score, plural = outcome.score, PLURAL_KINDS[outcome.table.kind]
    if score is None:
        return "no period is left that the model was not trained on, so it was not scored again."
    if not score.flagged_count:
        return f"the model flagged no {plural} {_format_period(score)}, so it has no hit rate."
    if score.hit_rate.value <= score.chance:
        verdict = "no better than chance"
    elif score.hit_rate.low <= score.chance:
        verdict = "not clearly better than chance"
    elif score.gain_over_size.low > 0:
        verdict = "better than size alone"
    else:
        verdict = "worse than" if score.gain_over_size.high < 0 else "not clearly different from"
        verdict += " size alone"
    return (
        f"the model is {verdict}: {score.hit_rate.value:.1%} of the flagged {plural} were later "
        f"fixed, against {score.size_alone.value:.1%} of as many of the longest and "
        f"{score.chance:.1%} of all."
    )


def _describe_risk_test(test: RiskTest) -> str:
    form = "a probability" if test.is_calibrated else "a multiple of the average"
    return (
        f"The fix risk predicted {test.predicted:.0f} fixed in the latest period, against "
        f"{test.observed} in fact, and is shown as {form}."
    )


def _count_changes(changes: FindingChanges) -> str:
    if not (changes.appeared or changes.vanished):
        return f"none of the {changes.previous_count:,} findings changes"
    return (
        f"{len(changes.appeared):,} findings appear, and {len(changes.vanished):,} of "
        f"{changes.previous_count:,} vanish"
    )


def _format_period(score: WarningScore) -> str:
    return f"from {format_month(score.first_month)} to {format_month(score.end_month - 1)}"


def _capitalize(sentence: str) -> str:
    return sentence[0].upper() + sentence[1:]
