import os
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from smellgauge.system.atomic import write_atomically
from support import SMELLGAUGE, get_findings, run_cli, write_files
from support.code import make_long_function


def test_a_write_keeps_links_and_the_mode(tmp_path):
    target, symbolic_link, hard_link = (tmp_path / name for name in "abc")
    target.write_bytes(b"old")
    target.chmod(0o640)
    symbolic_link.symlink_to(target)
    write_atomically(symbolic_link, b"new")
    assert (symbolic_link.is_symlink(), target.read_bytes()) == (True, b"new")
    assert stat.S_IMODE(target.stat().st_mode) == 0o640
    hard_link.hardlink_to(target)
    write_atomically(hard_link, b"newer")
    assert target.read_bytes() == b"newer"


def test_a_fifo_is_written_to(tmp_path):
    os.mkfifo(fifo := tmp_path / "fifo")
    with ThreadPoolExecutor(1) as executor:
        content = executor.submit(fifo.read_bytes)
        write_atomically(fifo, b"page")
    assert (content.result(), fifo.is_fifo()) == (b"page", True)


def test_the_report_follows_no_link_out_of_the_repository(project, tmp_path):
    (project / "smellgauge-report.html").symlink_to(tmp_path / "profile")
    assert (run_cli("report").code, (tmp_path / "profile").exists()) == (2, False)


def test_concurrent_baselines_keep_all_records(project):
    write_files(
        project, {f"d{n}/a.py": make_long_function(f"f{n}", step=f"s{n}") for n in range(4)}
    )
    processes = [subprocess.Popen([SMELLGAUGE, "baseline", f"d{n}"]) for n in range(4)]
    assert [process.wait() for process in processes] == [0] * 4
    assert get_findings() == []
    assert [path.name for path in (project / ".smellgauge").iterdir()] == ["baseline.jsonl"]


ADD_VERDICTS = """
import sys
from pathlib import Path
from smellgauge.analysis.verdicts import add_verdicts
from smellgauge.config.settings import Options
from smellgauge.inference.detectors.verdicts import TeamVerdict
from smellgauge.workspace.project import Project
project = Project.open(Path.cwd(), Options())
for n in range(15):
    add_verdicts(project, [TeamVerdict("a", "f", "rule", True, "c", f"{sys.argv[1]}{n}", {})])
"""


def test_concurrent_verdicts_are_all_kept(project):
    processes = [subprocess.Popen([sys.executable, "-c", ADD_VERDICTS, name]) for name in "abc"]
    assert [process.wait() for process in processes] == [0] * 3
    assert (project / ".smellgauge/verdicts.jsonl").read_text().count('"rule":') == 45
