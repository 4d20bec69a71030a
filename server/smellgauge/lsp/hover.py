"""The hover of a declaration: each problem and its next step first, then the numbers."""

import re
from collections.abc import Iterator

from lsprotocol import types

from smellgauge.analysis.analyzer import Analyzer
from smellgauge.analysis.pipeline import CheckedFile
from smellgauge.checks.evaluator import list_entities
from smellgauge.checks.explanation import Explanation
from smellgauge.config.rule_reference import escape_markdown
from smellgauge.core.facts import Entity
from smellgauge.core.findings import Finding
from smellgauge.lsp.document_analysis import DocumentAnalysis

_SENTENCE_END = re.compile(r"(?<=\.)\s")
type _HiddenFinding = tuple[Finding, str]  # and the reason why it has no diagnostic


def create_hover(
    analyzer: Analyzer, analysis: DocumentAnalysis, position: types.Position
) -> types.Hover | None:
    if not (checked := analysis.checked):
        return None
    file_entity, *entities = list_entities(checked.file.path, checked.facts)
    for entity in (e for e in (*entities, file_entity) if e.line == position.line + 1):
        name_range = analysis.document.get_range(entity.line, entity.column, entity.end_column)
        if name_range.start.character <= position.character <= name_range.end.character:
            explanation = analyzer.explain_entity(checked, entity)
            hidden = _list_hidden_findings(checked, entity)
            if entity is not file_entity or explanation.findings or hidden:
                text = "\n\n".join(filter(None, _iter_paragraphs(checked, explanation, hidden)))
                return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, text), name_range)
    return None


def _list_hidden_findings(checked: CheckedFile, entity: Entity) -> list[_HiddenFinding]:
    findings_by_reason = {
        "Suppressed by a comment": checked.result.suppressed,
        'Marked "Not a smell", which a quick fix on this line undoes': checked.dismissed,
        "In the baseline, and worse within the tolerance": checked.tolerated,
        "Outside the baseline's scope": checked.unrecorded,
        "In the baseline, so it is reported only if it gets worse": checked.result.findings,
    }
    seen_rules = {finding.rule for finding in checked.findings if finding.is_about(entity)}
    hidden = []
    for reason, findings in findings_by_reason.items():
        for finding in findings:
            if finding.is_about(entity) and finding.rule not in seen_rules:
                seen_rules.add(finding.rule)
                hidden.append((finding, reason))
    return hidden


def _iter_paragraphs(
    checked: CheckedFile, explanation: Explanation, hidden: list[_HiddenFinding]
) -> Iterator[str]:
    """The message of a reported finding is omitted, because its diagnostic shows it."""
    rules = checked.project.rules
    for finding in explanation.findings:
        rule = rules[finding.rule]
        first_sentence = _SENTENCE_END.split(rule.explanation, maxsplit=1)[0]
        yield f"**{escape_markdown(rule.title)}.** {escape_markdown(first_sentence)}"
        yield f"**Next step.** {escape_markdown(finding.advice)}"
    for finding, reason in hidden:
        yield f"**{escape_markdown(rules[finding.rule].title)}.** {reason}."
        yield escape_markdown(finding.message)
    findings = [*explanation.findings, *(finding for finding, _ in hidden)]
    if not findings:
        yield f"**smellgauge**: no findings in {escape_markdown(explanation.title)}."
    fired = tuple(f"{rule_id}: " for finding in findings for rule_id in finding.rule_ids)
    yield _format_list([reading for reading in explanation.readings if reading.startswith(fired)])
    yield escape_markdown(explanation.risk_sentence or "")
    if others := [reading for reading in explanation.readings if not reading.startswith(fired)]:
        yield "Other rules:" if findings else ""
        yield _format_list(others)


def _format_list(readings: list[str]) -> str:
    return "\n".join(f"- {escape_markdown(reading)}" for reading in readings)
