"""Plans an Extract Function under a project's rules. It runs only on request."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from smellgauge.analysis.class_family import ClassFamily
from smellgauge.analysis.pipeline import CheckedFile
from smellgauge.checks.check import CheckContext
from smellgauge.checks.threshold_check import evaluate_rule
from smellgauge.core.errors import RefusalError
from smellgauge.core.facts import Entity, FileFacts
from smellgauge.core.findings import ExtractionSummary, Finding
from smellgauge.core.locations import RelatedLocation
from smellgauge.metrics.measure import measure_source
from smellgauge.refactoring.description import describe_proposal
from smellgauge.refactoring.drafts import Naming, Rewrite
from smellgauge.refactoring.extractors import create_extractor
from smellgauge.refactoring.proposals import Planner, Proposal


class Extraction(NamedTuple):
    function: Entity
    proposal: Proposal
    rewrite: Rewrite | None  # only for Python


class ExtractionPlanner:
    """Its methods raise RefusalError. `checked` is None for a file that gets no findings."""

    def __init__(self, text: str, dialect: str, checked: CheckedFile | None) -> None:
        self._text = text
        self._dialect = dialect
        self._checked = checked
        self._facts = checked.facts if checked else measure_source(text, dialect)

    def propose_extraction(self, line: int, name: str | None = None) -> Extraction:
        """Return the best proposal for the innermost function at `line` that has a finding."""
        functions = self._list_functions(line)
        function = next((f for f in functions if self._check_rules(f)), functions[0])
        with _refuse_deep_recursion():
            planner = self._create_planner(function, name)
            return self._verify_first(function, planner.iter_proposals())

    def extract_lines(self, line: int, end_line: int, name: str | None = None) -> Extraction:
        lines = self._text.split("\n")
        numbers = [n for n in range(line, end_line + 1) if lines[n - 1].strip()] or [line]
        function = self._list_functions(numbers[0], in_body=True)[0]
        with _refuse_deep_recursion():
            planner = self._create_planner(function, name)
            return self._verify_first(function, planner.describe_lines(numbers[0], numbers[-1]))

    def _list_functions(self, line: int, *, in_body: bool = False) -> list[Entity]:
        """Return the functions around `line`, innermost first."""
        functions = [
            entity
            for entity in self._facts.entities
            if entity.kind == "function"
            and (entity.line + 1 if in_body else entity.header_lines[0]) <= line <= entity.end_line
        ]
        if not functions:
            raise RefusalError(f"line {line} is not in the body of a function")
        return sorted(functions, key=lambda entity: (-entity.line, entity.column))

    def _create_planner(self, function: Entity, name: str | None) -> Planner[object]:
        if self._checked and "." in function.qualified_name:
            family = ClassFamily(self._checked, function.qualified_name.split(".")[-2])
            naming = Naming(name, family.get_members, family.has_known_members)
        else:
            naming = Naming(name, has_known_members=lambda: False)
        extractor = create_extractor(self._text, self._dialect, function, naming)
        return Planner(extractor, function, self._dialect, self._check_rules)

    def _check_rules(self, function: Entity) -> list[Finding]:
        """Also return the findings that are replaced, suppressed or in the baseline."""
        if self._checked is None:
            return []
        path, evaluator = self._checked.file.path, self._checked.evaluator
        rules = (rule for rule in evaluator.rules if rule.kind == "function" and rule.limits)
        findings = (evaluate_rule(path, function, rule, evaluator.thresholds) for rule in rules)
        return list(filter(None, findings))

    def _verify_first(self, function: Entity, proposals: Iterable[Proposal]) -> Extraction:
        """Return the first proposal that passes, or raise the first reason for failing."""
        refusals = []
        for proposal in proposals:
            try:
                create_rewrite = proposal.draft.create_rewrite
                if rewrite := create_rewrite and create_rewrite():
                    self._require_no_new_finding(function, rewrite)
                return Extraction(function, proposal, rewrite)
            except RefusalError as error:
                refusals.append(error)
        reason = f"no block of `{function.name}` can be extracted safely and lower its metrics"
        raise next(iter(refusals), RefusalError(reason))

    def _require_no_new_finding(self, function: Entity, rewrite: Rewrite) -> None:
        if self._checked is None:
            return
        facts = measure_source(rewrite.text, self._dialect, is_edited=True)
        uncovered = Counter((function.qualified_name, f.rule) for f in self._check_rules(function))
        for entity, rule in self._count_findings(facts) - self._findings_before - uncovered:
            raise RefusalError(f"the edit would add a {rule} finding on `{entity}`")

    @cached_property
    def _findings_before(self) -> Counter[tuple[str, str]]:
        return self._count_findings(self._facts)

    def _count_findings(self, facts: FileFacts) -> Counter[tuple[str, str]]:
        """The index describes the old text, so the rules that need it are not evaluated."""
        assert self._checked
        context = CheckContext(self._checked.file.path, facts, blocking=False)
        findings = self._checked.evaluator.check_file(context).findings
        return Counter((finding.entity, finding.rule) for finding in findings)


def add_proposal_location(checked: CheckedFile, function: Entity) -> None:
    for entity, findings in checked.reported:
        if entity.kind == "function" and findings[0].is_about(function):
            planner = ExtractionPlanner("\n".join(checked.lines), checked.file.language, checked)
            with suppress(RefusalError):
                proposal = planner.propose_extraction(entity.line).proposal
                lines = f"Lines {proposal.line}-{proposal.end_line}"
                message = f"{lines} could be a function that {describe_proposal(proposal)}"
                location = RelatedLocation(proposal.line, proposal.end_line, message)
                related, summary = (*findings[0].related, location), summarize_proposal(proposal)
                findings[0] = replace(findings[0], related=related, extraction=summary)


def summarize_proposal(proposal: Proposal) -> ExtractionSummary:
    interface = proposal.draft.inputs, proposal.draft.outputs
    return ExtractionSummary(
        proposal.line, proposal.end_line, *interface, proposal.changes, proposal.is_cure
    )


@contextmanager
def _refuse_deep_recursion() -> Iterator[None]:
    try:
        yield
    except RecursionError:
        raise RefusalError("the function is nested too deeply to be analysed") from None
