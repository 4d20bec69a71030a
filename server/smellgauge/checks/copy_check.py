"""Words the finding of a group of copies."""

from itertools import islice

from msgspec.structs import replace

from smellgauge.checks.copy_groups import Copy, CopyGroup, CopyGrouper, count_overlap
from smellgauge.checks.groups import GroupContext, locate_lines
from smellgauge.checks.matching import evaluate_condition
from smellgauge.checks.messages import create_finding, describe_condition, join_phrases
from smellgauge.core.facts import Entity, FileFacts
from smellgauge.core.findings import EntityFindings
from smellgauge.core.locations import RelatedLocation
from smellgauge.index.similarity import Differences

_MAX_NAMED_COPIES = 3
_MAX_SECONDARY_RELATED = 50  # or marking each of N copies would cost N * N


class CopyCheck:
    def __init__(self, context: GroupContext) -> None:
        self._context = context
        self.grouper = CopyGrouper(context)

    def find_groups(self, path: str, facts: FileFacts) -> list[CopyGroup]:
        return self.grouper.find_groups(path, facts)

    def create_finding(self, group: CopyGroup, site: Copy, *, is_primary: bool) -> EntityFindings:
        context, entity = self._context, self._find_entity(site)
        limit = None if is_primary else _MAX_SECONDARY_RELATED
        others = list(islice((copy for copy in group.copies if copy is not site), limit))
        related = tuple(
            RelatedLocation(
                *other.lines,
                f"`{other.entity.qualified_name}`: {self._describe_relation(site, other)}",
                context.get_absolute_path(other.path),
            )
            for other in others
        )
        conditions = evaluate_condition(context.rule, site.metrics, context.get_limits(site.path))
        sizes = join_phrases([describe_condition(context.rule, c) for c in conditions])
        copies = self._list_copies(site, others[:_MAX_NAMED_COPIES], len(group.copies) - 1)
        message = f"`{entity.name}` shares {sizes or 'code'} with {copies}. {context.rule.advice}"
        path = context.get_absolute_path(site.path)
        finding = create_finding(path, entity, context.rule, message, conditions)
        if not site.is_whole_function:
            location = locate_lines(context, site.path, *site.lines)
            finding = replace(finding, location=location, anchor=(entity.line, entity.column))
        return EntityFindings(entity, [replace(finding, related=related)])

    def _find_entity(self, copy: Copy) -> Entity:
        """Return the function with its metrics, unless it was pruned."""
        declared, entities = copy.entity, self._context.get_facts(copy.path).entities
        same = (e for e in entities if e.line == declared.line and e.column == declared.column)
        return next(same, declared)

    def _list_copies(self, site: Copy, named: list[Copy], count: int) -> str:
        phrases = [
            f"`{copy.entity.name}` ({copy.path}:{copy.lines[0]}; "
            f"{self._describe_relation(site, copy)})"
            for copy in named
        ]
        return join_phrases(phrases + [f"{count - len(named):,} more"] * (count > len(named)))

    def _describe_relation(self, site: Copy, other: Copy) -> str:
        similarities = self._context.copy_index.compare_functions(site.function, other.function)
        for similarity in similarities:
            if count_overlap(similarity.first, site.span) and (
                count_overlap(similarity.second, other.span)
            ):
                description = _describe_differences(similarity.differences)
                if 2 * len(similarity.first) > len(site.span):
                    return description
                return f"{similarity.statement_count} of the statements, {description}"
        return "resembles another of the copies"


def _describe_differences(differences: Differences) -> str:
    counts = zip(differences, ("variable", "name", "literal", "statement"), strict=True)
    phrases = [f"{count} {noun}{'s' * (count > 1)}" for count, noun in counts if count]
    return f"differs in {join_phrases(phrases)}" if phrases else "identical"
