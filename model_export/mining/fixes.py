"""Which commits are fixes: by their messages, by the user's pattern, or by an issue tracker."""

import re
from dataclasses import dataclass, field

from model_export.mining.history import MainlineCommit
from model_export.mining.issues import Issue
from model_export.mining.messages import describes_fix

# A commit above either limit is a bulk change, not a fix.
MAX_FILES_IN_A_FIX = 10
MAX_FUNCTIONS_IN_A_FIX = 20
_REFERENCE = re.compile(r"\b[A-Z][A-Z0-9_]+-\d+\b|(?:#|\bgh-|/issues/)(\d+)\b", re.IGNORECASE)


@dataclass(frozen=True)
class FixFinder:
    pattern: re.Pattern[str] | None = None  # replaces the message heuristics
    issues: dict[str, Issue] = field(default_factory=dict)

    def is_fix(self, message: str) -> bool:
        """The types of referenced issues take precedence over the text of `message`."""
        if referenced := self._find_referenced_issues(message):
            return any(issue.is_bug for issue in referenced)
        return bool(self.pattern.search(message)) if self.pattern else describes_fix(message)

    def is_mainline_fix(self, step: MainlineCommit) -> bool:
        """Whether the commit is a fix, or merges a branch of which at least half are fixes."""
        merged = [self.is_fix(commit.message) for commit in step.merged if len(commit.parents) == 1]
        return self.is_fix(step.commit.message) or 2 * sum(merged) >= max(len(merged), 1)

    def get_report_time(self, message: str) -> float | None:
        """Return the earliest creation time of the bugs that `message` references."""
        times = (
            issue.created
            for issue in self._find_referenced_issues(message)
            if issue.is_bug and issue.created
        )
        return min(times, default=None)

    def _find_referenced_issues(self, message: str) -> list[Issue]:
        references = _REFERENCE.finditer(message) if self.issues else ()
        keys = (match[1] or match[0].upper() for match in references)
        return [self.issues[key] for key in keys if key in self.issues]
