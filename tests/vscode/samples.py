"""Source files and stand-in programs for the extension's tests."""

import json
import os
from pathlib import Path
from zipfile import ZipFile

LONG_SIGNATURE = (
    "def ship(order, street, city, zip, country, carrier, insured, express, gift, note, kg, "
    "day, slot):"
)
SOURCE_WITH_ONE_FINDING = f"""{LONG_SIGNATURE}
    label = street + ", " + zip + " " + city + ", " + country
    return carrier.book(order, label, insured, express)
"""


def write_script(path: Path, body: str) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return path


def build_search_path(first_directory: Path) -> dict[str, str]:
    """Return a PATH on which only `first_directory` can have smellgauge or uv."""
    directories = [
        directory
        for directory in os.get_exec_path()
        if not any(Path(directory, name).exists() for name in ("smellgauge", "uv"))
    ]
    return {"PATH": os.pathsep.join([str(first_directory), *directories])}


def build_python_extension(directory: Path, activate_body: str) -> Path:
    """Return a .vsix that stands in for ms-python.python."""
    manifest = {
        "publisher": "ms-python",
        "name": "python",
        "version": "1.0.0",
        "engines": {"vscode": "^1.91.0"},
        "main": "main.js",
        "activationEvents": [],
    }
    vsix = directory / "python.vsix"
    with ZipFile(vsix, "w") as archive:
        archive.writestr("extension/package.json", json.dumps(manifest))
        archive.writestr("extension/main.js", f"exports.activate = () => {{ {activate_body} }};")
    return vsix
