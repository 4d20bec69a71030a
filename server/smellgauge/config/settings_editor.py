"""Edits a settings file, and keeps its comments and layout."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Any

import tomlkit

from smellgauge.config.toml_files import parse_toml
from smellgauge.core.errors import ConfigError
from smellgauge.system.files import normalize_text

_PATTERN_SYNTAX = re.compile(r"[\\*?\[\] ]")


def add_ignore_override(text: str, path: Path, relative_path: str, *rule_ids: str) -> str:
    """Return `text`, the content of `path`, with `rule_ids` ignored in `relative_path`."""
    pattern = "/" + _PATTERN_SYNTAX.sub(r"\\\g<0>", relative_path)
    override, normalized = {"paths": [pattern], "ignore": [*rule_ids]}, normalize_text(text)
    expected = parse_toml(normalized, path)
    _append_override(expected, path, override, [])
    # Under a dotted key, tomlkit writes an array of tables that changes the meaning of the file.
    for empty_array in (tomlkit.aot(), tomlkit.array()):
        with suppress(ConfigError, ValueError):
            _append_override(document := tomlkit.parse(normalized), path, override, empty_array)
            if parse_toml(edited := tomlkit.dumps(document), path) == expected:
                return edited.replace("\n", "\r\n") if "\r\n" in text else edited
    raise ConfigError(f"{path} cannot be edited; add this to `overrides`: {override}", path)


def _append_override(table: Any, path: Path, override: object, empty_array: object) -> None:
    for key in ("tool", "smellgauge") if path.name == "pyproject.toml" else ():
        table = table.setdefault(key, {})
    overrides = table.setdefault("overrides", empty_array)
    if not isinstance(overrides, list):
        raise ConfigError(f"{path}: `overrides`: expected an array", path)
    if override not in overrides:
        overrides.append(override)
