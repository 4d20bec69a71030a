"""Runs code-server on loopback, with the built .vsix and its own data directory."""

import json
import os
import secrets
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple
from urllib.request import ProxyHandler, build_opener

import psutil
import pytest

from support import CHECKOUT, write_files
from support.browser import find_program

VSIX = CHECKOUT / "vscode-client/smellgauge.vsix"
USER_SETTINGS = {
    "telemetry.telemetryLevel": "off",
    "workbench.startupEditor": "none",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.enableExperiments": False,
    "files.autoSave": "off",
    "chat.disableAIFeatures": True,
    "extensions.autoCheckUpdates": False,
    "extensions.ignoreRecommendations": True,
    "json.schemaDownload.enable": False,
    "git.enabled": False,
    "editor.minimap.enabled": False,
    "security.workspace.trust.startupPrompt": "never",
}


class CodeServer(NamedTuple):
    address: str
    password: str
    process: psutil.Process
    directory: Path


@contextmanager
def run_code_server(
    directory: Path, settings: dict, environment: dict, extensions: list[Path], *, is_trusted: bool
) -> Iterator[CodeServer]:
    prefix = Path(find_program("code-server")).resolve().parents[1]
    write_files(directory, {"data/User/settings.json": json.dumps(USER_SETTINGS | settings)})
    address, password = f"127.0.0.1:{find_free_port()}", secrets.token_hex(16)
    homes = {f"XDG_{kind}_HOME": str(directory) for kind in ("CONFIG", "DATA", "STATE", "CACHE")}
    environment = os.environ | homes | environment
    environment |= {"EXTENSIONS_GALLERY": "{}", "PASSWORD": password}
    environment["VSCODE_CLI"] = "1"  # otherwise the login shell's PATH replaces the test's

    command = [prefix / "bin/node", prefix / "share/code-server/out/node/entry.js"]
    command += ["--user-data-dir", directory / "data", "--extensions-dir", directory / "extensions"]
    install_options = [f"--install-extension={vsix}" for vsix in (VSIX, *extensions)]
    subprocess.run([*command, *install_options], env=environment, cwd=directory, check=True)

    command += ["--bind-addr", address, "--disable-telemetry", "--disable-update-check"]
    command += ["--disable-proxy", *(["--disable-workspace-trust"] if is_trusted else [])]
    process = psutil.Popen(command, env=environment, cwd=directory)
    try:
        wait_until_healthy(address)
        yield CodeServer(address, password, process, directory)
    finally:
        for member in [*process.children(recursive=True), process]:
            with suppress(psutil.NoSuchProcess):
                member.kill()
        process.wait()


def find_free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until_healthy(address: str, timeout_seconds: float = 60) -> None:
    deadline = time.monotonic() + timeout_seconds
    while time.monotonic() < deadline:
        with suppress(OSError), build_opener(ProxyHandler({})).open(f"http://{address}/healthz"):
            return
        time.sleep(0.25)
    pytest.fail(f"code-server did not answer at {address} within {timeout_seconds} s")
