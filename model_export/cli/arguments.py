"""The command-line arguments of `python -m model_export`. Imports no training library."""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from pathlib import Path

from smellgauge.cli.arguments import add_choice, parse_names, parse_positive_integer

PROGRAM = "python -m model_export"
TRAINERS = ("distilled", "straight-through", "critic", "paper")
COMMANDS = {
    "refresh": "adapt the model to a history, and replace its limits on a clear win (the default)",
    "mine": "measure and label a history, and save the dataset",
    "calibrate": "find statistical thresholds for each metric",
    "train": "build models from mined data alone",
    "evaluate": "score the model in use, or trainers by the generator paper's protocol",
    "detectors": "adapt the detectors to your verdicts, set their encoder up, or train them anew",
}


def parse_arguments(argv: Sequence[str]) -> Namespace:
    parser = ArgumentParser(
        PROGRAM,
        description="Learns thresholds from defect history.",
        epilog=f"`{PROGRAM} [REPO...] [OPTION...]` is short for `refresh`.",
    )
    subparsers = parser.add_subparsers(dest="command", metavar="COMMAND")
    commands = {name: subparsers.add_parser(name, help=value) for name, value in COMMANDS.items()}
    _add_detector_options(commands.pop("detectors"))
    for name, command in commands.items():
        _add_mining_options(command)
        if name != "mine":
            command.add_argument(
                "--data", type=Path, metavar="DIR", help="the output directory of `mine`"
            )
            command.add_argument(
                "--budget", type=_parse_fraction, help="the fraction of code to flag, as 0.03"
            )
    for name in ("refresh", "mine", "train"):
        commands[name].add_argument(
            "--output", type=Path, metavar="DIR", help="the output directory"
        )
    for name in ("refresh", "train", "evaluate"):
        commands[name].add_argument("--seed", type=_parse_seed, default=0)
    for name in ("calibrate", "evaluate"):
        add_choice(commands[name], "--format", ("text", "json"), "default: text")
    commands["refresh"].add_argument(
        "--dry-run", action="store_true", help="report what would change, and write nothing"
    )
    add_choice(commands["refresh"], "--trainer", TRAINERS[:-1], "default: distilled")
    add_choice(commands["train"], "--trainer", TRAINERS, "default: the best on validation")
    commands["evaluate"].add_argument("--trainer", action="append", choices=TRAINERS)
    _add_table_options(commands["calibrate"])
    has_command = argv[:1] and argv[0] in (*COMMANDS, "-h", "--help")
    return parser.parse_args(argv if has_command else ["refresh", *argv])


def _add_mining_options(parser: ArgumentParser) -> None:
    parser.add_argument("repositories", nargs="*", type=Path, metavar="REPO", help="default: .")
    group = parser.add_argument_group("mining")
    add = group.add_argument
    add("--languages", type=parse_names, default=[], metavar="NAME,...", help="default: all")
    add("--fix-pattern", type=_parse_pattern, metavar="REGEX", help="matches the messages of fixes")
    add("--issues", type=Path, metavar="FILE", help="a Jira or GitHub issue export")
    add(
        "--window",
        type=parse_positive_integer,
        metavar="MONTHS",
        help="how long after a snapshot fixes count",
    )
    add(
        "--snapshots",
        type=parse_positive_integer,
        default=8,
        metavar="N",
        help="default: the latest 8",
    )
    add("--sampling", choices=("snapshot", "before-report"), default="snapshot")
    add("--peer", action="append", choices=("lizard", "ruff"), default=[], help="compare with it")
    add("--jobs", type=parse_positive_integer, metavar="N", help="processes; default: all cores")


def _add_table_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--table",
        type=Path,
        nargs="+",
        action="extend",
        metavar="FILE",
        help="one for each project",
    )
    add("--label", metavar="COLUMN", help="the table's column that marks faulty rows")
    add("--drop", type=lambda value: value.split(","), default=[], metavar="COLUMN,...")
    add(
        "--precision", type=_parse_fraction, help="set the warning level by this, not by the budget"
    )


def _add_detector_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("action", nargs="?", choices=("adapt", "prepare", "train", "study"), default="adapt")
    add("--labels", type=Path, metavar="FILE", help="adapt: a table of path, line, rule and label")
    add("--data", type=Path, metavar="DIR", help="train, study: the public labelled sets")
    add("--sources", type=Path, metavar="DIR", help="train, study: clones of the labelled code")
    add("--encoder", metavar="NAME|DIR", help="default: that of the shipped heads")
    components = ("ensemble", "embedding", "transfer", "verdicts")
    add("--only", action="append", choices=components, help="train, study: just this part")
    add(
        "--repeats", type=parse_positive_integer, default=3, help="study: of the 10-fold validation"
    )
    add("--output", type=Path, metavar="DIR", help="the output directory")
    add_choice(parser, "--format", ("text", "json"), "default: text")
    parser.set_defaults(repositories=[], languages=[], jobs=None)


def _parse_fraction(value: str) -> float:
    if not re.fullmatch(r"0?\.\d*[1-9]\d*", value):
        raise ArgumentTypeError(f"expected a fraction between 0 and 1, as 0.05, got `{value}`")
    return float(value)


def _parse_seed(value: str) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", value):
        raise ArgumentTypeError(f"expected an integer from 0 to 999999999, got `{value}`")
    return int(value)


def _parse_pattern(value: str) -> re.Pattern[str]:
    try:
        return re.compile(value, re.IGNORECASE | re.MULTILINE)
    except re.error as error:
        raise ArgumentTypeError(f"not a regular expression: {error}") from error
