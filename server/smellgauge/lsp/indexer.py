"""Updates a project's index in the background."""

import asyncio
from collections.abc import Awaitable, Callable
from concurrent.futures import Executor
from functools import partial
from pathlib import Path

from smellgauge.analysis.live_store import LiveFactsStore, ScanResult
from smellgauge.analysis.measurer import Measurer
from smellgauge.config.settings import Options
from smellgauge.core.errors import SmellgaugeError
from smellgauge.lsp.client import Client, ProgressCallback
from smellgauge.system.cpus import count_available_cpus
from smellgauge.system.disk_cache import DiskCache
from smellgauge.system.workers import WorkerPool
from smellgauge.workspace.project import Project
from smellgauge.workspace.tree import SourceFile

_BATCH_SIZE = 20  # files passed to the analysis thread at a time, so that a save never waits long
_MIN_FILES_FOR_PROGRESS = 20
_IDLE_TIMEOUT_SECONDS = 30


class Indexer:
    def __init__(self, client: Client, analysis_thread: Executor) -> None:
        self._client = client
        self._analysis_thread = analysis_thread
        worker_count = min(max(count_available_cpus() - 1, 1), 3)
        self._pool = WorkerPool(worker_count, start_method="spawn", niceness=19)
        self._lock = asyncio.Lock()
        self._queued: dict[Path, Awaitable[bool]] = {}
        self._idle_timer: asyncio.TimerHandle | None = None

    def refresh_store(self, root: Path, store: LiveFactsStore) -> Awaitable[bool]:
        """Resolve to whether anything changed. Requests made before a scan starts share it."""
        if root not in self._queued:
            self._queued[root] = asyncio.ensure_future(self._scan_project(root, store))
        return asyncio.shield(self._queued[root])

    async def run_with_measurer[Result](self, function: Callable[[Measurer], Result]) -> Result:
        async with self._lock:
            return await self._run_in_thread(function)

    def stop_workers(self) -> None:
        self._pool.close()

    async def _scan_project(self, root: Path, store: LiveFactsStore) -> bool:
        async with self._lock:
            del self._queued[root]
            try:
                scan = await asyncio.to_thread(_scan_files, root, store)
            except SmellgaugeError:  # the analysis of each document reports it
                return False
            if len(scan.changed) >= _MIN_FILES_FOR_PROGRESS:
                async with self._client.show_progress("smellgauge: indexing") as report_progress:
                    await self._index_files(store, scan.changed, report_progress)
            elif scan.changed:
                await self._index_files(store, scan.changed, lambda _completed, _total: None)
            has_changed = bool(scan.changed or scan.deleted or not store.is_ready)
            has_changed |= scan.new_aliases is not None
            await asyncio.wrap_future(self._analysis_thread.submit(store.commit_scan, scan))
            return has_changed

    async def _index_files(
        self, store: LiveFactsStore, files: list[SourceFile], report_progress: ProgressCallback
    ) -> None:
        self._client.send_status(indexing=True)
        try:
            for start in range(0, len(files), _BATCH_SIZE):
                batch = files[start : start + _BATCH_SIZE]
                results = await self._run_in_thread(partial(Measurer.measure_files, files=batch))
                await asyncio.wrap_future(self._analysis_thread.submit(store.update_facts, results))
                report_progress(start + len(batch), len(files))
        finally:
            self._client.send_status(indexing=False)

    async def _run_in_thread[Result](self, function: Callable[[Measurer], Result]) -> Result:
        def run_with_cache() -> Result:
            with DiskCache() as cache:
                return function(Measurer(cache=cache, workers=self._pool))

        if self._idle_timer:
            self._idle_timer.cancel()
        try:
            return await asyncio.to_thread(run_with_cache)
        finally:
            loop = asyncio.get_running_loop()
            self._idle_timer = loop.call_later(_IDLE_TIMEOUT_SECONDS, self.stop_workers)


def _scan_files(root: Path, store: LiveFactsStore) -> ScanResult:
    """ConfigErrorPublisher reports invalid settings."""
    return store.scan_files(Project.open(root, Options(), on_config_error=lambda _: None).tree)
