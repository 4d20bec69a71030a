"""Decides, for one entity kind, whether a refresh replaces the limits in use."""

from dataclasses import dataclass, replace
from functools import cached_property

from model_export.data.smells import LimitSource, flag_rows, ignore_history
from model_export.data.table import Table
from model_export.evaluation.equal_volume import compare_limits
from model_export.evaluation.splits import split_latest_period
from model_export.reporting.outcomes import HISTORY, IN_USE, RETRAINED, Trial
from model_export.training.generator import BandedGenerator
from model_export.training.task import TrainingTask, compute_default_budget
from model_export.training.trainers import fit_generator, shift_to_budget

MIN_FIXED_IN_TEST = 5


@dataclass(frozen=True)
class LimitSelection:
    name: str  # IN_USE, HISTORY or RETRAINED
    generator: BandedGenerator | None  # None if the limits in use stay
    tested_source: LimitSource  # the selected limits, as they were before training on `test`
    test: Table  # the rows that `tested_source` was not trained on
    trials: list[Trial]

    @property
    def is_replacement(self) -> bool:
        return self.name in (HISTORY, RETRAINED)


@dataclass(frozen=True)
class LimitSelector:
    task: TrainingTask  # on all periods, starting from the shipped weights
    trainer: str
    in_use: LimitSource
    current: Table | None  # the code that `check` will see; None if its history is unknown
    requested_budget: float | None = None
    trained_until: int = 0  # `in_use` has seen the fixes before this month
    has_history: bool = False  # whether `in_use` reads the history

    def select_limits(self) -> LimitSelection:
        """Try the shipped generator with history, then a retrained one. Each must win clearly."""
        unseen = self._select_unseen_rows(self.task.history)
        best = LimitSelection(IN_USE, None, self.in_use, unseen, [])
        is_shipped_usable = "limits" in (self.task.start or {})
        if self.current is not None and is_shipped_usable and not self.has_history:
            generator = self._fit_generator(self.task, "untrained")
            best = self._run_trial(best, HISTORY, generator, unseen)
        fold = split_latest_period(self.task.history)
        test = self._select_unseen_rows(fold.test)
        if test.fixed.sum() >= MIN_FIXED_IN_TEST:
            generator = self._fit_generator(replace(self.task, history=fold.train), self.trainer)
            best = self._run_trial(best, RETRAINED, generator, test)
        if best.name == RETRAINED:
            return replace(best, generator=self._fit_generator(self.task, self.trainer))
        return best

    def apply_budget(self, generator: BandedGenerator) -> None:
        shift_to_budget(generator, self.target_task, with_history=self.current is not None)

    @cached_property
    def target_task(self) -> TrainingTask:
        """The code to be checked. Its budget is at least the share of it that is flagged now."""
        table, rules = self.current, self.task.default_rules
        if table is None:
            table = split_latest_period(self.task.history).test
        budget = self.requested_budget or max(
            float(flag_rows(table, rules, self.in_use(table)).mean()),
            compute_default_budget(table, rules),
        )
        return replace(self.task, history=table, budget=budget)

    def _select_unseen_rows(self, table: Table) -> Table:
        return table.select_rows(table["month"] >= self.trained_until)

    def _fit_generator(self, task: TrainingTask, trainer: str) -> BandedGenerator:
        generator = fit_generator(task, trainer)
        assert isinstance(generator, BandedGenerator)  # `refresh` does not offer the paper's
        self.apply_budget(generator)
        return generator

    def _run_trial(
        self, best: LimitSelection, name: str, generator: BandedGenerator, test: Table
    ) -> LimitSelection:
        if not len(test):
            return best
        source: LimitSource = generator.compute_limits
        if self.current is None:
            source = ignore_history(source)
        comparison = compare_limits(
            test, self.task.default_rules, source(test), best.tested_source(test)
        )
        trials = [*best.trials, Trial(name, best.name, comparison)]
        if comparison.is_clear_win:
            return LimitSelection(name, generator, source, test, trials)
        return replace(best, trials=trials)
