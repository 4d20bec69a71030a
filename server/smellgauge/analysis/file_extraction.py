"""Plans an Extract Function in a saved file, and encodes the edit. It writes nothing."""

import difflib
import io
import keyword
import os
import tokenize
import unicodedata
from pathlib import Path
from typing import NamedTuple

from smellgauge.analysis.analyzer import Analyzer
from smellgauge.analysis.extraction import Extraction, ExtractionPlanner
from smellgauge.core.errors import RefusalError, SmellgaugeError
from smellgauge.languages import detect_language
from smellgauge.refactoring.drafts import Rewrite, apply_line_edits
from smellgauge.system.files import decode_text, normalize_text, read_bytes
from smellgauge.workspace.paths import format_path


class FileExtraction(NamedTuple):
    extraction: Extraction
    content: bytes
    edited: bytes | None  # only for Python


def plan_file_extraction(
    analyzer: Analyzer, path: Path, line: int, end_line: int | None, name: str | None
) -> FileExtraction:
    """Without `end_line`, choose the best block of the function. May raise RefusalError."""
    name, content = _parse_name(name), read_bytes(path)
    if not (dialect := detect_language(path.name)):
        raise SmellgaugeError(f"{path.name} is not in a language that smellgauge measures")
    encoding = _detect_python_encoding(path, content) if dialect == "python" else None
    text = normalize_text(decode_text(content, encoding))
    if not 0 < line <= (end_line or line):
        raise SmellgaugeError(f"lines {line} to {end_line or line} are not a range")
    if (end_line or line) > (line_count := text.removesuffix("\n").count("\n") + 1):
        raise SmellgaugeError(f"{path.name} has only {line_count} lines")
    planner = _create_planner(analyzer, path, text, dialect)
    if end_line:
        extraction = planner.extract_lines(line, end_line, name)
    else:
        extraction = planner.propose_extraction(line, name)
    rewrite = extraction.rewrite
    edited = _encode_edit(content, encoding, rewrite) if rewrite and encoding else None
    return FileExtraction(extraction, content, edited)


def create_patch(path: Path, before: bytes, after: bytes) -> bytes:
    """Return a patch that `git apply` accepts."""
    name = os.fsencode(format_path(str(path)))
    old, new = (io.BytesIO(content).readlines() for content in (before, after))
    lines = difflib.diff_bytes(difflib.unified_diff, old, new, b"a/" + name, b"b/" + name)
    missing = b"\n\\ No newline at end of file\n"
    return b"".join(line if line.endswith(b"\n") else line + missing for line in lines)


def _parse_name(name: str | None) -> str | None:
    if name is not None and (not name.isidentifier() or keyword.iskeyword(name)):
        raise SmellgaugeError(f"the name `{name}` is not a valid identifier")
    return name and unicodedata.normalize("NFKC", name)


def _detect_python_encoding(path: Path, content: bytes) -> str:
    """Return the encoding that Python itself would use. A byte order mark stays in the text."""
    try:
        encoding = tokenize.detect_encoding(io.BytesIO(content).readline)[0].removesuffix("-sig")
        content.decode(encoding)
    except (SyntaxError, UnicodeError, LookupError) as error:
        raise SmellgaugeError(f"{path.name} cannot be decoded: {error}") from error
    return encoding


def _create_planner(analyzer: Analyzer, path: Path, text: str, dialect: str) -> ExtractionPlanner:
    analysis = analyzer.analyze_selection(analyzer.select_paths([path]))
    for failure in analysis.report.failed:
        raise SmellgaugeError(f"{path.name} cannot be analysed: {failure.reason}")
    return ExtractionPlanner(text, dialect, next(iter(analysis.files), None))


def _encode_edit(content: bytes, encoding: str, rewrite: Rewrite) -> bytes:
    original = content.decode(encoding)
    try:
        if original.encode(encoding) == content:
            return apply_line_edits(original, rewrite.edits).encode(encoding)
    except UnicodeEncodeError:
        raise RefusalError(f"the new code cannot be written in {encoding}") from None
    raise RefusalError(f"writing the file in {encoding} would change other bytes")
