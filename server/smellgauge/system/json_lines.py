"""Files that a team commits and merges: a JSON header line, then one JSON line for each entry."""

import re
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from msgspec import DecodeError, Struct, json, to_builtins

from smellgauge.core.errors import ConfigError
from smellgauge.system.atomic import write_atomically
from smellgauge.system.files import decode_config_text, read_config_bytes

MAX_BYTES = 100_000_000
_MANUAL_MERGE = "keep the right line for each entity, and delete the rest with the markers"
_CONFLICT_MARKER = re.compile(r"^(?:<{7}|={7}|>{7}|\|{7})", re.MULTILINE)
_decode_cached = lru_cache(maxsize=4)(decode_config_text)  # the editor reads on every save


class JsonLines[Entry]:
    def __init__(
        self, name: str, entry_type: type[Entry], version: int, remedy: str = _MANUAL_MERGE
    ) -> None:
        """`remedy` says how to resolve a merge conflict."""
        self._name, self._version, self._remedy = name, version, remedy
        self._decoder = json.Decoder(entry_type)
        self._parse_cached = lru_cache(maxsize=4)(self.parse_entries)

    def read_entries(self, path: Path) -> list[Entry]:
        return self._parse_cached(read_text(path), path) if path.exists() else []

    def parse_header[Header](self, text: str, path: Path, header_type: type[Header]) -> Header:
        """Return the other keys of the first line. `parse_entries` validates the format."""
        try:
            return json.decode(text.lstrip().partition("\n")[0], type=header_type)
        except (DecodeError, RecursionError) as error:
            raise ConfigError(
                f"{path}: invalid first line ({error}); restore it from git", path
            ) from error

    def write_entries(
        self, path: Path, entries: Iterable[Entry], header: Struct | None = None
    ) -> None:
        """Sort the entries and separate them by blank lines, so that neighbours merge cleanly."""
        first_line = json.encode(
            {f"smellgauge_{self._name}": self._version, **to_builtins(header or {})}
        )
        write_atomically(
            path, b"\n\n".join([first_line, *sorted(map(json.encode, entries))]) + b"\n"
        )

    def parse_entries(self, text: str, path: Path) -> list[Entry]:
        if conflict := _CONFLICT_MARKER.search(text):
            number = text.count("\n", 0, conflict.start()) + 1
            raise ConfigError(
                f"{path}:{number}: merge-conflict markers; {self._remedy}", path, number
            )
        lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
        number, header = lines[0] if lines else (1, "")
        try:
            self._require_known_format(header, path)
            entries = []
            for number, line in lines[1:]:  # noqa: B007 (the error names the line)
                entries.append(self._decoder.decode(line))
        except (DecodeError, RecursionError, KeyError) as error:
            cause = f"not a line of a {self._name} file ({error}); restore it from git"
            raise ConfigError(f"{path}:{number}: {cause}", path, number) from error
        return entries

    def _require_known_format(self, header: str, path: Path) -> None:
        version = json.decode(header, type=dict[str, object])[f"smellgauge_{self._name}"]
        if not isinstance(version, int) or version > self._version:
            cause = f"it has format {version}, and this release reads up to {self._version}"
            raise ConfigError(f"{path}: {cause}; upgrade smellgauge", path)


def read_text(path: Path) -> str:
    return _decode_cached(read_config_bytes(path, MAX_BYTES), path)
