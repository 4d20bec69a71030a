import csv
import io

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import wilcoxon

from model_export.calibration.wilcoxon import compute_lower_bound
from model_export.cli.main import main
from support import run_cli, write_files


def run_algorithm_1(values):
    threshold = 0
    while (values > threshold).any() and wilcoxon(
        values - threshold, alternative="greater"
    ).pvalue < 0.05:
        threshold += 1
    return threshold - 1


@settings(max_examples=15)
@given(st.lists(st.integers(0, 150), min_size=15, max_size=80))
def test_the_bound_is_that_of_the_papers_algorithm(values):
    assert compute_lower_bound(np.array(values, dtype=float)) == run_algorithm_1(
        np.array(values, dtype=float)
    )


def create_rows():
    random = np.random.default_rng(0)
    lines = np.ceil(random.lognormal(3, 1, 400))
    faulty = random.random(400) < lines / 200
    body = [
        [f"f{n}", f"{size:g}", f"{size * 2.5:.2f}", random.integers(9), "yes" if bug else "no"]
        for n, (size, bug) in enumerate(zip(lines, faulty, strict=True))
    ]
    return [["name", "lines", "effort", "noise", "bug"], *body]


def format_csv(table, separator=","):
    csv.writer(text := io.StringIO(), delimiter=separator).writerows(table)
    return text.getvalue()


def run_calibrate(project, content, *options):
    write_files(project, {"table.csv": content if isinstance(content, bytes) else content.encode()})
    return run_cli(
        "calibrate",
        "--table",
        "table.csv",
        "--label",
        "bug",
        "--format",
        "json",
        *options,
        program=main,
    )


def test_a_table_is_pruned_bounded_and_validated(project):
    metrics = {
        metric["metric"]: metric
        for metric in run_calibrate(project, format_csv(create_rows())).json["metrics"]
    }
    faulty = np.array([float(row[1]) for row in create_rows()[1:] if row[4] == "yes"])
    assert (
        metrics["lines"]["wilcoxon_bound"]
        == run_algorithm_1(faulty)
        < metrics["lines"]["threshold"]
    )
    assert [metric["kept"] for metric in metrics.values()].count(True) == 1
    assert metrics["noise"]["dropped_because"] == "is no higher in faulty code"
    hold_out = metrics["lines"]["hold_out"]
    assert hold_out["threshold"]["precision"] > hold_out["wilcoxon_bound"]["precision"]
    assert 0.03 < hold_out["threshold"]["flagged"] < 0.07
    assert set(metrics["lines"]["alternatives"]) == {
        "percentile_90",
        "upper_quartile",
        "varl",
        "roc_youden",
    }


def test_a_precision_target_sets_the_level(project):
    level = run_calibrate(project, format_csv(create_rows()), "--precision", "0.5").json["metrics"][
        0
    ]["threshold"]
    assert np.mean([row[4] == "yes" for row in create_rows()[1:] if float(row[1]) > level]) >= 0.5


def test_tables_as_spreadsheets_save_them(project):
    expected = run_calibrate(project, format_csv(create_rows())).json
    titled = [["Metrics of May"], [], *create_rows()[:9], ["", "", ""], *create_rows()[9:], []]
    variants = [
        format_csv(create_rows(), "\t").encode("utf-16"),
        format_csv(titled).encode("utf-8-sig"),
        "sep=;\n" + format_csv(create_rows(), ";").replace(".", ","),
        format_csv(create_rows())
        .replace("bug", "BUG")
        .replace("yes", "TRUE")
        .replace(",no\r", ",0\r")
        .replace("\r\n", "\r"),
    ]
    assert all(run_calibrate(project, variant).json == expected for variant in variants)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (format_csv(create_rows()).replace("bug", "bugs"), "did you mean `bugs`"),
        (format_csv(create_rows()).replace("yes", "no"), "0 rows faulty"),
        (format_csv(create_rows()).replace("yes", "maybe", 1), "`maybe`"),
        (format_csv(create_rows()).replace("f7,", "f7,x"), "among numbers"),
        ("a;bug\n" + "1,234;1\n5;0\n" * 9, "decimal comma"),
        ("a,bug\n1,2,3\n", "more cells"),
        ("", "no row of column names"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_table_is_refused_with_the_cause(project, content, cause):
    result = run_calibrate(project, content)
    assert (result.code, result.out) == (2, "")
    assert cause in result.err
