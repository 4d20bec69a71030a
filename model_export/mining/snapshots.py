"""The measured production code of one commit, with a look-up of entities in it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec import Struct

from model_export.mining.git import Repository
from smellgauge.analysis.measurer import Measurer
from smellgauge.core.facts import Entity, FileFacts, Trait
from smellgauge.index.project_index import ProjectIndex
from smellgauge.inference.thresholds.history import HistoryEntry
from smellgauge.languages import EXTENSIONS, detect_language, get_possible_families
from smellgauge.system.files import decode_text
from smellgauge.workspace.file_classifier import classify_path
from smellgauge.workspace.patterns import Patterns


class Sample(Struct, array_like=True):
    path: str
    language: str
    entity: Entity
    ordinal: int  # among the entities of the same name in the file
    fixes: int = 0  # in the window after the snapshot
    history: HistoryEntry | None = None  # before the snapshot


class MiningScope(NamedTuple):
    """Which files of which repository are mined."""

    repository: Repository
    languages: tuple[str, ...]  # all, if empty
    exclude: tuple[str, ...]

    @property
    def suffixes(self) -> list[str]:
        return [suffix for suffix, dialect in EXTENSIONS.items() if self.includes_dialect(dialect)]

    def includes_dialect(self, dialect: str) -> bool:
        families = get_possible_families(dialect)
        return not self.languages or any(candidate in self.languages for candidate in families)


class BlobReader:
    """Measures the production code in a repository's blobs, each once."""

    def __init__(self, scope: MiningScope, measurer: Measurer) -> None:
        self.scope = scope
        self._measurer = measurer
        self._exclude = Patterns(scope.exclude)
        self._facts: dict[str, FileFacts | None] = {}

    def includes_path(self, path: str) -> bool:
        is_included = (
            dialect := detect_language(path)
        ) is not None and self.scope.includes_dialect(dialect)
        return is_included and not classify_path(path) and not self._exclude.match_path(path)

    def read(
        self, files: Iterable[tuple[str, str]], *, incremental: bool = False
    ) -> list[FileFacts | None]:
        """The facts of each (path, blob); None if it is absent, unmeasurable or generated.

        `incremental` is faster where consecutive blobs are versions of one file.
        """
        files = list(files)
        unread = {blob: path for path, blob in files if blob not in self._facts}
        contents = self.scope.repository.read_blobs(unread) if unread else {}
        jobs = [
            (decode_text(content) if incremental else content, detect_language(path) or "")
            for blob, path in unread.items()
            if (content := contents.get(blob)) is not None
        ]
        for blob, result in zip(contents, self._measurer.run_jobs(jobs), strict=True):
            is_usable = isinstance(result, FileFacts) and not result.is_generated
            self._facts[blob] = result if isinstance(result, FileFacts) and is_usable else None
        return [self._facts.get(blob) for _, blob in files]


class Snapshot:
    def __init__(self, commit: str, reader: BlobReader) -> None:
        files = reader.scope.repository.list_blobs(commit)
        included = {path: blob for path, blob in files.items() if reader.includes_path(path)}
        read = zip(included, reader.read(included.items()), strict=True)
        measured = {path: facts for path, facts in read if facts}
        self._index = ProjectIndex()
        for path, facts in measured.items():
            self._index.update_file(path, facts)
        self.samples: list[Sample] = []
        self._by_name: dict[tuple[str, str], list[Sample]] = defaultdict(list)
        self._by_code: dict[tuple[str, str], list[Sample]] = defaultdict(list)
        for path, facts in measured.items():
            for entity in (facts.file_entity, *facts.entities):
                self._add_sample(path, facts.language, self._index.link_entity(path, entity))

    def find_samples(self, path: str, later: Entity) -> list[Sample]:
        """Return the earlier sample of `later`, and its class if that is declared elsewhere.

        The match is by name, or by fingerprint if the entity has moved.
        """
        if same_name_candidates := self._by_name.get((path, later.qualified_name)):
            sample = same_name_candidates[
                find_closest_index([candidate.entity for candidate in same_name_candidates], later)
            ]
        elif len(identical := self._by_code.get((later.name, later.fingerprint), [])) == 1:
            sample = identical[0]
        else:
            return []
        is_open = Trait.OPEN in sample.entity.traits
        owner = self._index.find_owner(sample.path, sample.entity) if is_open else None
        return [sample, *self._by_name.get(owner, [])[:1]] if owner else [sample]

    def _add_sample(self, path: str, language: str, entity: Entity) -> None:
        same_name_candidates = self._by_name[path, entity.qualified_name]
        same_name_candidates.append(
            sample := Sample(path, language, entity, len(same_name_candidates))
        )
        self._by_code[entity.name, entity.fingerprint].append(sample)
        if Trait.CONTINUATION not in entity.traits:
            self.samples.append(sample)


def find_closest_index(same_name_candidates: Sequence[Entity], other: Entity) -> int:
    """Return the index of the candidate, such as an overload, most similar to `other`."""

    def compute_distance(index: int) -> tuple[float, ...]:
        candidate = same_name_candidates[index]
        return (
            candidate.kind != other.kind,
            candidate.fingerprint != other.fingerprint,
            candidate.metrics.get("parameters") != other.metrics.get("parameters"),
            candidate.metrics.get("cyclomatic") != other.metrics.get("cyclomatic"),
            abs(candidate.metrics["code_lines"] - other.metrics["code_lines"]),
        )

    return min(range(len(same_name_candidates)), key=compute_distance)
