import json
import os
import subprocess

import yaml
from markdown_it import MarkdownIt

from support import CHECKOUT, run_cli, write_files
from support.code import make_long_function, make_wide_function
from support.history import commit_all

HOSTILE_NAMES = ["`` [a](https://example.com) <img src=x> ", "a`b", "**x** | @team #1\n# title"]


def test_a_change_is_summarised(project):
    write_files(project, {"a.py": make_long_function(), "b.py": make_wide_function()})
    commit_all(project)
    write_files(
        project, {"a.py": make_long_function(lines=160), "b.py": make_wide_function(parameters=1)}
    )
    result = run_cli("check", "--diff", "main", "--format", "markdown")
    title, summary, worse_title, worse, better_title, better = result.out.strip().split("\n\n")
    assert (result.code, title, summary) == (1, "### smellgauge: failed", "1 finding in 2 files.")
    assert (worse_title, better_title) == ("#### New or worse", "#### Better")
    assert worse.startswith("- `a.py:1` **long-method**: `long` has ")
    assert better.startswith("- `b.py` fixed **long-parameter-list** in `wide`: ")


def test_names_and_paths_stay_text(project):
    for number, name in enumerate(HOSTILE_NAMES):
        body = "".join(f"step{number}_{n}();\n" for n in range(120))
        path = f"{name.replace('/', '')}.js"
        write_files(project, {path: f"x = {{ {json.dumps(name)}() {{\n{body}}} }};"})
    blocks = MarkdownIt().parse(run_cli("check", "--format", "markdown").out)
    kinds = {token.type for block in blocks for token in block.children or ()}
    assert kinds == {"text", "code_inline", "strong_open", "strong_close"}
    assert [block.type for block in blocks].count("list_item_open") == len(HOSTILE_NAMES)
    assert [block.type for block in blocks].count("heading_open") == 2


def test_the_summary_fits_in_a_comment(project):
    names = (f"f{n}_{'x' * 2000}" for n in range(200))
    write_files(project, {"a.py": "".join(map(make_wide_function, names))})
    output = run_cli("check", "--format", "markdown", "--select", "long-parameter-list").out
    assert (len(output) < 65_536, output.endswith(" more\n")) == (True, True)


def test_the_github_action_annotates_and_summarises(project, tmp_path):
    commit_all(project)
    write_files(project, {"a.py": make_long_function()})
    [step] = yaml.safe_load((CHECKOUT / "action.yml").read_text())["runs"]["steps"]
    environment = os.environ | {
        "CHECK_PATHS": ".",
        "CHECK_DIFF": "main",
        "CHECK_ARGUMENTS": "--jobs 1",
        "GITHUB_ACTION_PATH": str(CHECKOUT),
        "RUNNER_TEMP": str(tmp_path),
        "GITHUB_STEP_SUMMARY": str(tmp_path / "summary"),
        "GITHUB_OUTPUT": str(tmp_path / "output"),
    }
    command = ["bash", "-eo", "pipefail", "-c", step["run"]]
    result = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert (result.returncode, result.stdout[:20]) == (1, "::warning file=a.py,")
    assert (tmp_path / "summary").read_text().startswith("### smellgauge: failed")
