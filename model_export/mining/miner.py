"""Mines repositories window by window, in parallel. Completed windows are cached."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from importlib.metadata import version
from itertools import islice
from pathlib import Path
from zlib import compress, decompress

from msgspec import msgpack
from msgspec.structs import replace

from model_export.data.dataset import Dataset
from model_export.mining.dataset_builder import DatasetBuilder
from model_export.mining.entity_history import PastCommit
from model_export.mining.fixes import FixFinder
from model_export.mining.git import Repository, create_pathspecs
from model_export.mining.history import History, Window, format_month, open_repository
from model_export.mining.labels import WindowTask, label_window
from model_export.mining.peers import PEERS, Location, match_warnings
from model_export.mining.snapshots import MiningScope, Sample
from smellgauge.analysis.measurer import Measurer
from smellgauge.core.errors import SmellgaugeError
from smellgauge.system.disk_cache import DiskCache, compute_content_key
from smellgauge.system.git import GitError
from smellgauge.system.workers import WorkerPool

type Progress = Callable[[str], None]


@dataclass(frozen=True)
class MiningOptions:
    languages: tuple[str, ...] = ()  # all, if empty
    window_months: int | None = None  # None: the longest that leaves enough windows
    snapshots: int = 8
    finder: FixFinder = field(default_factory=FixFinder)
    sample_before_report: bool = False
    peers: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    jobs: int = 1
    project_root: Path | None = None  # if in a mined repository, its current code is measured too


def mine_repositories(
    paths: Sequence[Path], options: MiningOptions, report_progress: Progress
) -> dict[str, Dataset]:
    """One dataset for each language found."""
    builder = DatasetBuilder()
    projects: dict[Repository, int] = {}
    tasks: list[WindowTask] = []
    current_tasks: list[WindowTask] = []
    for repository in dict.fromkeys(map(open_repository, paths)):
        history = History(repository)
        tip = history.mainline[-1].commit.id
        projects[repository] = builder.add_project(_get_project_name(repository), tip)
        tasks += _iter_tasks(repository, history, options)
        if options.project_root and not current_tasks and _has_project(repository, options, paths):
            current_tasks += _iter_current_task(repository, history, options)
    if not tasks:
        raise SmellgaugeError(
            "the history covers no whole window to count fixes in; use the shipped model "
            "until it is some months longer"
        )
    with WorkerPool(options.jobs) as workers, DiskCache() as cache:
        results = _label_windows([*tasks, *current_tasks], workers, cache)
        for done, (task, samples) in enumerate(islice(results, len(tasks)), start=1):
            project, window = projects[task.scope.repository], task.window
            peers = {
                peer: _compute_peer_scores(peer, task, samples, cache) for peer in options.peers
            }
            builder.add_window(project, window, samples, peers)
            fixed = sum(sample.fixes > 0 for sample in samples)
            report_progress(
                f"[{done}/{len(tasks)}] mined {builder.projects[project].name} "
                f"{format_month(window.month)}: {len(samples):,} entities, {fixed:,} later fixed"
            )
        for task, samples in results:
            builder.add_current_code(task.window, _rebase_samples(samples, task, options))
    datasets = {
        language: dataset
        for language, dataset in builder.build_datasets().items()
        if not options.languages or language in options.languages
    }
    if not datasets:
        languages = ", ".join(options.languages) or "a supported language"
        raise SmellgaugeError(f"the snapshots contain no production code in {languages}")
    return datasets


def _iter_tasks(
    repository: Repository, history: History, options: MiningOptions
) -> Iterator[WindowTask]:
    scope, finder = MiningScope(repository, options.languages, options.exclude), options.finder
    for window in history.list_windows(options.window_months, options.snapshots):
        commits = (
            commit for step in window.mainline_commits for commit in (step.commit, *step.merged)
        )
        fixes = [commit for commit in commits if commit.parents and finder.is_fix(commit.message)]
        reports = {fix: finder.get_report_time(fix.message) for fix in fixes}
        before = {
            fix.id: (history.find_commit_before(time) if time else None) or fix.parents[0]
            for fix, time in reports.items()
        }
        before_report = before if options.sample_before_report else None
        yield WindowTask(
            scope, window, frozenset(before), before_report, _list_past(window, finder)
        )


def _iter_current_task(
    repository: Repository, history: History, options: MiningOptions
) -> Iterator[WindowTask]:
    """Later commits change no source file, so committing a model does not age its history."""
    scope = MiningScope(repository, options.languages, options.exclude)
    listing = ("-1", "--first-parent", "HEAD", *create_pathspecs(scope.suffixes))
    if commit_id := repository.read_line("rev-list", *listing):
        window = history.create_open_window(commit_id)
        yield WindowTask(scope, window, frozenset(), None, _list_past(window, options.finder))


def _list_past(window: Window, finder: FixFinder) -> list[PastCommit]:
    return [PastCommit(step.commit, age, finder.is_mainline_fix(step)) for step, age in window.past]


def _has_project(repository: Repository, options: MiningOptions, paths: Sequence[Path]) -> bool:
    """A repository that is mined alone is the project's, even if it is a bare clone."""
    return len(paths) == 1 or _get_project_prefix(repository, options) is not None


def _get_project_prefix(repository: Repository, options: MiningOptions) -> str | None:
    root = options.project_root and options.project_root.resolve()
    if not (root and root.is_relative_to(repository.path)):
        return None
    return "".join(f"{part}/" for part in root.relative_to(repository.path).parts)


def _rebase_samples(
    samples: list[Sample], task: WindowTask, options: MiningOptions
) -> list[Sample]:
    """Keep the `samples` below the project root, with their paths relative to it."""
    prefix = _get_project_prefix(task.scope.repository, options) or ""
    return [
        replace(sample, path=sample.path.removeprefix(prefix))
        for sample in samples
        if sample.path.startswith(prefix)
    ]


def _label_windows(
    tasks: list[WindowTask], workers: WorkerPool, cache: DiskCache
) -> Iterator[tuple[WindowTask, list[Sample]]]:
    decoder, code = msgpack.Decoder(list[Sample]), _read_mining_code()
    keys = [compute_content_key(_encode_task_key(task) + code, "window") for task in tasks]
    cached = {key: packed for key in keys if (packed := cache.get(key))}
    missing = [task for task, key in zip(tasks, keys, strict=True) if key not in cached]
    results = workers.map(_label_and_pack, missing)
    for task, key in zip(tasks, keys, strict=True):
        if (packed := cached.get(key)) is None:
            packed = next(results) or _label_in_isolation(task)
            cache.put(key, packed)
            cache.flush()
        yield task, decoder.decode(decompress(packed))


def _label_and_pack(task: WindowTask, workers: WorkerPool | None = None) -> bytes:
    return compress(
        msgpack.encode(label_window(task, Measurer(1 if workers else 0, workers=workers))), 1
    )


def _label_in_isolation(task: WindowTask) -> bytes:
    """Measure the files in a worker, so that a parser crash skips only its file."""
    with WorkerPool(1) as workers:
        return _label_and_pack(task, workers)


def _compute_peer_scores(
    peer: str, task: WindowTask, samples: list[Sample], cache: DiskCache
) -> list[float]:
    repository, snapshot = task.scope.repository, task.window.snapshot
    paths = sorted({sample.path for sample in samples if sample.entity.kind == "function"})

    def find_locations() -> list[Location]:
        blobs = repository.read_blobs(f"{snapshot}:{path}" for path in paths)
        return list(PEERS[peer]({name.partition(":")[2]: blob for name, blob in blobs.items()}))

    return match_warnings(
        samples, cache.get_or_compute((peer, version(peer), snapshot, paths), find_locations)
    )


def _encode_task_key(task: WindowTask) -> bytes:
    """Encode all that determines a window's samples. Commit ids identify their content."""
    ends = task.window.snapshot, [step.commit.id for step in task.window.mainline_commits[-1:]]
    past = [step[1:] for step in task.past]
    return msgpack.encode((ends, sorted(task.fix_ids), task.before_report, past, task.scope[1:]))


def _read_mining_code() -> bytes:
    """Return this package's source for the cache key. DiskCache adds that of `smellgauge`."""
    return b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py")))


def _get_project_name(repository: Repository) -> str:
    """Return `owner/name` from the origin URL, without credentials; else the directory name."""
    try:
        address = repository.read_line("config", "--get", "remote.origin.url")
    except GitError:
        address = ""
    hosted = re.search(r"(?://|@)[^/]+[/:](?:.*/)?([\w.-]+/[\w.-]+?)(?:\.git)?/?$", address)
    return hosted[1] if hosted else repository.path.name.removesuffix(".git")
