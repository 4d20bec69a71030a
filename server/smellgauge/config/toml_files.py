"""Parses settings and rule files, with errors that name the file, the key and the line."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from smellgauge.core.errors import ConfigError, SmellgaugeError, UnknownNameError, require_known
from smellgauge.system.files import read_config_text


def parse_toml(text: str, path: Path) -> dict[str, object]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise ConfigError(f"{path}: not valid TOML: {error}", path, error.lineno) from error
    except RecursionError as error:
        raise ConfigError(f"{path}: not valid TOML: nested too deeply", path) from error


def convert_table[Schema: msgspec.Struct](
    table: object, schema: type[Schema], error_context: str
) -> Schema:
    """Convert one TOML table to `schema`, rejecting unknown keys and wrong types."""
    if not isinstance(table, dict):
        raise SmellgaugeError(f"{error_context}: expected a table")
    for key in table:
        require_known(error_context, "key", key, schema.__struct_encode_fields__)
    try:
        return msgspec.convert(table, schema)
    except msgspec.ValidationError as error:
        cause, _, key = str(error).partition(" - at `$.")
        prefix = f"{error_context}: `{key}" if key else error_context
        raise SmellgaugeError(f"{prefix}: {cause[0].lower()}{cause[1:]}") from error


@contextmanager
def locate_errors(path: Path) -> Iterator[None]:
    """Raise each validation error as a ConfigError, on the line of the name that it quotes."""
    try:
        yield
    except ConfigError:
        raise
    except SmellgaugeError as error:
        quoted = re.findall(r"`(?:[\w-]+\.)*([\w-]+)", str(error))
        name = error.name if isinstance(error, UnknownNameError) else "".join(quoted[:1])
        text = read_config_text(path)
        match = re.search(rf"^[^#\n]*(?<![\w-]){re.escape(name)}(?![\w-])", text, re.MULTILINE)
        line = text.count("\n", 0, match.start()) + 1 if match else 1
        raise ConfigError(str(error), path, line) from error
