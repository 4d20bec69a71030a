"""The commands that call the analyzer. Each imports only the reporter that it needs."""

import re
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable
from pathlib import Path

from smellgauge.analysis.analyzer import Analyzer, BaselineSource
from smellgauge.analysis.report import Report
from smellgauge.core.errors import SmellgaugeError, require_known
from smellgauge.reporters import text
from smellgauge.system.atomic import write_atomically
from smellgauge.system.files import MAX_FILE_BYTES
from smellgauge.system.terminal import (
    EXIT_CLEAN,
    EXIT_FAILED,
    EXIT_FINDINGS,
    escape_control_characters,
    print_stderr,
    write_stdout,
)
from smellgauge.workspace.paths import format_path
from smellgauge.workspace.root import find_repository_root, find_root, require_no_link_out
from smellgauge.workspace.selection import Selection, resolve_path

_POSITION = re.compile(r"(.+?):(\d+)(?::(\d+))?:?")
_INCLUDE_HINT = "the `include` setting overrides this"
_EXCLUSION_EXPLANATIONS = {
    "test": f"its path follows a convention for tests; {_INCLUDE_HINT}",
    "vendored": f"its path follows a convention for vendored code; {_INCLUDE_HINT}",
    "generated": f"its name or its content marks it as generated code; {_INCLUDE_HINT}",
    "excluded": "the `exclude` setting matches it",
}


def run_check(analyzer: Analyzer, arguments: Namespace) -> int:
    output_format, selection = arguments.format or "text", _select_for_check(analyzer, arguments)
    has_baseline = arguments.diff is not None or not arguments.no_baseline
    report = analyzer.check_selection(
        selection,
        BaselineSource(arguments.diff) if has_baseline else None,
        with_source_lines=output_format in ("text", "sarif"),
        with_proposals=arguments.proposals,
        with_related=output_format in ("json", "sarif"),
    )
    if arguments.filter_paths:
        report.unsupported = []
    else:
        _explain_named_exclusions(selection, report)
    write_stdout(_render_findings(output_format, report, selection))
    if output_format in ("sarif", "gitlab"):  # or a job would fail with an empty log
        for finding in report.findings:
            position = text.format_position(finding, format_path(finding.location.path))
            print_stderr(f"{position} {finding.rule} {finding.message}")
        for line in (*text.format_improvements(report), text.format_findings_summary(report)):
            print_stderr(line)
    return _finish_command(report, print_notices=output_format in ("sarif", "gitlab"))


def run_metrics(analyzer: Analyzer, arguments: Namespace) -> int:
    from smellgauge.reporters import csv, json

    selection = _select_paths(analyzer, arguments)
    report = analyzer.measure_selection(selection)
    report.entities.sort(key=lambda entry: entry[0])
    renderers = {"json": json.render_metrics, "csv": csv.render_metrics}
    write_stdout(renderers.get(arguments.format, text.render_metrics)(report))
    _explain_named_exclusions(selection, report)
    return _finish_command(report, print_notices=arguments.format == "csv")


def run_baseline(analyzer: Analyzer, arguments: Namespace) -> int:
    selection = _select_paths(analyzer, arguments)
    updates, report = analyzer.update_baselines(selection, tighten=arguments.tighten)
    for path, finding_count, added in updates:
        _print_lines(
            f"{text.format_position(finding, format_path(finding.location.path))} "
            f"added: {finding.rule} {finding.message}"
            for finding in added
        )
        recorded = f"Recorded {text.format_count(finding_count, 'finding')} in {format_path(path)}."
        _print_lines([f"{recorded} {len(added):,} new or worse." if added else recorded])
    _explain_named_exclusions(selection, report)
    return _finish_command(report, print_notices=True)


def run_report(analyzer: Analyzer, arguments: Namespace) -> int:
    from smellgauge.analysis.overview import build_overview
    from smellgauge.reporters.html.page import render_page
    from smellgauge.reporters.overview_json import render_overview

    is_json = arguments.format == "json"
    output = arguments.output or (None if is_json else Path("smellgauge-report.html"))
    if output and (repository := find_repository_root(output.absolute().parent)):
        require_no_link_out(output.absolute(), repository.resolve())
    overview = build_overview(analyzer, _select_paths(analyzer, arguments), arguments.since)
    content = render_overview(overview) if is_json else render_page(overview).encode()
    if output:
        write_atomically(output.absolute(), content)
        _print_lines([f"Wrote {output}."])
    else:
        write_stdout(content)
    _explain_named_exclusions(overview.analysis.selection, overview.analysis.report)
    return _finish_command(overview.analysis.report, print_notices=True)


def run_explain(analyzer: Analyzer, arguments: Namespace) -> int:
    from smellgauge.reporters import explanation, explanation_json
    from smellgauge.reporters.json import encode_json

    if position := _POSITION.fullmatch(arguments.subject):
        path, line, column = resolve_path(position[1]), int(position[2]), int(position[3] or 0)
        checked, explained = analyzer.explain_position(path, line, column)
        if arguments.format == "json":
            write_stdout(encode_json(explanation_json.convert_explanation(checked, explained)))
        else:
            _print_lines(explanation.render_entity(checked.file.path, explained))
        return EXIT_CLEAN
    project = analyzer.open_project(find_root(Path.cwd()))
    require_known("explain", "rule", arguments.subject, project.rules)
    rule = project.rules[arguments.subject]
    if arguments.format == "json":
        write_stdout(encode_json(explanation_json.convert_rule(rule, project)))
    else:
        _print_lines(explanation.render_rule(rule, project))
    return EXIT_CLEAN


def run_extract(analyzer: Analyzer, arguments: Namespace) -> int:
    from smellgauge.cli.extract import extract_function

    return extract_function(analyzer, arguments)


COMMANDS: dict[str, Callable[[Analyzer, Namespace], int]] = {
    "check": run_check,
    "metrics": run_metrics,
    "baseline": run_baseline,
    "report": run_report,
    "explain": run_explain,
    "extract": run_extract,
}


def _select_paths(analyzer: Analyzer, arguments: Namespace) -> Selection:
    return analyzer.select_paths(map(resolve_path, arguments.paths))


def _select_for_check(analyzer: Analyzer, arguments: Namespace) -> Selection:
    if arguments.stdin_filename is not None:
        path = Path(arguments.stdin_filename).resolve()
        if path.is_dir() or arguments.paths not in (["."], ["-"]):
            raise SmellgaugeError("--stdin-filename takes the name of one file, and no other PATH")
        return analyzer.select_content(path, sys.stdin.buffer.read(MAX_FILE_BYTES + 1))
    if arguments.diff is None:
        return _select_paths(analyzer, arguments)
    from smellgauge.workspace.revision import was_deleted

    selection = analyzer.select_paths([])
    for name in arguments.paths:
        if was_deleted(path := Path(name).resolve(), arguments.diff):
            selection.add_deleted_path(path)
        else:
            selection.add_path(resolve_path(name))
    return selection


def _render_findings(output_format: str, report: Report, selection: Selection) -> str | bytes:
    if output_format == "text":
        return text.render_findings(report)
    if output_format == "sarif":
        from smellgauge.reporters import sarif

        rules = {name: rule for project in selection.files for name, rule in project.rules.items()}
        return sarif.render_findings(report, rules)
    from smellgauge.reporters import github, gitlab, json, markdown

    reporters = {
        "json": json.render_findings,
        "github": github.render_findings,
        "gitlab": gitlab.render_findings,
        "markdown": markdown.render_findings,
    }
    return reporters[output_format](report)


def _print_lines(lines: Iterable[str]) -> None:
    write_stdout("".join(f"{escape_control_characters(line)}\n" for line in lines))


def _explain_named_exclusions(selection: Selection, report: Report) -> None:
    named = {path.as_posix() for path in selection.named_paths}
    for excluded in report.excluded:
        if excluded.path.replace("\\", "/") in named:
            explanation = _EXCLUSION_EXPLANATIONS.get(excluded.reason, excluded.reason)
            report.warnings.append(f"{format_path(excluded.path)} is left out: {explanation}")


def _finish_command(report: Report, *, print_notices: bool) -> int:
    notices = (*report.invalid_suppressions, *(report.iter_notices() if print_notices else ()))
    for warning in dict.fromkeys([*report.warnings, *map(text.format_notice, notices)]):
        print_stderr(f"smellgauge: warning: {warning}")
    if report.failed:
        count = text.format_count(len(report.failed), "path")
        print_stderr(f"smellgauge: error: {count} could not be analysed; fix or `exclude` each")
        return EXIT_FAILED
    return EXIT_FINDINGS if report.is_failing else EXIT_CLEAN
