"""Both versions of a function have the same results, exceptions and side effects."""

from collections import Counter

import pytest

from smellgauge.refactoring.python import sharing
from support.differential import compare_extractions

# An abandoned generator may raise when it is collected.
pytestmark = pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")


def test_random_extractions_preserve_behaviour() -> None:
    outcomes: Counter[str] = Counter()
    differences = [d for seed in range(100) for d in compare_extractions(seed, 8, outcomes)]
    assert differences == []
    assert outcomes["extracted"] > outcomes.total() / 2


@pytest.mark.parametrize("check", ["require_safe_interface", "require_unshared_cells"])
def test_comparison_detects_a_missing_check(check: str, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(sharing, check, lambda *_: 0)
    assert any(compare_extractions(seed, 8, Counter()) for seed in range(100))
