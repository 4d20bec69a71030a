import json
import re

import numpy as np
import pytest
import torch
from lsprotocol import types
from tokenizers import Tokenizer, models, pre_tokenizers
from transformers import PreTrainedTokenizerFast, T5Config, T5EncoderModel

from model_export.cli.main import main
from model_export.detectors import embeddings, ensembles, export, transfer
from model_export.detectors.labelled_dataset import LabelledDataset
from smellgauge.inference.detectors.detector import (
    SHIPPED_DIRECTORY,
    Detector,
    apply_log_scale,
    compute_uncorrected_log_odds,
)
from smellgauge.lsp.code_actions import DISAGREE
from smellgauge.system.memory_cache import MemoryCache
from support import get_findings, get_flagged, run_cli, write_files
from support.editor import start_editor

ENSEMBLE = ("--detector", "ensemble")


def build_java_source(name="big", steps=40, methods=1):
    body = "".join(
        f"    int v{n} = load(a, {n});\n    if (v{n} > a) {{\n      a = save(v{n} * 2);\n    }}\n"
        for n in range(steps)
    )
    definitions = (f"  public void {name}{n or ''}(int a) {{\n{body}  }}\n" for n in range(methods))
    fields = "".join(f"  int f{n};\n" for n in range(methods))
    return f"class Holder {{\n{fields}{''.join(definitions)}  void small() {{ }}\n}}\n"


def build_python_source(steps=40, methods=1):
    body = "".join(
        f"        v{n} = load(a) + {n}\n        if v{n} > a:\n            a = v{n} * 2\n"
        for n in range(steps)
    )
    definitions = (f"    def big{n or ''}(self, a):\n{body}\n" for n in range(methods))
    return f"class Holder:\n{''.join(definitions)}    def small(self): pass\n"


@pytest.mark.parametrize("name", ["A.java", "A.cs", "a.py"])
def test_the_ensemble_reports_both_rules_and_no_rule_replaces_them(project, name):
    write_files(
        project,
        {name: (build_python_source if name.endswith("py") else build_java_source)(methods=12)},
    )
    findings = [
        finding
        for finding in get_findings(*ENSEMBLE, "--select", "brain-method,god-class")
        if finding["source"] == "ensemble"
    ]
    assert [finding["rule"] for finding in findings] == ["large-class"] + ["long-method"] * 12
    assert all(0.2 < finding["probability"] <= 1 and finding["drivers"] for finding in findings)
    assert f"with probability {findings[0]['probability']:.2f}" in findings[0]["message"]


def test_comments_make_no_long_method(project):
    for name, steps in (("short", 8), ("long", 40)):
        source = build_python_source(steps)
        commented = source.replace("        if", "\n        # One.\n        # Two.\n        if")
        write_files(project, {f"{name}.py": source, f"{name}_commented.py": commented})
    findings = get_findings(*ENSEMBLE, "--select", "long-method", "--ignore", "large-class")
    assert [finding["path"] for finding in findings] == ["long.py", "long_commented.py"]
    assert findings[0]["message"] == findings[1]["message"]


def test_reaching_the_stated_size_clears_a_finding(project):
    options = (*ENSEMBLE, "--select", "long-method", "--ignore", "large-class")
    write_files(project, {"a.py": build_python_source()})
    [finding] = get_findings(*options)
    floor = int(re.search(r"It has 121 code lines; under (\d+) always", finding["message"])[1])
    for line_count, expected_count in ((floor, 1), (floor - 1, 0)):
        write_files(project, {"a.py": "def f(a):\n" + "    a += 1\n" * (line_count - 1)})
        assert len(get_findings(*options)) == expected_count


def test_one_threshold_is_shipped_where_the_ensemble_is_no_better():
    spec, _ = export.train_ensemble(create_dataset(rows=60))
    assert (spec.network.inputs, spec.floor > 20) == (["code_lines"], True)


def test_the_default_encoder_is_that_of_the_shipped_heads():
    detector = Detector(SHIPPED_DIRECTORY / "embedding-java.json", None, MemoryCache())
    assert {spec.encoder for spec in detector.rules.values()} == {embeddings.DEFAULT_ENCODER}


def test_code_without_a_detector_uses_thresholds(project):
    write_files(
        project,
        {"a.go": "package p\nfunc f() {\n" + "g()\n" * 120 + "}\n", "A.java": build_java_source()},
    )
    write_files(project, {"old.py": "def f():\n" + '  print "x"\n' * 120})
    override = '[[overrides]]\npaths = ["*.java"]\nlimits.long-method = 9'
    write_files(project, {"smellgauge.toml": f'detector = "ensemble"\n{override}'})
    result = run_cli(
        "check", "--format", "json", "--select", "long-method", "--ignore", "large-class"
    )
    assert [finding["source"] for finding in result.json["findings"]] == [
        "configured",
        "learned",
        "learned",
    ]
    assert "no ensemble detector for go" in result.err


async def test_the_editor_detects_after_the_thresholds_and_takes_verdicts(project):
    write_files(
        project,
        {
            "a.py": build_python_source(),
            "smellgauge.toml": 'detector = "ensemble"\nignore = ["large-class", "brain-method"]',
        },
    )
    async with start_editor(project) as editor:
        uri = editor.open_document(project / "a.py")
        assert await editor.wait_for_codes(uri) == ["cognitive-complexity"]
        await editor.wait_until_codes(uri, ["cognitive-complexity", "long-method"])
        request = types.ExecuteCommandParams(
            DISAGREE, arguments=[uri, "long-method", "Holder.big", 2]
        )
        await editor.client.workspace_execute_command_async(request)
        await editor.wait_until_codes(uri, ["cognitive-complexity"])
    assert get_flagged() == [("Holder.big", "cognitive-complexity")]
    assert "too few verdicts" in run_cli("detectors", program=main).err


def test_verdicts_change_the_detector_findings(project):
    sizes = {**dict.fromkeys(range(8, 14), "no"), **dict.fromkeys(range(40, 44), "yes")}
    write_files(project, {f"A{steps}.java": build_java_source(steps=steps) for steps in sizes})
    rows = "".join(f"A{steps}.java,3,long-method,{label}\n" for steps, label in sizes.items())
    write_files(project, {"labels.csv": "path,line,rule,label\n" + rows})
    write_files(
        project,
        {"B.java": build_java_source("other", 10), "C.java": build_java_source("other", 45)},
    )
    options = (*ENSEMBLE, "--select", "long-method", "--ignore", "large-class", "B.java", "C.java")
    assert len(get_findings(*options)) == 2
    result = run_cli("detectors", "--labels", "labels.csv", program=main)
    assert result.code == 0
    assert "large-class: fewer than 5 usable verdicts; keeping the shipped" in result.err
    assert [finding["path"] for finding in get_findings(*options)] == ["C.java"]


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("path,line,rule,label\n" + "A.java,3,long-method,yes\n" * 9, "and 0 clean"),
        ("path,line,rule,label\nA.java,3,long-method,yes\nA.java,3,long-method,no\n", "at least 3"),
        ("file,line,rule,label\nA.java,3,long-method,yes\n", "unknown column `path`"),
        (
            "path,line,rule,label\n" + "A.java,9,long-method,1\nA.java,9,long-method,0\n" * 3,
            "line 9",
        ),
    ],
    ids=["one class", "too few", "no column", "no such code"],
)
def test_a_bad_label_file_is_refused(project, table, cause):
    write_files(project, {"A.java": build_java_source(), "labels.csv": table})
    result = run_cli("detectors", "--labels", "labels.csv", program=main)
    assert (result.code, cause in result.err) == (2, True)
    assert not (project / ".smellgauge").exists()


def create_dataset(limit=30, rows=150, seed=0):
    random = np.random.default_rng(seed)
    lines = np.ceil(random.lognormal(3, 0.9, rows))
    values = np.column_stack([lines, random.poisson(lines / 5), random.poisson(2, rows)])
    code = ["load ( a ) ; " * int(min(line_count, 30)) for line_count in lines]
    features = ["code_lines", "cyclomatic", "parameters"]
    return LabelledDataset("MLCQ", "long-method", "java", features, values, lines > limit, code)


def test_an_exported_ensemble_agrees_with_the_one_trained(tmp_path):
    data = create_dataset()
    path = export.write_detector(
        tmp_path / "ensemble-java.json",
        {data.rule: export.train_ensemble(data, ensembles.VotingEnsemble())},
    )
    detector = Detector(path, None, MemoryCache())
    logits = compute_uncorrected_log_odds(
        detector, detector.runners[data.rule], list(map(apply_log_scale, data.values))
    )
    expected = (
        ensembles.VotingEnsemble()
        .fit(data.get_log_features(), data.smelly)
        .model.predict_proba(data.get_log_features())
    )
    np.testing.assert_allclose(1 / (1 + np.exp(-np.array(logits))), expected[:, 1], atol=1e-3)


@pytest.mark.parametrize("learner", ensembles.LEARNERS)
def test_each_learner_learns(learner):
    train, test = create_dataset(), create_dataset(seed=1)
    model = ensembles.LEARNERS[learner]().fit(train.get_log_features(), train.smelly)
    assert np.mean(model.predict(test.get_log_features()) == test.smelly) > 0.9


@pytest.mark.parametrize("method", [transfer.fit_tradaboost, transfer.fit_transfer_trees])
def test_transfer_learns_where_the_target_differs(method):
    source, target, test = (
        create_dataset(15),
        create_dataset(40, seed=1),
        create_dataset(40, seed=2),
    )
    data = transfer.Domains(
        source.get_log_features(), source.smelly, target.get_log_features(), target.smelly
    )
    plain, adapted = (
        np.mean(fit(transfer.BASES["RF"], data)(test.get_log_features()) == test.smelly)
        for fit in (transfer.fit_source_only, method)
    )
    assert adapted > plain + 0.15


def save_tiny_encoder(directory, seed):
    words = Tokenizer(
        models.WordLevel({w: n for n, w in enumerate(["?", "load", "(", ")", ";"])}, "?")
    )
    words.pre_tokenizer = pre_tokenizers.Whitespace()
    PreTrainedTokenizerFast(tokenizer_object=words).save_pretrained(directory)
    torch.manual_seed(seed)
    T5EncoderModel(
        T5Config(vocab_size=5, d_model=16, d_kv=4, d_ff=16, num_layers=1, num_heads=2)
    ).save_pretrained(directory)
    return str(directory)


def test_heads_run_with_their_own_encoder_and_refuse_another(project, tmp_path):
    write_files(project, {"A.java": build_java_source()})
    options = ("--detector", "embedding", "--select", "long-method")
    assert "detectors prepare" in run_cli("check", *options).err
    matching, other = (save_tiny_encoder(tmp_path / str(seed), seed) for seed in (0, 1))
    trained = export.train_embedding_heads(
        create_dataset(), embeddings.prepare_encoder(matching), matching
    )
    export.write_detector(
        project / ".smellgauge/models/embedding-java.json", {"long-method": trained}
    )
    assert run_cli("detectors", "prepare", program=main).code == 0
    assert [(finding["entity"], finding["source"]) for finding in get_findings(*options)] == [
        ("Holder.big", "embedding")
    ]
    write_files(project, {"smellgauge.toml": f"encoder = {json.dumps(other)}"})
    for result in (run_cli("detectors", "prepare", program=main), run_cli("check", *options)):
        assert (result.code, "were trained with the encoder" in result.err) == (2, True)
