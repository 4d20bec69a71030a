"""Compares smellgauge's functions and counts with those of other tools, on directories of code.

python tests/benchmarks/agreement.py lizard|radon|complexipy DIRECTORY... [--show N]
python tests/benchmarks/agreement.py pmd DIRECTORY...      (needs `pmd` on the PATH)
"""

import argparse
import json
import random
import re
import subprocess
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from pmd_conventions import compute_pmd_metrics

from smellgauge.core.errors import UnmeasurableError
from smellgauge.core.facts import Entity
from smellgauge.languages import LIZARD_LANGUAGES, detect_language
from smellgauge.languages.c.declarators import KEYWORDS
from smellgauge.metrics.measure import measure_source
from smellgauge.system.files import decode_text, normalize_text, read_bytes
from smellgauge.workspace.file_classifier import classify_path

# Each of our class metrics, with PMD's.
PMD_METRICS = {"wmc": "WMC", "tcc": "TCC", "methods": None, "public_fields": "NOPA", "woc": "WOC"}


class PeerEntity(NamedTuple):
    name: str
    line: int
    end_line: int
    metrics: dict[str, float]


def measure_with_lizard(path: Path, text: str) -> Iterator[PeerEntity]:
    import lizard

    for function in lizard.analyze_file.analyze_source_code(path.name, text).function_list:
        name = re.split(r"::|\.", function.name)[-1].strip()
        if re.fullmatch(r"(?!anonymous__|__attribute__$)[~\w$#]+", name) and name not in KEYWORDS:
            metrics = {"cyclomatic": function.cyclomatic_complexity}
            yield PeerEntity(name, function.start_line, function.end_line, metrics)


def measure_with_radon(_: Path, text: str) -> Iterator[PeerEntity]:
    from radon.complexity import cc_visit

    for function in cc_visit(text):
        if function.letter != "C":
            yield PeerEntity(
                function.name,
                function.lineno,
                function.endline,
                {"cyclomatic": function.complexity},
            )


def measure_with_complexipy(_: Path, text: str) -> Iterator[PeerEntity]:
    from complexipy import code_complexity

    for function in code_complexity(text).functions:
        name = function.name.rpartition(":")[2]
        yield PeerEntity(
            name, function.line_start, function.line_end, {"cognitive": function.complexity}
        )


def measure_with_pmd(directory: Path) -> dict[Path, list[PeerEntity]]:
    """PMD's XPath rules cannot report a value, so generate one rule for each value."""
    values = {"WMC": range(200), "NOPA": range(30), "TCC": range(101), "WOC": range(101)}
    rules = "".join(
        f'<rule name="{name}_{n}" language="java" message="{name} {n}" '
        'class="net.sourceforge.pmd.lang.rule.xpath.XPathRule"><properties>'
        '<property name="xpath" value="/*/ClassDeclaration[@Interface=false()]'
        f"[round(pmd-java:metric('{name}') * {100 if len(span) == 101 else 1}) = {n}]\"/>"
        "</properties></rule>"
        for name, span in values.items()
        for n in span
    )
    with tempfile.NamedTemporaryFile("w", suffix=".xml") as ruleset:
        namespace = "http://pmd.sourceforge.net/ruleset/2.0.0"
        ruleset.write(f'<ruleset name="m" xmlns="{namespace}"><description/>{rules}</ruleset>')
        ruleset.flush()
        command = ["pmd", "check", "--no-cache", "-f", "json", "-R", ruleset.name, "-d", directory]
        report = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)
    metric_names = {pmd_name: name for name, pmd_name in PMD_METRICS.items()}
    found = {}
    for file in report["files"]:
        by_line: dict[int, dict[str, float]] = defaultdict(dict)
        for violation in file["violations"]:
            name, value = violation["description"].split()
            by_line[violation["beginline"]][metric_names[name]] = int(value) / (
                100 if name in "TCC WOC" else 1
            )
        path = Path(file["filename"])
        found[path] = [
            PeerEntity("", line, line, values_on_line) for line, values_on_line in by_line.items()
        ]
    return found


def find_matching_entity(peer_entity: PeerEntity, entities: list[Entity]) -> Entity | None:
    """Match by overlap, since the tools disagree on the first line of a declaration."""
    overlapping = [
        entity
        for entity in entities
        if peer_entity.name.lstrip("~#") in entity.name
        or (entity.line, entity.end_line) == peer_entity[1:3]
        if entity.header_lines[0] <= peer_entity.end_line and peer_entity.line <= entity.end_line
    ]
    return min(
        overlapping,
        key=lambda entity: (abs(entity.line - peer_entity.line), entity.name != peer_entity.name),
        default=None,
    )


def compare_with_peer(peer: str, directory: Path, show: int) -> None:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    notes: dict[str, list[str]] = defaultdict(list)
    classes = measure_with_pmd(directory) if peer == "pmd" else {}
    for path in sorted(directory.rglob("*.*")):
        dialect = detect_language(path.name)
        is_supported = dialect == {"pmd": "java", "lizard": dialect}.get(peer, "python")
        if not dialect or dialect in LIZARD_LANGUAGES or not is_supported:
            continue
        if classify_path(path.relative_to(directory).as_posix()):
            continue
        try:
            text = normalize_text(decode_text(read_bytes(path)))
            facts = measure_source(text, dialect)
            found = classes.get(path, []) if classes else list(PEERS[peer](path, text))
        except (UnmeasurableError, SyntaxError, ValueError) as error:
            notes["unreadable"].append(f"{path}: {error}")
            continue
        comparable = [e for e in facts.entities if (e.kind == "class") == (peer == "pmd")]
        count = counts[facts.language]
        count.update(files=1, functions=sum(entity.kind == "function" for entity in facts.entities))
        count.update(partial=bool(facts.unparsed_ranges), expected=len(found))
        notes["partial"] += [
            f"{path}:{first} to {last}" for first, last in facts.unparsed_ranges[:1]
        ]
        for peer_entity in found:
            if (entity_match := find_matching_entity(peer_entity, comparable)) is None:
                notes["missed"].append(f"{path}:{peer_entity.line} {peer_entity.name}")
                continue
            count["found"] += 1
            for metric, value in peer_entity.metrics.items():
                count[f"compared {metric}"] += 1
                if classes:
                    restated = compute_pmd_metrics(text, entity_match)[metric]
                    count[f"compared restated {metric}"] += 1
                    count[f"equal restated {metric}"] += abs(restated - value) < 0.0051
                if abs(entity_match.metrics[metric] - value) < 0.0051:
                    count[f"equal {metric}"] += 1
                else:
                    difference = (
                        f"{path}:{entity_match.line} {entity_match.metrics[metric]} against {value}"
                    )
                    notes[metric].append(difference)
    for language, count in counts.items():
        print(directory.name, language, format_summary(count))
    for topic, lines in notes.items():
        for line in random.Random(0).sample(lines, min(show, len(lines))):
            print(f"  {topic}: {line}")


def format_summary(count: Counter[str]) -> str:
    shares = [
        f"{key[9:]} equal {count['equal ' + key[9:]] / total:.1%}"
        for key, total in count.items()
        if key.startswith("compared ")
    ]
    found_share = count["found"] / (count["expected"] or 1)
    found = f"{count['found']}/{count['expected']} found ({found_share:.2%})"
    partial = f"{count['partial']}/{count['files']} files partial"
    return ", ".join([found, f"{count['functions']} functions in all", *shares, partial])


PEERS = {
    "lizard": measure_with_lizard,
    "radon": measure_with_radon,
    "complexipy": measure_with_complexipy,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", choices=[*PEERS, "pmd"])
    parser.add_argument("directories", nargs="+", type=Path)
    parser.add_argument("--show", type=int, default=0, help="examples of each disagreement")
    arguments = parser.parse_args()
    for directory in arguments.directories:
        compare_with_peer(arguments.peer, directory.resolve(), arguments.show)
