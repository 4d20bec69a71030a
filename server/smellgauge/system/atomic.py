"""Writes files so that no reader, interruption or concurrent writer loses data."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from smellgauge.core.errors import SmellgaugeError

LOCK_TIMEOUT_SECONDS = 120


def write_atomically(path: Path, content: bytes) -> None:
    """Write through symbolic links, and keep the mode and owner of an existing file.

    A FIFO, a device or a file with several hard links cannot be replaced, and is overwritten.
    """
    status = path.stat() if path.exists() else None
    if status and (not stat.S_ISREG(status.st_mode) or status.st_nlink > 1):
        path.write_bytes(content)
        return
    target = Path(os.path.realpath(path))
    target.parent.mkdir(parents=True, exist_ok=True)
    temporary = target.with_name(f".{target.name}.{os.urandom(4).hex()}.tmp")
    try:
        with temporary.open("xb") as file:
            if status:
                _copy_permissions(status, temporary)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)


@contextmanager
def lock_file(path: Path) -> Iterator[None]:
    """Exclude other smellgauge processes while `path` is read, modified and written."""
    from filelock import SoftFileLock, Timeout

    target = Path(os.path.realpath(path))
    lock_path = target.with_name(f".{target.name}.lock")
    try:
        with SoftFileLock(lock_path, timeout=LOCK_TIMEOUT_SECONDS):
            yield
    except Timeout as error:
        raise SmellgaugeError(
            f"{path} is locked by another process; if none is running, delete {lock_path}"
        ) from error


def _copy_permissions(status: os.stat_result, path: Path) -> None:
    if hasattr(os, "chown"):
        with suppress(OSError):  # only root may give a file away
            os.chown(path, status.st_uid, status.st_gid)
    path.chmod(stat.S_IMODE(status.st_mode))
