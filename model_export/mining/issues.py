"""Reads an issue tracker's export: Jira's CSV or JSON, or GitHub's JSON."""

import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from dateutil import parser as dates

from model_export.data.table_reader import read_table, read_table_text
from smellgauge.core.errors import SmellgaugeError

_BUG = re.compile(r"(?<!not a )(?<!not-a-)\b(?:bug|defect|regression|crash)\b", re.IGNORECASE)


class Issue(NamedTuple):
    is_bug: bool
    created: float | None


def read_issues(path: Path) -> dict[str, Issue]:
    """Return the issues by key (`PROJ-12`) or by number."""
    try:
        is_json = path.suffix.lower() == ".json"
        issues = dict(
            _parse_json_issues(json.loads(read_table_text(path)))
            if is_json
            else _read_table_issues(path)
        )
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError) as error:
        raise SmellgaugeError(
            f"{path}: not a Jira or GitHub issue export ({error!r}); make one with "
            "`gh issue list --state all --limit 9999 --json number,labels,createdAt`"
        ) from error
    if not any(issue.is_bug for issue in issues.values()):
        raise SmellgaugeError(
            f"{path}: no issue has a type or label such as `bug`; export those too"
        )
    return issues


def _parse_json_issues(document: Any) -> Iterator[tuple[str, Issue]]:
    for entry in document["issues"] if isinstance(document, Mapping) else document:
        if "fields" in entry:
            fields = entry["fields"]
            yield (
                entry["key"].upper(),
                _create_issue(fields["issuetype"]["name"], fields.get("created")),
            )
        elif "pull_request" not in entry:
            kinds = (*entry["labels"], entry.get("type") or "")
            names = " ".join(kind if isinstance(kind, str) else kind["name"] for kind in kinds)
            yield (
                str(entry["number"]),
                _create_issue(names, entry.get("createdAt") or entry.get("created_at")),
            )


def _read_table_issues(path: Path) -> Iterator[tuple[str, Issue]]:
    sheet = read_table(path, "Issue key")
    keys, kinds = sheet.get_column("Issue key"), sheet.get_column("Issue Type")
    created = sheet.get_column("Created") if sheet.find_column_name("Created") else [""] * len(keys)
    for key, kind, time in zip(keys, kinds, created, strict=True):
        yield key.upper(), _create_issue(kind, time)


def _create_issue(kind: str, created: str | None) -> Issue:
    return Issue(bool(_BUG.search(kind)), dates.parse(created).timestamp() if created else None)
