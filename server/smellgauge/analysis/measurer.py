"""Measures files: from the cache if possible, or else in worker processes that may crash."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from itertools import starmap
from typing import TYPE_CHECKING, NamedTuple

from msgspec import msgpack
from msgspec.structs import replace

from smellgauge.core.errors import UnmeasurableError
from smellgauge.core.facts import FileFacts
from smellgauge.metrics.generated import is_minified
from smellgauge.system.disk_cache import compute_content_key
from smellgauge.system.files import decode_text, detect_encoding, read_bytes
from smellgauge.system.memory_cache import MemoryCache
from smellgauge.workspace.tree import SourceFile

if TYPE_CHECKING:
    from smellgauge.system.workers import WorkerPool


class MeasurementError(NamedTuple):
    """Why a file has no facts. It is a value, since it crosses process boundaries."""

    reason: str


type Measurement = FileFacts | MeasurementError
type Job = tuple[bytes | str, str]  # a file's content or an editor's text, and its language
type FileReader = Callable[[SourceFile], bytes]
type MeasurementCallback = Callable[[SourceFile, Measurement], None]

_CRASH = MeasurementError("the parser crashed on it, or ran out of memory")
_MIN_BYTES_PER_WORKER = 200_000
_decoder = msgpack.Decoder(FileFacts | str)


def read_from_disk(file: SourceFile) -> bytes:
    return read_bytes(file.path)


class Measurer(NamedTuple):
    jobs: int = 1  # 0 measures in this process, which must then be one that may crash
    cache: MemoryCache | None = None
    workers: WorkerPool | None = None  # used instead of a new pool
    skip_minified: bool = True  # minified files get no findings, so only `metrics` reads them
    prune_small_entities: bool = False  # see metrics/pruning.py

    def measure_files(
        self,
        files: Sequence[SourceFile],
        read_file: FileReader = read_from_disk,
        by_content: dict[bytes, Measurement] | None = None,
        on_file_measured: MeasurementCallback | None = None,
    ) -> dict[str, Measurement]:
        """Return the measurement of each file, by its key.

        `by_content` holds earlier measurements, and receives the new ones. If `jobs` is over 1,
        `on_file_measured` is called as the workers finish each file.
        """
        by_content = {} if by_content is None else by_content
        failures: dict[str, Measurement] = {}
        keys: dict[SourceFile, bytes] = {}
        missing: dict[bytes, tuple[SourceFile, Job]] = {}
        for file in files:
            try:
                content = self._read_content(file, read_file)
            except UnmeasurableError as error:
                failures[file.key] = MeasurementError(str(error))
                continue
            key = keys[file] = compute_content_key(content, file.language)
            if key not in by_content:
                missing[key] = file, (content, file.language)
        cached = self._load_cached(missing)
        uncached = {key: entry for key, entry in missing.items() if key not in cached}
        with self._start_jobs([job for _, job in uncached.values()]) as results:
            by_content.update(zip(cached, map(_unpack_measurement, cached.values()), strict=True))
            for (key, (file, _)), packed in zip(uncached.items(), results, strict=True):
                by_content[key] = self._store_measurement(key, packed)
                if on_file_measured and self.jobs > 1:
                    on_file_measured(file, by_content[key])
        return failures | {file.key: by_content[key] for file, key in keys.items()}

    def run_jobs(self, jobs: Sequence[Job]) -> Iterator[Measurement]:
        if not self.jobs:
            yield from starmap(_measure_content, jobs)
            return
        with self._start_jobs(jobs) as results:
            yield from map(_unpack_measurement, results)

    def open_pool(self, job_sizes: Sequence[int]) -> AbstractContextManager[WorkerPool]:
        """Return a pool with as many workers as jobs of these sizes, in bytes, can keep busy."""
        from smellgauge.system.workers import WorkerPool

        count = max(min(self.jobs, len(job_sizes), sum(job_sizes) // _MIN_BYTES_PER_WORKER), 1)
        return nullcontext(self.workers) if self.workers else WorkerPool(count)

    def _read_content(self, file: SourceFile, read_file: FileReader) -> bytes:
        content = read_file(file)
        may_skip = self.skip_minified and not file.is_included
        return b"// @generated" if may_skip and is_minified(content, file.language) else content

    def _load_cached(self, keys: Iterable[bytes]) -> dict[bytes, bytes]:
        """The first byte of an entry says whether it is pruned. Full facts always serve."""
        entries = self.cache.get_all(keys) if self.cache else {}
        return {key: e[1:] for key, e in entries.items() if e[0] <= self.prune_small_entities}

    def _store_measurement(self, key: bytes, packed: bytes | None) -> Measurement:
        measurement = _unpack_measurement(packed)
        if self.cache and packed and isinstance(measurement, FileFacts):
            self.cache.put(key, bytes([self.prune_small_entities]) + packed)
        return measurement

    @contextmanager
    def _start_jobs(self, jobs: Sequence[Job]) -> Iterator[Iterable[bytes | None]]:
        if not jobs:
            yield ()
            return
        with self.open_pool([len(content) for content, _ in jobs]) as pool:
            yield pool.map(partial(_measure_and_pack, prune=self.prune_small_entities), jobs)


def _unpack_measurement(packed: bytes | None) -> Measurement:
    if packed is None:
        return _CRASH
    unpacked: FileFacts | str = _decoder.decode(packed)
    return MeasurementError(unpacked) if isinstance(unpacked, str) else unpacked


def _measure_content(content: bytes | str, language: str, prune: bool = False) -> Measurement:
    from smellgauge.metrics.measure import measure_source

    try:
        if isinstance(content, str):
            return measure_source(content, language, is_edited=True)
        encoding = detect_encoding(content)
        facts = measure_source(decode_text(content, encoding), language, prune_small_entities=prune)
        return replace(facts, encoding=encoding)
    except UnmeasurableError as error:
        return MeasurementError(str(error))
    except MemoryError:
        return _CRASH
    except Exception as error:  # whatever a file contains, it fails alone
        return MeasurementError(f"a bug in smellgauge ({type(error).__name__}); please report it")


def _measure_and_pack(job: Job, prune: bool) -> bytes:
    measurement = _measure_content(*job, prune)
    return msgpack.encode(measurement if isinstance(measurement, FileFacts) else measurement.reason)
