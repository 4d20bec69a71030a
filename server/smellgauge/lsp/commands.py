"""The file operations behind the quick fixes."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from lsprotocol import types

from smellgauge.analysis.dismissals import find_dismissals
from smellgauge.analysis.pipeline import CheckedFile
from smellgauge.analysis.verdicts import add_verdicts, create_finding_verdict, remove_verdicts
from smellgauge.checks.evaluator import list_entities
from smellgauge.config.rule_reference import render_rule_markdown
from smellgauge.config.settings_editor import add_ignore_override
from smellgauge.core.errors import SmellgaugeError, require_known
from smellgauge.core.facts import Entity
from smellgauge.core.findings import Finding
from smellgauge.lsp.document import Document
from smellgauge.system.atomic import lock_file, write_atomically
from smellgauge.system.files import detect_encoding, get_cache_directory, normalize_text, read_bytes
from smellgauge.workspace.project import read_settings
from smellgauge.workspace.root import SETTINGS_FILE, find_settings_file


class FindingKey(NamedTuple):
    rule_id: str
    entity: str  # its qualified name
    line: int


def disable_rule(
    checked: CheckedFile, rule_id: str, open_documents: Mapping[Path, Document]
) -> types.WorkspaceEdit | None:
    """Add an override to the settings. If they have unsaved edits, return an edit of the buffer."""
    project, relative_path = checked.project, checked.file.relative_path
    require_known("quick fix", "rule", rule_id, project.rules)
    rule_ids = list_covered_rules(checked, rule_id)
    path = find_settings_file(project.root) or project.root / SETTINGS_FILE
    with lock_file(path):
        content = read_bytes(path) if path.exists() else b""
        encoding = detect_encoding(content).replace("ascii", "utf-8")
        text = content.decode(encoding)
        buffer = open_documents.get(path.resolve())
        if buffer and normalize_text(buffer.text) != normalize_text(text):
            edited = add_ignore_override(buffer.text, path, relative_path, *rule_ids)
            end = buffer.get_line_range(1, len(buffer.lines)).end
            edit = types.TextEdit(types.Range(buffer.get_position(1, 1), end), edited)
            return types.WorkspaceEdit({buffer.uri: [edit]})
        read_settings(project.root, project.rules)  # invalid settings are left unchanged
        write_atomically(
            path, add_ignore_override(text, path, relative_path, *rule_ids).encode(encoding)
        )
    return None


def list_covered_rules(checked: CheckedFile, rule_id: str) -> list[str]:
    """Return `rule_id`, and the rules that would report the same code once it is disabled."""
    findings = (finding for finding in checked.findings if finding.rule == rule_id)
    return list(dict.fromkeys([rule_id, *(other for f in findings for other in f.rule_ids)]))


def record_verdict(checked: CheckedFile, key: FindingKey, *, is_smell: bool) -> None:
    entity, finding = _find_finding(checked, checked.result.findings, key)
    verdict = create_finding_verdict(checked, entity, finding, is_smell=is_smell)
    add_verdicts(checked.project, [verdict])


def undo_dismissal(checked: CheckedFile, key: FindingKey) -> None:
    entity, finding = _find_finding(checked, checked.dismissed, key)
    remove_verdicts(checked.project, find_dismissals(checked, entity, finding))


def render_rule_page(checked: CheckedFile, rule_id: str) -> str:
    require_known("quick fix", "rule", rule_id, checked.project.rules)
    return render_rule_markdown(checked.project.rules[rule_id])


def write_rule_page(checked: CheckedFile, rule_id: str) -> Path:
    """Write the rule's explanation to a file, which any editor can show."""
    markdown = render_rule_page(checked, rule_id)
    path = get_cache_directory() / "rules" / f"{rule_id}.md"
    write_atomically(path, markdown.encode())
    return path


def _find_finding(
    checked: CheckedFile, findings: Iterable[Finding], key: FindingKey
) -> tuple[Entity, Finding]:
    for finding in (f for f in findings if (f.rule, f.entity, f.location.line) == key):
        for entity in filter(finding.is_about, list_entities(checked.file.path, checked.facts)):
            return entity, finding
    raise SmellgaugeError(
        f"`{key.entity}` no longer has {key.rule_id} on line {key.line}; try again"
    )
