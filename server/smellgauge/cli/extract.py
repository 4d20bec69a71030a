"""The `extract` command: reads a file, plans an extraction, and writes or prints the edit."""

import re
from argparse import Namespace
from pathlib import Path

from smellgauge.analysis.analyzer import Analyzer
from smellgauge.analysis.extraction import Extraction
from smellgauge.analysis.file_extraction import create_patch, plan_file_extraction
from smellgauge.core.errors import RefusalError, SmellgaugeError
from smellgauge.refactoring.description import describe_proposal
from smellgauge.system.atomic import lock_file, write_atomically
from smellgauge.system.files import read_bytes
from smellgauge.system.terminal import (
    EXIT_CLEAN,
    EXIT_FINDINGS,
    escape_control_characters,
    print_stderr,
    write_stdout,
)
from smellgauge.workspace.paths import format_path
from smellgauge.workspace.selection import resolve_path

_SUBJECT = re.compile(r"(.+?):(\d{1,9})(?:-(\d{1,9})|:\d+)?:?")


def extract_function(analyzer: Analyzer, arguments: Namespace) -> int:
    path, line, end_line = _parse_subject(arguments.subject)
    try:
        extraction, content, edited = plan_file_extraction(
            analyzer, path, line, end_line, arguments.name
        )
        if not (extraction.rewrite and edited):
            _print_summary(path, extraction, "could be a function")
            raise RefusalError("only Python is edited; use your editor's Extract Function")
    except RefusalError as error:
        print_stderr(f"smellgauge: refused: {error}")
        return EXIT_FINDINGS
    if arguments.dry_run:
        write_stdout(create_patch(path, content, edited))
    else:
        _replace_content(path, content, edited)
        _print_summary(path, extraction, f"are now `{extraction.rewrite.name}`, a function")
    return EXIT_CLEAN


def _parse_subject(subject: str) -> tuple[Path, int, int | None]:
    match = _SUBJECT.fullmatch(subject)
    if not match or not 0 < int(match[2]) <= int(match[3] or match[2]):
        raise SmellgaugeError(f"expected FILE:LINE or FILE:FIRST-LAST, got `{subject}`")
    return resolve_path(match[1]), int(match[2]), int(match[3]) if match[3] else None


def _replace_content(path: Path, expected: bytes, edited: bytes) -> None:
    with lock_file(path):
        if read_bytes(path) != expected:
            raise SmellgaugeError(f"{path.name} changed during the analysis; run the command again")
        write_atomically(path, edited)


def _print_summary(path: Path, extraction: Extraction, predicate: str) -> None:
    proposal, function = extraction.proposal, extraction.function.name
    lines = f"{format_path(str(path))}: lines {proposal.line}-{proposal.end_line} of `{function}`"
    summary = f"{lines} {predicate} that {describe_proposal(proposal)}"
    write_stdout(escape_control_characters(summary) + "\n")
