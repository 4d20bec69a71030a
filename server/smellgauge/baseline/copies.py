"""Decides which copies of a group are new."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from msgspec.structs import replace

from smellgauge.baseline.assignment import index_by_hash
from smellgauge.baseline.groups import Inventories, create_inventory, hash_name
from smellgauge.baseline.records import Record
from smellgauge.baseline.sketches import compute_sketch, split_sketch
from smellgauge.checks.copy_groups import Copy, CopyGroup, CopyGrouper
from smellgauge.checks.groups import GroupContext
from smellgauge.checks.matching import evaluate_condition
from smellgauge.checks.thresholds import STRICTEST, Threshold
from smellgauge.core.facts import FileFacts, StatementSequence
from smellgauge.index.statements import compute_digest

_SIZE = "duplicated_tokens"
_NEW, _EDITED, _UNCHANGED = range(3)


class CopyBaseline:
    """Copies just under the limits are recorded too, so that the same edit to each passes."""

    def __init__(self, context: GroupContext, records: Sequence[Record]) -> None:
        self.used_records: set[Record] = set()
        self._context = context
        self._inventories = Inventories(records)
        self._members = [record for record in records if record.metrics]
        self._by_function: dict[tuple[str, str], list[Record]] = defaultdict(list)
        for record in self._members:
            self._by_function[record.path, record.entity].append(record)
        rule = context.rule
        limits = {m: Threshold(rule.get_strictest_limit(m), STRICTEST) for m in rule.limits}
        self._grouper, self._wide_grouper = CopyGrouper(context), CopyGrouper(context, limits)
        self._new_copies: dict[CopyGroup, set[Copy]] = {}
        self._sketches: dict[Copy, str] = {}

    def find_regressions(self, group: CopyGroup) -> list[Copy]:
        new_copies = self._find_new_copies(group)
        return [copy for copy in group.sites if copy in new_copies]

    def create_records(self, path: str, facts: FileFacts, *, tighten: bool) -> Iterator[Record]:
        rule_id = self._context.rule.id
        hashes = {value for sequence in facts.sequences for value in _hash_sequence(sequence)}
        old_hashes = self._inventories.get_hashes(path)
        yield from create_inventory(rule_id, path, hashes & old_hashes if tighten else hashes)
        reported = {
            (site.function, site.span.start)
            for group in self._grouper.find_groups(path, facts)
            for site in group.sites[:1]
        }
        for copy in self._wide_grouper.list_copies(path) if facts.sequences else ():
            name, group = copy.entity.qualified_name, self._wide_grouper.get_group(copy)
            if tighten and copy in self._find_new_copies(group):
                yield from self._by_function.get((path, name), ())
            elif len(group.copies) > 1:
                findings = [rule_id] * ((copy.function, copy.span.start) in reported)
                sketch = self._get_sketch(copy)
                yield Record(path, name, "function", copy.metrics, sketch, findings, rule=rule_id)

    def _find_new_copies(self, group: CopyGroup) -> set[Copy]:
        """If no copy has a record, the oldest is the original."""
        if group not in self._new_copies:
            copies = sorted(group.copies, key=self._get_age, reverse=True)
            taken: set[Record] = set()
            unmatched = [copy for copy in copies if not self._match_by_name(copy, taken)]
            unmatched = self._match_moved_copies(unmatched, taken)
            self.used_records |= taken
            unmatched = unmatched[len(unmatched) == len(copies) :]
            self._new_copies[group] = {c for c in unmatched if self._get_age(c) != _UNCHANGED}
        return self._new_copies[group]

    def _match_by_name(self, copy: Copy, taken: set[Record]) -> bool:
        """A record no longer covers a copy whose growth would be a finding on its own."""
        records = self._by_function.get((copy.path, copy.entity.qualified_name), [])
        record = next((record for record in records if record not in taken), None)
        if record is None:
            return False
        taken.update(records if len(records) == 1 else self._select_similar(copy, records, record))
        growth = {
            metric: value - sum(record.metrics.get(metric, 0) for record in records)
            for metric, value in copy.metrics.items()
        }
        context = self._context
        return not evaluate_condition(context.rule, growth, context.get_limits(copy.path))

    def _select_similar(self, copy: Copy, records: list[Record], default: Record) -> list[Record]:
        hashes = set(split_sketch(self._get_sketch(copy)))
        best = max(records, key=lambda r: len(hashes.intersection(split_sketch(r.sketch))))
        return [default if best.sketch == default.sketch else best]

    def _match_moved_copies(self, copies: list[Copy], taken: set[Record]) -> list[Copy]:
        """Return those of `copies` that are left when each vacated record has covered one."""
        if not (copies and self._members):
            return copies
        hashes = {value for copy in copies for value in split_sketch(self._get_sketch(copy))}
        similar = {record for value in hashes for record in self._records_by_hash.get(value, ())}
        vacated = {
            record
            for record in similar - taken
            if 3 * len(hashes.intersection(split_sketch(record.sketch)))
            >= len(split_sketch(record.sketch))
            and self._is_vacated(record)
        }
        taken |= vacated
        names = {record.entity for record in vacated}
        copies = sorted(copies, key=lambda copy: copy.entity.qualified_name not in names)
        return copies[len(vacated) :]

    def _is_vacated(self, record: Record) -> bool:
        """Whether its function has lost duplicated code of half the record's size or more."""
        recorded = sum(
            r.metrics.get(_SIZE, 0) for r in self._by_function[record.path, record.entity]
        )
        copies = self._wide_grouper.list_copies(record.path)
        current = sum(c.metrics[_SIZE] for c in copies if c.entity.qualified_name == record.entity)
        return 2 * (recorded - current) >= record.metrics.get(_SIZE, 0)

    def _get_age(self, copy: Copy) -> int:
        name, content = _hash_sequence(copy.function.sequence)
        hashes = self._inventories.get_hashes(copy.path)
        return _NEW if name not in hashes else _UNCHANGED if content in hashes else _EDITED

    def _get_sketch(self, copy: Copy) -> str:
        if copy not in self._sketches:
            run = replace(copy.entity, line=copy.lines[0], end_line=copy.lines[1])
            self._sketches[copy] = compute_sketch(run, self._context.get_lines(copy.path))
        return self._sketches[copy]

    @cached_property
    def _records_by_hash(self) -> dict[str, list[Record]]:
        return index_by_hash(self._members)


def _hash_sequence(sequence: StatementSequence) -> tuple[str, str]:
    """Return a hash of its name, and one of its name and content."""
    name = sequence.functions[0].qualified_name
    return hash_name(name), hash_name(f"{name} {compute_digest(sequence)}")
