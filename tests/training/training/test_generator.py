from dataclasses import replace

import numpy as np
import pytest
import torch
from sklearn.metrics import roc_auc_score

from model_export.data.smells import select_applicable_rules
from model_export.evaluation.paper_protocol import run_paper_protocol
from model_export.evaluation.splits import create_test_folds, create_validation_folds
from model_export.training import paper
from model_export.training.export import export_network, to_onnx
from model_export.training.task import TrainingTask
from model_export.training.trainers import fit_generator
from model_export.training.warm_start import read_weights
from smellgauge.config.registry import load_shipped_rules
from smellgauge.inference.runner import open_session
from support.tables import create_function_table

TABLE = create_function_table()
TASK = TrainingTask(
    TABLE, select_applicable_rules(TABLE, load_shipped_rules().values()), budget=0.05, seed=0
)


@pytest.fixture(scope="module")
def generator():
    return fit_generator(TASK, "straight-through")


def test_onnx_agrees_with_torch(generator):
    onnx = to_onnx(generator, len(generator.inputs), "limits")
    rows = create_function_table(seed=1).to_matrix(generator.inputs)
    values = open_session(onnx).run(None, {"metrics": rows})[0]
    np.testing.assert_allclose(values, generator(torch.from_numpy(rows)).detach(), rtol=1e-9)
    assert values.std(axis=0).max() > 1
    assert b"site-packages" not in onnx


def test_the_flagged_share_is_within_the_budget(generator):
    assert 0.04 < TASK.compute_flagged_share(generator.compute_limits(TASK.candidates)) <= 0.05


def test_equal_seeds_give_equal_weights(generator):
    refitted = fit_generator(TASK, "straight-through").state_dict()
    assert all(torch.equal(refitted[name], value) for name, value in generator.state_dict().items())


def test_the_risk_is_calibrated_and_exported():
    runner, unseen = export_network(TASK.risk), create_function_table(seed=2, rows=20_000)
    risk = runner.run_matrix(unseen.to_matrix(runner.network.inputs))[:, 0]
    np.testing.assert_allclose(risk, TASK.risk.predict_probability(unseen), rtol=1e-9)
    for rows in (risk < 0.05, risk > 0.2):
        assert risk[rows].mean() == pytest.approx(unseen.fixed[rows].mean(), rel=0.25)


def test_training_can_start_from_an_exported_network(generator):
    runner = export_network(generator)
    start = {"limits": read_weights(runner.network, runner.onnx)}
    refitted = fit_generator(replace(TASK, seed=5, start=start), "untrained").compute_limits(TABLE)
    for output, compute_limits in generator.compute_limits(TABLE).items():
        np.testing.assert_allclose(refitted[output], compute_limits, rtol=0.01)


def test_folds_test_on_later_rows_of_other_projects():
    tested = set()
    for train, test in create_test_folds(TABLE):
        assert set(train["project"]).isdisjoint(test["project"])
        assert (train["month"] + train["months"]).max() <= test["month"].min()
        tested.update(test["entity"])
    for fold in create_validation_folds(TABLE):
        assert tested.isdisjoint([*fold.train["entity"], *fold.test["entity"]])


def test_the_papers_protocol_scores_each_trainer_beside_the_baselines(monkeypatch):
    monkeypatch.setattr(paper, "MAX_EPOCHS", 50)
    monkeypatch.setattr("model_export.training.trainers._CRITIC_EPOCHS", 3)
    history = create_function_table(rows=1500)
    results = run_paper_protocol(replace(TASK, history=history), ["paper", "critic"])
    assert list(results) == ["fixed", "paper", "critic", "untrained", "size alone"]
    newest = history.select_rows(history["month"] == history["month"].max())
    by_size = [
        roc_auc_score(project.fixed, project["code_lines"]) for project in newest.iter_projects()
    ]
    assert results["size alone"]["auc_roc"]["mean"] == pytest.approx(np.mean(by_size), abs=1e-4)
    assert 0 < results["paper"]["auc_prc"]["p_value"] <= 1
