"""Declares the commands and their options."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Collection
from pathlib import Path

from smellgauge import __version__
from smellgauge.config.settings import DETECTORS, FAILURE_LEVELS, THRESHOLD_SOURCES, Options
from smellgauge.core.errors import format_unknown_name

_COMMANDS = {
    "check": "report smells",
    "metrics": "list every function's and class's metrics",
    "baseline": "record today's findings, so that only new and worse ones fail",
    "report": "show what to refactor first, and whether the code is getting better",
    "explain": "describe a rule, or the code at a line",
    "extract": "move part of a function into a new function",
    "serve": "run the language server",
    "mcp": "run the MCP server for coding agents",
}


def build_parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="smellgauge",
        description="Code smells, checked against thresholds learned from defect history.",
    )
    parser.add_argument("--version", action="version", version=f"smellgauge {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    parsers = {name: commands.add_parser(name, help=text) for name, text in _COMMANDS.items()}
    parsers["explain"].add_argument("subject", metavar="RULE|FILE:LINE[:COLUMN]")
    add_choice(parsers["explain"], "--format", ("text", "json"), "default: text")
    parsers["mcp"].add_argument(
        "directory", nargs="?", default=".", help="the workspace; default: ."
    )
    parsers["serve"].add_argument("--stdio", action="store_true", help="the only transport")
    for name in ("check", "metrics", "baseline", "report"):
        parsers[name].add_argument(
            "paths", nargs="*", default=["."], metavar="PATH", help="default: ."
        )
    for name in ("check", "baseline", "report", "explain"):
        _add_rule_options(parsers[name])
    for name in ("check", "metrics", "baseline", "report", "explain"):
        _add_measuring_options(parsers[name])
    _add_gate_options(parsers["check"])
    _add_extract_options(parsers["extract"])
    add_choice(parsers["metrics"], "--format", ("text", "json", "csv"), "default: text")
    parsers["baseline"].add_argument(
        "--tighten", action="store_true", help="record improvements, and nothing new or worse"
    )
    _add_report_options(parsers["report"])
    return parser


def read_options(arguments: Namespace) -> Options:
    """A command that lacks an option gets its default."""
    values = vars(arguments)
    return Options(
        thresholds=values.get("thresholds"),
        select=values.get("select"),
        ignore=values.get("ignore") or [],
        detector=values.get("detector"),
        fail_on=values.get("fail_on"),
        fail_on_stale=values.get("fail_on_stale", False),
    )


def add_choice(parser: ArgumentParser, option: str, valid: Collection[str], meaning: str) -> None:
    parser.add_argument(
        option, type=_create_choice_parser(valid), metavar="|".join(valid), help=meaning
    )


def parse_positive_integer(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"expected a whole number from 1 up, got `{text}`")
    return int(text)


def _add_rule_options(parser: ArgumentParser) -> None:
    add_choice(parser, "--thresholds", THRESHOLD_SOURCES, "where limits come from")
    add_choice(
        parser, "--detector", DETECTORS, "check some rules with a model of reviewers' labels"
    )
    for option, meaning in (("--select", "only these rules, or `all`"), ("--ignore", "not these")):
        parser.add_argument(
            option, action="extend", type=parse_names, metavar="RULE,...", help=meaning
        )


def _add_gate_options(parser: ArgumentParser) -> None:
    parser.epilog = "Exits 0 when clean, 1 on findings, and 2 when it could not do its job."
    add_choice(
        parser,
        "--format",
        ("text", "json", "sarif", "github", "gitlab", "markdown"),
        "default: text",
    )
    add_choice(parser, "--fail-on", FAILURE_LEVELS, "the least severity that fails; default: info")
    parser.add_argument(
        "--fail-on-stale", action="store_true", help="fail if the baseline needs `--tighten`"
    )
    parser.add_argument("--diff", metavar="REF", help="only what is worse than at the merge base")
    parser.add_argument(
        "--stdin-filename", metavar="PATH", help="check standard input as the content of this file"
    )
    parser.add_argument(
        "--proposals", action="store_true", help="add the best block to extract to JSON findings"
    )
    parser.add_argument("--no-baseline", action="store_true", help="show recorded findings too")
    parser.add_argument(
        "--filter-paths", action="store_true", help="do not list named files that are not checked"
    )


def _add_extract_options(parser: ArgumentParser) -> None:
    parser.epilog = "Exits 0 after an edit, 1 when it refuses and changes nothing, and 2 on errors."
    parser.add_argument(
        "subject",
        metavar="FILE:LINE|FILE:FIRST-LAST",
        help="the best proposal for the function at LINE, or exactly these lines",
    )
    parser.add_argument("--name", help="of the new function; default: a suggestion")
    parser.add_argument("--dry-run", action="store_true", help="print the diff, and change nothing")
    _add_rule_options(parser)
    _add_measuring_options(parser)


def _add_report_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--since", metavar="REF", help="add the trend since a commit, or since a date as YYYY-MM-DD"
    )
    add_choice(parser, "--format", ("html", "json"), "default: html")
    parser.add_argument(
        "--output", type=Path, help="default: smellgauge-report.html, or standard output for JSON"
    )


def _add_measuring_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--jobs", type=parse_positive_integer, metavar="N", help="processes; default: all cores"
    )
    parser.add_argument("--no-cache", action="store_true", help="neither read nor write the cache")


def _create_choice_parser(valid: Collection[str]) -> Callable[[str], str]:
    def parse_choice(text: str) -> str:
        if text not in valid:
            raise ArgumentTypeError(format_unknown_name("value", text, valid))
        return text

    return parse_choice


def parse_names(text: str) -> list[str]:
    if names := text.replace(",", " ").split():
        return names
    raise ArgumentTypeError("expected at least one name")
