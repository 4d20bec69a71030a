"""Reads and decodes the files of an untrusted workspace."""

import os
import stat
from io import FileIO
from pathlib import Path

from smellgauge.core.errors import ConfigError, UnmeasurableError

MAX_FILE_BYTES = 4_000_000


def require_size(size: int, limit: int = MAX_FILE_BYTES) -> None:
    if size > limit:
        raise UnmeasurableError(f"{size:,} bytes is over the limit of {limit:,}")


def read_bytes(path: Path | str, limit: int = MAX_FILE_BYTES) -> bytes:
    """Read a regular file within the size limit. A FIFO or a device would block for ever."""
    try:
        status = os.stat(path)  # noqa: PTH116 (creating a Path costs as much as the read)
        if not stat.S_ISREG(status.st_mode):
            raise UnmeasurableError("not a regular file")
        require_size(status.st_size, limit)
        with FileIO(path) as file:
            return file.readall()
    except OSError as error:
        raise UnmeasurableError(f"cannot be read: {error.strerror}") from error


def read_config_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    try:
        return read_bytes(path, limit)
    except UnmeasurableError as error:
        raise ConfigError(f"{path}: {error}", path) from error


def decode_config_text(data: bytes, path: Path, encoding: str | None = None) -> str:
    try:
        return normalize_text(decode_text(data, encoding))
    except UnmeasurableError as error:
        raise ConfigError(f"{path}: {error}", path) from error


def read_config_text(path: Path, encoding: str | None = None) -> str:
    return decode_config_text(read_config_bytes(path), path, encoding)


def get_cache_directory() -> Path:
    """Return a directory of the user, in which a workspace cannot plant entries."""
    if configured := os.environ.get("SMELLGAUGE_CACHE_DIR"):
        return Path(configured)
    from platformdirs import user_cache_path

    return user_cache_path("smellgauge")


def detect_encoding(data: bytes) -> str:
    # `chardet.detect` adds a guess at the human language, which costs 5-10% of a whole check.
    from chardet import EncodingEra
    from chardet.pipeline.orchestrator import _run_pipeline_core

    encoding = _run_pipeline_core(data, EncodingEra.ALL, len(data))[0].encoding
    if encoding is None:
        raise UnmeasurableError("binary data, not text")
    return encoding


def decode_text(data: bytes, encoding: str | None = None) -> str:
    return data.decode(encoding or detect_encoding(data), "replace")


def normalize_text(text: str) -> str:
    """Drop a byte order mark and end every line with LF, as editors count lines."""
    text = text.removeprefix("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
