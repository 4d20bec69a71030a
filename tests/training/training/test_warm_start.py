"""Warm start from the shipped model."""

import numpy as np
import pytest

from model_export.data.dataset import load_datasets
from model_export.data.smells import select_applicable_rules
from model_export.training.generator import BandedGenerator
from model_export.training.risk import RiskModel
from model_export.training.task import TrainingTask
from model_export.training.warm_start import read_weights
from smellgauge.config.registry import load_shipped_rules
from smellgauge.inference.thresholds.model import ModelRegistry
from support import CHECKOUT


@pytest.fixture(scope="module")
def model():
    return ModelRegistry().load_model("python")


@pytest.fixture(scope="module")
def tables():
    """Go's rows, so that the scaler of a new network differs from the stored Python one."""
    return load_datasets(CHECKOUT / "corpus", ["go"])["go"].tables


@pytest.fixture(params=["function", "class", "file"])
def task(request, model, tables):
    table = tables[request.param].select_rows(np.arange(300))
    runners = {"limits": model.generators[table.kind], "risk": model.classifiers[table.kind]}
    weights = {role: read_weights(runner.network, runner.onnx) for role, runner in runners.items()}
    rules = select_applicable_rules(table, load_shipped_rules().values())
    return TrainingTask(table, rules, 0.03, 0, weights)


def run_stored_network(runner, table):
    return runner.run_matrix(table.to_matrix(runner.network.inputs))


def test_the_generator_reproduces_the_stored_limits(task, model):
    table, runner = task.history, model.generators[task.history.kind]
    # Reversed, so that weights copied by position would belong to other rules.
    generator = BandedGenerator(table, task.rules[::-1])
    task.warm_start(generator, "limits")
    limits = generator.compute_limits(table)
    actual = np.column_stack([limits[output] for output in runner.network.outputs])
    np.testing.assert_allclose(actual, run_stored_network(runner, table), rtol=1e-9)


def test_the_risk_model_reproduces_the_stored_probabilities(task, model):
    risk_model = RiskModel(task.history)
    task.warm_start(risk_model, "risk")
    expected = run_stored_network(model.classifiers[task.history.kind], task.history)[:, 0]
    np.testing.assert_allclose(risk_model.predict_probability(task.history), expected, rtol=1e-9)
