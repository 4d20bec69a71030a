import shutil

import pytest

from smellgauge.analysis.analyzer import Analyzer
from smellgauge.analysis.hotspots import Hotspot, rank_hotspots
from smellgauge.analysis.measurer import Measurer
from smellgauge.config.settings import Options
from support import write_files
from support.code import make_large_class, make_long_function
from support.history import History, commit_all, run_git


def rank_project(root) -> list[Hotspot]:
    analyzer = Analyzer(
        Options(thresholds="fixed", select=["long-method", "large-class", "large-file"]), Measurer()
    )
    return rank_hotspots(analyzer.analyze_selection(analyzer.select_paths([root])))


def get_change_counts(root) -> list[tuple[str, int | None]]:
    return [(spot.entity.name, spot.change_count) for spot in rank_project(root)]


@pytest.fixture
def repository(project):
    files = {"app/a.py": make_long_function("stable"), "app/b.py": make_long_function("edited")}
    history = History().commit("2020-01-01", "Start", files)
    for date in ("2021-01-01", "2025-03-01", "2025-04-01", "2025-05-01"):
        history.commit(date, "Edit", {"app/b.py": f"# {date}\n{files['app/b.py']}"})
    return history.write(project)


def test_commits_of_the_year_up_to_head_raise_the_rank(repository):
    assert get_change_counts(repository) == [("edited", 3), ("stable", 0)]
    assert rank_project(repository)[0].reason == "long-method; 3 commits to the file in a year"


def test_a_renamed_file_keeps_its_change_count(repository, monkeypatch):
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2025-06-01T00:00:00Z")
    for old, new in (("app/b.py", "app/c.py"), ("app", "src")):
        run_git(repository, "mv", old, new)
        assert get_change_counts(repository) == [("edited", 3), ("stable", 0)]
        commit_all(repository)
    write_files(repository, {"app/b.py": make_long_function("added")})
    commit_all(repository)
    assert get_change_counts(repository) == [("edited", 3), ("added", 1), ("stable", 0)]


def test_a_project_below_the_repository_root_has_its_history(repository):
    write_files(repository, {"app/smellgauge.toml": ""})
    assert get_change_counts(repository / "app") == [("edited", 3), ("stable", 0)]


def test_the_change_count_is_unknown_without_a_repository(repository):
    shutil.rmtree(repository / ".git")
    assert get_change_counts(repository) == [("stable", None), ("edited", None)]


def test_a_file_and_the_class_that_fills_it_are_one_hotspot(project):
    functions = "".join(make_long_function(f"f{n}", 5, step=f"g{n}") for n in range(10))
    settings = "limits = { large-file = 20, large-class = 20 }"
    write_files(
        project, {"a.py": make_large_class(methods=60) + functions, "smellgauge.toml": settings}
    )
    [hotspot] = rank_project(project)
    assert (hotspot.entity.name, hotspot.findings[-1].rule) == ("Big", "large-file")
