"""Real git repositories with made-up histories."""

import os
import random
import subprocess
from datetime import UTC, datetime
from pathlib import Path

_IDENTITY = ("-c", "user.name=Test", "-c", "user.email=test@example.invalid")


def run_git(
    root: Path,
    *arguments: object,
    stdin: bytes | None = None,
    environment: dict[str, str] | None = None,
) -> str:
    command = ["git", *_IDENTITY, "-C", root, *map(str, arguments)]
    environment = os.environ | {"GIT_CONFIG_GLOBAL": os.devnull} | (environment or {})
    process = subprocess.run(command, input=stdin, env=environment, capture_output=True, check=True)
    return process.stdout.decode().strip()


def commit_all(root: Path, message: str = "Work") -> None:
    run_git(root, "init", "-q", "-b", "main")
    run_git(root, "add", "-A")
    run_git(root, "commit", "-q", "--allow-empty", "-m", message)


class History:
    """Commits on `main`, written in one go. None for a file's content deletes it."""

    def __init__(self, base: History | None = None) -> None:
        self._stream: bytes = base._stream if base else b""

    def commit(self, date: str, message: str, files: dict[str, str | None]) -> History:
        time = int(datetime.fromisoformat(date).replace(tzinfo=UTC).timestamp())
        self._stream += (
            f"commit refs/heads/main\ncommitter T <t@example.invalid> {time} +0000\n".encode()
        )
        self._stream += _encode_data(message)
        for path, content in files.items():
            is_deleted = content is None
            self._stream += (
                f"D {path}\n".encode() if is_deleted else f"M 644 inline {path}\n".encode()
            )
            self._stream += b"" if is_deleted else _encode_data(content)
        return self

    def write(self, root: Path) -> Path:
        root.mkdir(exist_ok=True)
        run_git(root, "init", "-q", "-b", "main")
        run_git(root, "fast-import", "--quiet", stdin=self._stream)
        run_git(root, "reset", "-q", "--hard")
        return root


def _encode_data(text: str) -> bytes:
    return b"data %d\n%b\n" % (len(text.encode()), text.encode())


def write_parameter_driven_history(root: Path) -> Path:
    """Six years in which fixes go to short functions with eight parameters, not to long ones."""
    generator = random.Random(0)
    # The numbers of parameters, calls and branches. The first two shapes are inside the bands.
    shapes = (
        [(8, 12, 0)] * 12
        + [(1, 36, 14)] * 12
        + [(generator.randint(0, 3), generator.randint(2, 14), 0) for _ in range(476)]
    )
    versions = [0] * len(shapes)

    def build_function(index: int) -> str:
        parameter_count, call_count, branch_count = shapes[index]
        parameters = ", ".join(f"p{n}" for n in range(parameter_count))
        calls = "".join(f"    g{n % 5}({parameters})\n" for n in range(call_count))
        branches = "".join(f"    if b{n}:\n        a += {n}\n" for n in range(branch_count))
        return f"def f{index}({parameters}):\n    a = {versions[index]}\n{calls}{branches}"

    def build_module(number: int) -> dict[str, str | None]:
        return {f"m{number}.py": "".join(map(build_function, range(number, len(shapes), 50)))}

    history = History().commit(
        "2019-12-01", "Start", {k: v for n in range(50) for k, v in build_module(n).items()}
    )
    for year in range(2020, 2026):
        for n in [*generator.sample(range(12), 9), *generator.sample(range(24, 500), 2)]:
            versions[n] += 1
            history.commit(f"{year}-06-01", f"Fix f{n}", build_module(n % 50))
    return history.commit("2026-02-01", "Release", {}).write(root)


def add_submodule(root: Path, origin: Path, path: str, files: dict[str, str]) -> None:
    """Create the repository `origin` with `files`, and commit it in `root` at `path`."""
    origin.mkdir()
    for name, text in files.items():
        (origin / name).write_text(text)
    commit_all(origin)
    commit_all(root)
    run_git(root, "-c", "protocol.file.allow=always", "submodule", "add", "-q", origin, path)
    commit_all(root)
