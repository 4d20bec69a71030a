"""A content-addressed SQLite cache. Any error counts as a miss."""

import os
import sqlite3
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Self
from zlib import crc32

import smellgauge
from smellgauge.system.files import get_cache_directory
from smellgauge.system.memory_cache import MemoryCache

_RETENTION_DAYS = 30
_MAX_PENDING_ENTRIES = 2000
_SCHEMA = """
PRAGMA synchronous = OFF;
CREATE TABLE IF NOT EXISTS kept (key BLOB PRIMARY KEY, day INTEGER, checksum INTEGER, data BLOB);
CREATE INDEX IF NOT EXISTS kept_by_day ON kept (day);
"""
_MEASURING_LIBRARIES = ("tree_sitter", "chardet-", "lizard-", "radon-", "tokenizers-")


def compute_content_key(content: bytes, language: str) -> bytes:
    digest = sha256(language.encode() + b"\0")
    digest.update(content)
    return digest.digest()


class DiskCache(MemoryCache):
    """Writes in batches; the last batch is written on leaving the `with` block."""

    def __init__(self) -> None:
        self._path = get_cache_directory() / "results.sqlite3"
        self._database: sqlite3.Connection | None = None
        self._is_usable = True
        self._pending: dict[bytes, bytes] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.flush()
        if self._database:
            self._database.close()
            self._database = None

    def get(self, key: bytes) -> bytes | None:
        key = _compute_code_version() + key
        if key in self._pending:
            return self._pending[key]
        with self._suppress_cache_errors():
            query = "SELECT checksum, data FROM kept WHERE key = ?"
            row = self._get_connection().execute(query, (key,)).fetchone()
            if row and isinstance(row[1], bytes) and row[0] == crc32(row[1], crc32(key)):
                return row[1]
        return None

    def get_all(self, keys: Iterable[bytes]) -> dict[bytes, bytes]:
        """Use one transaction, because locking the file costs more than a lookup."""
        with self._suppress_cache_errors(), self._get_connection() as database:
            database.execute("BEGIN")
            return super().get_all(keys)
        return {}

    def put(self, key: bytes, value: bytes) -> None:
        self._pending[_compute_code_version() + key] = value
        if len(self._pending) >= _MAX_PENDING_ENTRIES:
            self.flush()

    def flush(self) -> None:
        today, pending, self._pending = int(time.time()) // 86_400, self._pending, {}
        rows = [(key, today, crc32(data, crc32(key)), data) for key, data in pending.items()]
        if rows:
            with self._suppress_cache_errors(), self._get_connection() as database:
                database.execute("DELETE FROM kept WHERE day < ?", (today - _RETENTION_DAYS,))
                database.executemany("INSERT OR REPLACE INTO kept VALUES (?, ?, ?, ?)", rows)

    def _get_connection(self) -> sqlite3.Connection:
        if not self._is_usable:
            raise OSError
        if self._database is None:
            self._path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            self._database = sqlite3.connect(self._path, timeout=2, check_same_thread=False)
            self._database.executescript(_SCHEMA)
        return self._database

    @contextmanager
    def _suppress_cache_errors(self) -> Iterator[None]:
        """After an error, disable the cache for this run. Delete the database if it is corrupt."""
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            self._is_usable = False
            if getattr(error, "sqlite_errorname", "") in ("SQLITE_CORRUPT", "SQLITE_NOTADB"):
                with suppress(OSError):
                    self._path.unlink()


@cache
def _compute_code_version() -> bytes:
    """Hash the package's source, and the versions of the libraries that decode or parse."""
    digest = sha256(sys.version.encode())
    for path in sorted(Path(smellgauge.__file__).parent.rglob("*.py")):
        digest.update(path.read_bytes())
    installed = (name for path in filter(os.path.isdir, sys.path) for name in os.listdir(path))  # noqa: PTH208
    libraries = (name for name in installed if name.startswith(_MEASURING_LIBRARIES))
    digest.update(str(sorted({name for name in libraries if name.endswith("-info")})).encode())
    return digest.digest()[:8]
