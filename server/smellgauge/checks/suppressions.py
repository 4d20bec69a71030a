"""Matches `smellgauge: ignore` comments with findings."""

from collections.abc import Collection, Iterator

from smellgauge.core.errors import format_unknown_name
from smellgauge.core.facts import Entity, FileFacts, Suppression


def find_suppressions(rule_id: str, entity: Entity, facts: FileFacts) -> list[int]:
    """Return the lines of the comments that suppress `rule_id` for `entity`."""
    first, last = entity.header_lines
    return [
        suppression.line
        for suppression in facts.suppressions
        if suppression.rules is None or rule_id in suppression.rules
        if suppression.whole_file
        or first <= suppression.line <= last
        or _is_at_start_of_body(suppression, entity, facts)
    ]


def iter_invalid_suppressions(
    facts: FileFacts, rule_ids: Collection[str]
) -> Iterator[tuple[int, str]]:
    """Yield the line and a correction for each comment that is mistyped or names no rule."""
    for suppression in facts.suppressions:
        if suppression.error:
            yield suppression.line, suppression.error
        for name in suppression.rules or ():
            if name not in rule_ids:
                yield suppression.line, format_unknown_name("rule", name, rule_ids)


def iter_unused_suppressions(
    facts: FileFacts, used: set[tuple[int, str]], enabled_rule_ids: Collection[str]
) -> Iterator[tuple[int, str | None]]:
    """Yield the line and rule id of each suppression of an enabled rule that matched nothing."""
    used_lines = {line for line, _ in used}
    for suppression in facts.suppressions:
        if suppression.rules is None and suppression.line not in used_lines:
            yield suppression.line, None
        for rule_id in suppression.rules or ():
            if rule_id in enabled_rule_ids and (suppression.line, rule_id) not in used:
                yield suppression.line, rule_id


def _is_at_start_of_body(suppression: Suppression, entity: Entity, facts: FileFacts) -> bool:
    """Formatters move a comment that follows `{` to the next line.

    There it belongs to the enclosing entity, unless it can apply to a declaration on that line.
    """
    line = suppression.line
    if entity.kind == "file" or not entity.header_lines[1] + 1 == line <= entity.end_line:
        return False
    return not any(
        other.header_lines[0] <= line <= other.header_lines[1]
        for other in facts.entities
        if other.kind == entity.kind or suppression.rules is None
    )
