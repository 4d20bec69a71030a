"""Caches the report of a check of whole projects, under a digest of all its inputs."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from msgspec import msgpack

import smellgauge
from smellgauge.analysis.measurer import FileReader
from smellgauge.analysis.report import Report
from smellgauge.core.errors import UnmeasurableError
from smellgauge.languages.resolvers.tsconfig import TsconfigRegistry
from smellgauge.system.files import read_bytes
from smellgauge.system.json_lines import MAX_BYTES
from smellgauge.system.memory_cache import MemoryCache
from smellgauge.workspace.paths import format_repository_directory
from smellgauge.workspace.root import DATA_DIRECTORY
from smellgauge.workspace.selection import Selection


def get_or_compute_report(
    cache: MemoryCache,
    selection: Selection,
    arguments: object,
    read_file: FileReader,
    compute_report: Callable[[FileReader], Report],
) -> Report:
    """For part of a project, hashing all of its files would cost more than it saves."""
    is_whole = all(selection.contains_path(project.root) for project in selection.files)
    configuration = is_whole and _hash_parts(_iter_configuration(selection))
    sources = configuration and _hash_parts(_iter_sources(selection, arguments, read_file))
    if not (configuration and sources):
        return compute_report(read_file)
    if packed := cache.get(configuration + sources):
        return msgpack.decode(packed, type=Report)
    report = compute_report(read_file)
    if not report.failed and _hash_parts(_iter_configuration(selection)) == configuration:
        with suppress(UnicodeEncodeError):  # a path that is not UTF-8
            cache.put(configuration + sources, msgpack.encode(report))
    return report


def _hash_parts(parts: Iterable[str | bytes]) -> bytes | None:
    """Return None if some part cannot be read."""
    digest = sha256()
    try:
        for part in parts:
            content = part.encode(errors="surrogatepass") if isinstance(part, str) else part
            digest.update(b"%d:" % len(content))
            digest.update(content)
    except UnmeasurableError, OSError:
        return None
    return digest.digest()


def _iter_sources(
    selection: Selection, arguments: object, read_file: FileReader
) -> Iterator[str | bytes]:
    yield repr((arguments, selection.unreadable, selection.unsupported, selection.excluded))
    # The cache's own key covers the package's source.
    yield from _iter_directory(Path(smellgauge.__file__).parent / "inference", ".json")
    for project, files in selection.files.items():
        yield repr(
            (project.root, format_repository_directory(project.root), project.ignores.warnings)
        )
        paths = (file.relative_path for file in files.values() if not file.exclusion_reason)
        yield repr(TsconfigRegistry(project.root).collect_aliases(paths))
        for file in files.values():
            yield f"{file.key}\0{file.exclusion_reason}"
            yield b"" if file.exclusion_reason else read_file(file)


def _iter_configuration(selection: Selection) -> Iterator[str | bytes]:
    for project in selection.files:
        yield repr((project.root, project.file_settings))
        yield from (read_bytes(rule.path) for rule in project.rules.values())
        yield from _iter_directory(project.root / DATA_DIRECTORY)
        models = project.models.project_directory
        if models and models.parent.parent != project.root:
            yield from _iter_directory(models)


def _iter_directory(top: Path, suffix: str = "") -> Iterator[str | bytes]:
    for directory, subdirectories, names in os.walk(top, followlinks=False):
        subdirectories[:] = sorted(set(subdirectories) - {"__pycache__", "data"})
        if any(Path(directory, name).is_symlink() for name in subdirectories):
            raise UnmeasurableError("a linked directory")
        for name in sorted(name for name in names if name.endswith(suffix)):
            yield f"{directory}/{name}"
            yield read_bytes(f"{directory}/{name}", MAX_BYTES)
