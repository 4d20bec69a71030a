"""Times writing a report with a trend from an empty cache, and opening it in Chromium.

Usage: PYTHONPATH=tests python tests/benchmarks/report_speed.py PROJECT SINCE
"""

import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from support import SMELLGAUGE
from support.browser import open_browser_page

_LOAD_COUNT = 5
_WAIT_FOR_PAINT = "new Promise(resolve => requestAnimationFrame(() => setTimeout(resolve)))"


def time_writing(project: Path, since: str, output: Path) -> None:
    command = [SMELLGAUGE, "report", "--since", since, "--output", output]
    environment = os.environ | {"SMELLGAUGE_CACHE_DIR": str(output.parent / "cache")}
    start = os.times()
    subprocess.run(command, cwd=project, env=environment, check=True, capture_output=True)
    end = os.times()
    print(
        f"written in {end.elapsed - start.elapsed:.1f} s, with "
        f"{end.children_user + end.children_system:.1f} s of CPU, at load "
        f"{os.getloadavg()[0]:.1f}; {output.stat().st_size / 1e6:.1f} MB"
    )


def time_opening(output: Path) -> None:
    requests: list[str] = []
    durations, cpu_times = [], []
    with open_browser_page(requests) as first_page:
        for _ in range(_LOAD_COUNT):
            page = first_page.context.new_page()
            session = page.context.new_cdp_session(page)
            session.send("Performance.enable", {"timeDomain": "threadTicks"})
            start = time.perf_counter()
            page.goto(output.as_uri())
            page.evaluate(_WAIT_FOR_PAINT)
            durations.append(time.perf_counter() - start)
            metrics = session.send("Performance.getMetrics")["metrics"]
            cpu_times += [metric["value"] for metric in metrics if metric["name"] == "TaskDuration"]
            page.close()
    print(
        f"opened in {median(durations):.2f} s (median; at most {max(durations):.2f} s), with "
        f"{median(cpu_times):.2f} s of main thread CPU and {len(requests)} network requests"
    )


if __name__ == "__main__":
    with TemporaryDirectory() as directory:
        report_path = Path(directory) / "report.html"
        time_writing(Path(sys.argv[1]), sys.argv[2], report_path)
        time_opening(report_path)
