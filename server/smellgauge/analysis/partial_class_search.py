"""Finds the files that may hold parts of a class, without parsing them."""

from collections.abc import Iterator, Mapping, Sequence

from smellgauge.analysis.measurer import FileReader
from smellgauge.core.errors import UnmeasurableError
from smellgauge.core.facts import FileFacts, Trait
from smellgauge.index.symbols import get_last_name
from smellgauge.languages import load_syntax
from smellgauge.workspace.tree import SourceFile

_MAX_NAMES = 30  # searching for more takes longer than it saves


def find_possible_parts(
    measured: Mapping[SourceFile, FileFacts], others: Sequence[SourceFile], read_file: FileReader
) -> Iterator[SourceFile]:
    """Yield those of `others` that share a namespace with an open class, and may name it."""
    namespaces, names = set[str](), set[bytes]()
    for file, facts in measured.items():
        namespaces.add(load_syntax(facts.language).get_namespace(file.key))
        classes = (e for e in facts.entities if e.members and Trait.OPEN in e.traits)
        names.update(get_last_name(entity.qualified_name).encode() for entity in classes)
    is_searchable = len(names) <= _MAX_NAMES and all(map(bytes.isascii, names))
    for file in others:
        if load_syntax(file.language).get_namespace(file.key) in namespaces and (
            not is_searchable or _may_contain_name(file, names, read_file)
        ):
            yield file


def _may_contain_name(file: SourceFile, names: set[bytes], read_file: FileReader) -> bool:
    try:
        content = read_file(file)
    except UnmeasurableError:
        return False
    return 0 in content or any(name in content for name in names)  # UTF-16 has nulls
