"""A process pool that survives crashes: a job that kills its worker fails alone."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from typing import Self

_MAX_CHUNK_SIZE = 8
_MAX_WINDOWS_WORKERS = 61  # WaitForMultipleObjects takes no more handles


class WorkerPool:
    def __init__(self, count: int, *, start_method: str | None = None, niceness: int = 0) -> None:
        # A spawned worker must not import from the workspace.
        os.environ["PYTHONSAFEPATH"] = "1"
        self.count = min(count, _MAX_WINDOWS_WORKERS) if sys.platform == "win32" else count
        self._start_method = start_method
        self._niceness = niceness
        self._executor: ProcessPoolExecutor | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def start(self, warm_up: Callable[[], None]) -> None:
        self._get_executor().submit(warm_up)

    def map[Job, Result](
        self, function: Callable[[Job], Result], jobs: Sequence[Job]
    ) -> Iterator[Result | None]:
        """Start the jobs at once. Yield the results in order, and None for a job that crashed."""
        return self._collect_results(function, jobs, self._submit_jobs(function, jobs))

    def close(self) -> None:
        if self._executor:
            self._executor.shutdown(cancel_futures=True)
            self._executor = None

    def _submit_jobs[Job, Result](
        self, function: Callable[[Job], Result], jobs: Sequence[Job]
    ) -> Iterator[Result]:
        chunk_size = min(_MAX_CHUNK_SIZE, 1 + len(jobs) // (self.count * 32))
        try:
            return self._get_executor().map(function, jobs, chunksize=chunk_size)
        except BrokenProcessPool:
            self.close()
            return iter(())

    def _collect_results[Job, Result](
        self, function: Callable[[Job], Result], jobs: Sequence[Job], results: Iterator[Result]
    ) -> Iterator[Result | None]:
        done_count, suspect_count = 0, 0
        while done_count < len(jobs):
            try:
                for result in results:
                    done_count += 1
                    yield result
                suspect_count = max(0, suspect_count - 1)
            except BrokenProcessPool:
                self.close()
                if suspect_count:
                    done_count += 1
                    yield None
                # Any job in flight may have crashed the pool, so run them one at a time.
                suspect_count = 0 if suspect_count else self.count * _MAX_CHUNK_SIZE * 4
            end = done_count + 1 if suspect_count else None
            results = self._submit_jobs(function, jobs[done_count:end])

    def _get_executor(self) -> ProcessPoolExecutor:
        if self._executor is None:
            context = multiprocessing.get_context(self._start_method or choose_start_method())
            self._executor = ProcessPoolExecutor(
                self.count, context, _initialize_worker, (self._niceness,)
            )
        return self._executor


def choose_start_method() -> str:
    """Never return "forkserver": it binds a socket, which sandboxes deny, in a new directory."""
    is_fork_safe = sys.platform == "linux" and threading.active_count() == 1
    return "fork" if is_fork_safe else "spawn"


def raise_gc_threshold() -> None:
    """Syntax trees and facts contain no cycles, and a collection would delay a save."""
    gc.set_threshold(50_000)


def _initialize_worker(niceness: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends a worker at once, and silently
    raise_gc_threshold()
    if niceness and hasattr(os, "nice"):
        os.nice(niceness)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
