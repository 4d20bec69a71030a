"""Measures recall: copies each Python function of 20 statements or more, and edits the copy.

python tests/benchmarks/planted_copies.py DIRECTORY...
"""

import ast
import copy
import random
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

from smellgauge.checks.copy_groups import get_copy_metrics
from smellgauge.checks.matching import evaluate_condition
from smellgauge.checks.thresholds import ThresholdResolver
from smellgauge.config.registry import load_shipped_rules
from smellgauge.index.copy_index import CopyIndex
from smellgauge.metrics.measure import measure_source

MIN_STATEMENTS = 20
RANDOM = random.Random(0)


def rename_variables(function: ast.FunctionDef) -> None:
    """Rename every parameter and local variable, and change every string and integer."""
    nodes = list(ast.walk(function))
    names = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    names |= {node.arg for node in nodes if isinstance(node, ast.arg)}
    for node in nodes:
        if isinstance(node, ast.Name) and node.id in names:
            node.id += "_2"
        elif isinstance(node, ast.arg):
            node.arg += "_2"
        elif isinstance(node, ast.Constant) and type(node.value) in (str, int):
            node.value = f"{node.value}2" if isinstance(node.value, str) else 12345


def edit_statement(function: ast.FunctionDef, removed_count: int, added_count: int) -> None:
    block, position = RANDOM.choice(
        [
            (block, position)
            for node in ast.walk(function)
            if isinstance(block := getattr(node, "body", None), list)
            for position, statement in enumerate(block)
            if not hasattr(statement, "body") and len(block) + added_count > removed_count
        ]
    )
    block[position : position + removed_count] = ast.parse("audit(x % 7)").body * added_count


EDITS: dict[str, Callable[[ast.FunctionDef], None]] = {
    "exact": lambda _: None,
    "renamed": rename_variables,
    "added": lambda function: edit_statement(function, 0, 1),
    "removed": lambda function: edit_statement(function, 1, 0),
    "changed": lambda function: edit_statement(function, 1, 1),
}


def iter_long_functions(source: str) -> Iterator[ast.FunctionDef]:
    for node in ast.parse(source).body:
        for member in node.body if isinstance(node, ast.ClassDef) else [node]:
            if isinstance(member, ast.FunctionDef):
                statement_count = sum(isinstance(n, ast.stmt) for n in ast.walk(member)) - 1
                if statement_count - bool(ast.get_docstring(member)) >= MIN_STATEMENTS:
                    yield member


def is_copy_found(index: CopyIndex, function: ast.FunctionDef, path: str) -> bool:
    rule = load_shipped_rules()["duplicate-code"]
    limits = ThresholdResolver("fixed", None, {}).get_static_thresholds(rule)
    index.update_file("planted.py", measure_source(ast.unparse(function), "python"))
    return any(
        other.path == path and evaluate_condition(rule, get_copy_metrics(similarity), limits)
        for planted in index.get_functions("planted.py")
        for other, similarity in index.find_matches(planted)
    )


def print_recall(directories: list[str]) -> None:
    sources = {str(p): p.read_text() for d in directories for p in sorted(Path(d).rglob("*.py"))}
    index, found = CopyIndex(), Counter[str]()
    for path, source in sources.items():
        index.update_file(path, measure_source(source, "python"))
    functions = [(path, f) for path, source in sources.items() for f in iter_long_functions(source)]
    for path, function in functions:
        for name, apply_edit in EDITS.items():
            apply_edit(planted := copy.deepcopy(function))
            found[name] += (is_found := is_copy_found(index, planted, path))
            if not is_found:
                print(f"missed ({name}): {path}:{function.lineno} {function.name}")
    for name in EDITS:
        print(f"{name}: {found[name]} of {len(functions)}")


if __name__ == "__main__":
    print_recall(sys.argv[1:])
