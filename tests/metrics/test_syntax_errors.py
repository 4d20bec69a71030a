import pytest

from smellgauge.metrics.measure import measure_source
from support.code import make_long_function

STATEMENTS = "".join(f"    x = v{index}(x)\n" for index in range(30))
FUNCTION = f"def f(x):\n{STATEMENTS}    return x\n"


@pytest.mark.parametrize(
    "statement", ["x = (v.\nfoo(x))", "x = [a +\n# why\n  b, '''\n)''']", "x = {1:\n\n2}"]
)
def test_dedented_continuation_line_is_parsed(statement):
    facts = measure_source(f"def f(x):\n    {statement}\n{STATEMENTS}", "python")
    assert facts.unparsed_ranges == []
    assert [entity.metrics["statements"] for entity in facts.entities] == [31]


@pytest.mark.parametrize("source", [f"x = foo(1,\n{FUNCTION}", FUNCTION.replace("f(x):", "f(x")])
def test_lost_function_makes_the_file_mostly_unparsed(source):
    facts = measure_source(source, "python")
    assert facts.is_mostly_unparsed
    assert facts.unparsed_ranges == [(1, source.count("\n"))]


@pytest.mark.parametrize(
    "source",
    [
        "x = = 1\n",
        f"x = = 1\n{FUNCTION}",
        FUNCTION.replace("v3(x)", "= 1"),
        f"{make_long_function()}x = foo(1,\n{FUNCTION}",
    ],
)
def test_local_error_is_partial(source):
    facts = measure_source(source, "python")
    assert facts.unparsed_ranges
    assert not facts.is_mostly_unparsed


@pytest.mark.parametrize(
    ("dialect", "template"),
    [("java", "class C {{\nvoid f() {{\nif (a) {{\n{0}}}\nvoid g() {{\n{0}}}\n}}\n"),
     ("c", "void f() {{\nif (a) {{\n{0}}}\nvoid g() {{\n{0}}}\n"),
     ("go", "package p\nfunc f() {{\nif a {{\n{0}}}\nfunc g() {{\n{0}}}\n")],
)  # fmt: skip
def test_function_after_an_unclosed_brace_is_measured_or_reported(dialect, template):
    source = template.format("h();\n" * 10)
    line = source[: source.index("g()")].count("\n") + 1
    facts = measure_source(source, dialect)
    is_measured = any(entity.name == "g" for entity in facts.entities)
    assert is_measured or any(first <= line <= last for first, last in facts.unparsed_ranges)


def test_error_node_around_measured_functions_loses_no_code():
    functions = "".join(
        f"int f{n}(int a)\n{{\n  return a;\n}}\nint g{n}(void);\n" for n in range(9)
    )
    facts = measure_source(f'extern "C" {{\n{functions}', "c-header")
    assert len(facts.entities) == 9
    assert not facts.is_mostly_unparsed


@pytest.mark.parametrize(
    ("dialect", "header", "footer"),
    [("rust", "fn f() {", "}"), ("kotlin", "fun f() {", "}"), ("swift", "func f() {", "}")],
)
def test_function_that_lizard_drops_is_reported(dialect, header, footer):
    source = f"{header}\n" + "  g(1)\n" * 9
    unclosed, closed = (measure_source(text, dialect) for text in (source, source + footer))
    assert (unclosed.unparsed_ranges, unclosed.is_mostly_unparsed) == ([(1, 10)], True)
    assert (closed.unparsed_ranges, closed.is_mostly_unparsed) == ([], False)


def test_function_in_a_rust_macro_is_not_a_syntax_error():
    source = "macro_rules! m {\n($name:ident) => {\nfn $name() {\ng();\n}\n};\n}\n"
    assert measure_source(source, "rust").unparsed_ranges == []
