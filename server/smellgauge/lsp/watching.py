"""Selects the file events that can change a finding."""

import re
from pathlib import Path

from lsprotocol import types

from smellgauge.languages import detect_language
from smellgauge.workspace.root import DATA_DIRECTORY, PYPROJECT, SETTINGS_FILE

# Everything is watched, because an editor reports a moved or deleted directory by its name alone.
_ALL_FILES = "**/*"
WORKSPACE_WATCHER = types.FileSystemWatcher(_ALL_FILES)
_SETTINGS = re.compile(
    "|".join(
        map(
            re.escape,
            (
                f"/{DATA_DIRECTORY}",
                f"/{SETTINGS_FILE}",
                f"/{PYPROJECT}",
                "/.gitignore",
                "/tsconfig",
                "/jsconfig",
            ),
        )
    )
)
_IRRELEVANT = re.compile(r"/(?:\.git/(?!HEAD$|info/exclude$)|node_modules/|__pycache__)")


def create_root_watcher(root: Path, *, supports_relative_patterns: bool) -> types.FileSystemWatcher:
    """A plain pattern matches only inside the workspace folders, which may lie below `root`."""
    if supports_relative_patterns:
        return types.FileSystemWatcher(types.RelativePattern(root.as_uri(), _ALL_FILES))
    escaped_root = re.sub(r"[*?\[{]", r"[\g<0>]", root.as_posix())
    return types.FileSystemWatcher(f"{escaped_root}/{_ALL_FILES}")


def may_affect_findings(event: types.FileEvent) -> bool:
    name = event.uri.rpartition("/")[2]
    may_be_directory = event.type != types.FileChangeType.Changed or name in ("HEAD", "exclude")
    is_known = detect_language(name) is not None or _SETTINGS.search(event.uri) is not None
    return (is_known or may_be_directory) and not _IRRELEVANT.search(event.uri)
