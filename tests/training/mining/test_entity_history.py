"""The history of each entity: what it counts, what it follows, and what it must not see."""

import pytest

from model_export.mining.miner import MiningOptions, mine_repositories
from smellgauge.inference.thresholds.history import HISTORY_INPUTS
from support.history import History, run_git

DATE = "2020-12-01T00:00:00Z"


def build_function(name, version=0, comment="", body=None):
    steps = "".join(f"    {body or name}_step_{n} = load(value, {n})\n" for n in range(35))
    return f"def {name}(value):\n{comment}{steps}    return {body or name}_result + {version}\n\n"


def build_module(hot=0, cold=0):
    return {"a.py": build_function("hot", hot) + build_function("cold", cold)}


@pytest.fixture
def history():
    return (
        History()
        .commit("2016-12-01", "Start", build_module())
        .commit("2017-06-01", "Fix cold", build_module(cold=1))  # beyond the horizon
        .commit("2019-03-01", "Fix hot", build_module(1, 1))
        .commit("2020-03-01", "Fix hot", build_module(2, 1))
        .commit("2020-11-01", "Extend hot", build_module(3, 1))
    )


def mine_dataset(root, project_root=None):
    options = MiningOptions(window_months=12, project_root=project_root or root)
    return mine_repositories([root], options, print)["python"]


def mine_entries(root, history):
    entries = mine_dataset(history.write(root)).current["function"].history.entries
    return {key: entry[:4] for key, entry in entries.items()}


def test_fixes_changes_and_age_are_counted(tmp_path, history):
    source = build_module(3, 1)["a.py"] + build_function("young")
    history.commit("2020-12-01", "Fix by adding a function", {"a.py": source})
    assert mine_entries(tmp_path, history) == {
        "a.py::hot": (2, 3, 1, 24),
        "a.py::cold": (0, 0, 0, 24),
        "a.py::young": (0, 0, 0, 0),
    }


def test_comments_and_bulk_commits_are_no_changes(tmp_path, history):
    source = build_function("hot", 3) + build_function("cold", 1, "    # Why.\n")
    history.commit("2020-11-02", "Fix cold", {"a.py": source})
    others = {f"m{n}.py": f"x = {n}\n" for n in range(20)}
    history.commit("2020-11-03", "Fix everything", build_module(3, 9) | others)
    assert mine_entries(tmp_path, history)["a.py::cold"] == (0, 0, 0, 24)


@pytest.mark.parametrize(
    ("files", "key"),
    [
        ({"a.py": None, "b c/ü.py": build_module(3, 1)["a.py"]}, "b c/ü.py::hot"),
        ({"a.py": build_function("cold", 1), "b.py": build_function("hot", 3)}, "b.py::hot"),
        ({"a.py": build_function("new", 3, body="hot") + build_function("cold", 1)}, "a.py::new"),
    ],
    ids=["renamed file", "moved function", "renamed function"],
)
def test_renames_and_moves_are_followed(tmp_path, history, files, key):
    fixes, *_, age = mine_entries(tmp_path, history.commit("2020-11-02", "Move", files))[key]
    assert (fixes, age) == (2, 24)


def test_nothing_after_a_snapshot_reaches_its_features(tmp_path, history):
    """Different futures give different labels, and the features of a clone that has no future."""
    history.commit("2020-12-31T23:59:59", "Comment", {"b.py": "# Empty.\n"})
    past = mine_dataset(history.write(tmp_path / "past")).current["function"].table
    tables = []
    for name, module in (("hot", build_module(4, 1)), ("cold", build_module(3, 2))):
        future = History(history).commit("2021-01-01", f"Fix {name}", module)
        future.commit("2022-01-05", "End", {}).write(tmp_path / name)
        table = mine_dataset(tmp_path / name).tables["function"]
        tables.append(table.select_rows(table["month"] == 2021 * 12))
    assert [table["fixes"].tolist() for table in tables] == [[1, 0], [0, 1]]
    assert past["past_fixes"][0] > 0 > past["past_fixes"][1]
    inputs = [*past.metrics, *HISTORY_INPUTS]
    for table in tables:
        assert table.to_matrix(inputs).tolist() == past.to_matrix(inputs).tolist()


def test_paths_are_relative_to_the_project_root(tmp_path, history):
    history.commit("2020-12-01", "Add", {"app/b.py": build_function("inner")}).write(tmp_path)
    entries = mine_dataset(tmp_path, tmp_path / "app").current["function"].history.entries
    assert list(entries) == ["b.py::inner"]


def test_a_missing_blob_loses_only_the_history_of_its_commits_files(tmp_path, history):
    history.write(tmp_path)
    for message, text in (("Add", "lost = 1\n"), ("Change", "kept = 2\n")):
        (tmp_path / "b.py").write_text(text)
        run_git(tmp_path, "add", "b.py")
        run_git(tmp_path, "commit", "-qm", message, environment={"GIT_COMMITTER_DATE": DATE})
    blob = run_git(tmp_path, "rev-parse", "HEAD~:b.py")
    (tmp_path / ".git/objects" / blob[:2] / blob[2:]).unlink()
    assert mine_dataset(tmp_path).current["function"].history.entries["a.py::hot"].fixes == 2
