"""Shows the errors of settings, rule and baseline files for as long as they exist."""

import os
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from lsprotocol import types

from smellgauge.baseline.records import read_baseline
from smellgauge.config.settings import Options
from smellgauge.core.errors import ConfigError
from smellgauge.lsp.client import Client
from smellgauge.lsp.document import SOURCE
from smellgauge.workspace.project import Project, handle_config_errors
from smellgauge.workspace.root import get_baseline_path


class ConfigErrorPublisher:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._by_root: dict[Path, list[ConfigError]] = {}

    def validate_projects(self, roots: Iterable[Path]) -> None:
        """Validate the projects at `roots`, and again those that had errors."""
        previous = self._list_errors()
        results = {root: _find_errors(root) for root in {*roots, *self._by_root}}
        self._by_root = {root: errors for root, errors in results.items() if errors}
        current = self._list_errors()
        if current.keys() != previous.keys():
            self._publish_diagnostics(previous.values(), current.values())
            self._client.send_status(configErrors=list(current))
        for message in current.keys() - previous.keys():
            self._client.show_message(
                message.removeprefix(f"{current[message].path.parent}{os.sep}")
            )

    def update_project(self, root: Path | None, observed: list[ConfigError]) -> None:
        """Validate the project only if an analysis has seen other errors than the known ones."""
        if root and [*map(str, observed)] != [*map(str, self._by_root.get(root, ()))]:
            self.validate_projects([root])

    def _list_errors(self) -> dict[str, ConfigError]:
        return {str(e): e for root in sorted(self._by_root) for e in self._by_root[root]}

    def _publish_diagnostics(
        self, previous: Iterable[ConfigError], current: Iterable[ConfigError]
    ) -> None:
        by_path = defaultdict[Path, list[types.Diagnostic]](list, {e.path: [] for e in previous})
        for error in current:
            line = types.Range(types.Position(error.line - 1, 0), types.Position(error.line, 0))
            message = str(error).removeprefix(f"{error.path}: ")
            severity = types.DiagnosticSeverity.Error
            by_path[error.path].append(types.Diagnostic(line, message, severity, source=SOURCE))
        for path, diagnostics in by_path.items():
            self._client.publish_diagnostics(path.as_uri(), None, diagnostics)


def _find_errors(root: Path) -> list[ConfigError]:
    errors: list[ConfigError] = []
    with handle_config_errors(errors.append, "not analysing this project"):
        Project.open(root, Options(), on_config_error=errors.append)
        with handle_config_errors(errors.append, "showing all findings"):
            read_baseline(get_baseline_path(root))
    return errors
