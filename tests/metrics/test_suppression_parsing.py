import pytest

from smellgauge.metrics.measure import measure_source


def parse_comment(comment: str, dialect: str = "c"):
    return measure_source(f"{comment}\n", dialect).suppressions


@pytest.mark.parametrize("dialect", ["c", "rust"])
@pytest.mark.parametrize(
    ("comment", "whole_file", "rules"),
    [
        ("// smellgauge: ignore", False, None),
        ("/* smellgauge: ignore */", False, None),
        ("// smellgauge: ignore -- a lookup table", False, None),
        ("// smellgauge: ignore // NOLINT", False, None),
        ("// smellgauge: ignore\n// A lookup table.", False, None),
        ("// smellgauge: ignore-file", True, None),
        ("// smellgauge:ignore-file [a]", True, ["a"]),
        ("// NOLINT smellgauge: ignore[a, b-c] a lookup table", False, ["a", "b-c"]),
        ("// smellgauge:\n// ignore[a]", False, ["a"]),
        ("// smellgauge: ignore\n// [a]", False, ["a"]),
        ("// smellgauge: ignore[a,\n// b]", False, ["a", "b"]),
        ("/* smellgauge: ignore[a,\n * b] */", False, ["a", "b"]),
    ],
)
def test_valid_directive(comment, whole_file, rules, dialect):
    (parsed,) = parse_comment(comment, dialect)
    assert (parsed.line, parsed.whole_file, parsed.rules) == (1, whole_file, rules)
    assert parsed.error is None


@pytest.mark.parametrize("dialect", ["c", "rust"])
@pytest.mark.parametrize(
    "directive",
    [
        *(f"smellgauge: ignore{suffix}" for suffix in ("(a)", ": a", "=a", " a", "[]", "[a", "d")),
        "smellgauge: ignore[,]",
        "smellgauge: ignore[a\n// see [1]",
        "smellgauge: ignore-next-line",
        "smellgauge: ingore[a]",
        "smellgauge: disable",
        "smellgauge: Ignore",
        "SmellGauge: ignore[a]",
        "smellgauge : ignore",
        "smellgauge ignore[a]",
        "smellgauge-disable",
    ],
)
def test_malformed_directive_suppresses_nothing(directive, dialect):
    (parsed,) = parse_comment(f"// {directive}", dialect)
    assert parsed.rules == []
    assert "write `smellgauge: ignore[rule, ...]`" in parsed.error


@pytest.mark.parametrize("keyword", ["ignore_file", "ignore file", "ignore-file(a)"])
def test_malformed_file_directive_suggests_the_file_keyword(keyword):
    (parsed,) = parse_comment(f"# smellgauge: {keyword}", "python")
    assert parsed.rules == []
    assert "write `smellgauge: ignore-file[rule, ...]`" in parsed.error


@pytest.mark.parametrize(
    "text",
    [
        "smellgauge: a tool",
        "smellgauge: offers thresholds",
        "Make smellgauge ignore this directory.",
        "Write `smellgauge: ignore` to suppress.",
    ],
)
def test_prose_is_not_a_directive(text):
    assert parse_comment(f"// {text}") == []


def test_php_inline_directive():
    source = "<?php\nfunction /* smellgauge: ignore[a] */ f($x) { return $x; } ?>\n"
    facts = measure_source(source, "php")
    assert [(entity.name, entity.line) for entity in facts.entities] == [("f", 2)]
    assert [(parsed.line, parsed.rules) for parsed in facts.suppressions] == [(2, ["a"])]


@pytest.mark.parametrize(("comment", "entity_count"), [("", 0), ("# smellgauge: ignore[a]", 1)])
def test_directive_disables_pruning(comment, entity_count):
    facts = measure_source(f"def f(): pass  {comment}\n", "python", prune_small_entities=True)
    assert len(facts.entities) == entity_count
