import os
import signal
import subprocess
import sys

import pytest

from smellgauge.system.cpus import count_available_cpus
from smellgauge.system.workers import WorkerPool, choose_start_method
from support import SMELLGAUGE, write_files
from support.code import make_long_function


@pytest.mark.parametrize(("count", "start_method"), [(1, None), (2, None), (2, "spawn")])
def test_a_crash_fails_only_its_job(count, start_method):
    signals = [signal.SIGWINCH, signal.SIGKILL, signal.SIGWINCH]  # the first is ignored
    with WorkerPool(count, start_method=start_method) as pool:
        sources = [f"__import__('signal').raise_signal({int(number)}) or 7" for number in signals]
        assert list(pool.map(eval, sources)) == [7, None, 7]


def test_a_run_leaves_no_temporary_directory(project, tmp_path):
    write_files(project, {"a.py": make_long_function()})
    (temporary := tmp_path / "temporary").mkdir()
    environment = os.environ | {"TMPDIR": str(temporary)}
    result = subprocess.run([SMELLGAUGE, "check", "--no-cache"], env=environment, check=False)
    assert (result.returncode, list(temporary.iterdir())) == (1, [])


@pytest.mark.parametrize(("platform", "worker_count"), [("win32", 61), ("darwin", 64)])
def test_other_platforms_spawn_and_windows_is_capped(monkeypatch, platform, worker_count):
    monkeypatch.setattr(sys, "platform", platform)
    assert (choose_start_method(), WorkerPool(64).count) == ("spawn", worker_count)


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({}, 64),
        ({"cpu.max": "max 100000"}, 64),
        ({"cpu.max": "150000 100000"}, 2),
        ({"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, 64),
        ({"cpu/cpu.cfs_quota_us": "50000", "cpu/cpu.cfs_period_us": "100000"}, 1),
    ],
)
def test_the_cpu_quota_caps_the_workers(tmp_path, monkeypatch, files, expected):
    monkeypatch.setattr(os, "process_cpu_count", lambda: 64)
    write_files(tmp_path, files)
    assert count_available_cpus(tmp_path) == expected
