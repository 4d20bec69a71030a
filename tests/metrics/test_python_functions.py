from textwrap import dedent, indent

import pytest

from smellgauge.core.facts import Trait
from smellgauge.metrics.measure import measure_source
from support import measure_entities, pick_metrics

# A body, then its cyclomatic complexity, cognitive complexity and nesting.
FLOW = [
    ("return x", 1, 0, 0),
    ("if x: a()\nelif y: b()\nelif z: c()\nelse: d()", 4, 4, 1),
    ("if x:\n  a()\nelse:\n  if y: b()", 3, 4, 2),
    ("for a in x:\n  while a:\n    if a: break", 4, 6, 3),
    ("for a in x: pass\nelse: b()", 2, 2, 1),
    ("async for a in x:\n  async with a: await a", 2, 1, 1),
    ("try: a()\nfinally: b()", 1, 0, 0),
    ("try: a()\nexcept A: b()\nexcept B: c()\nelse: d()", 3, 2, 1),
    ("try: a()\nexcept* A: b()\nexcept* B: c()", 3, 2, 1),
    ("with a as b:\n  assert b", 1, 0, 0),
    ("return a and b and c", 3, 1, 0),
    ("return a or b and c or d", 4, 3, 0),
    ("return a if x else b if y else c", 3, 3, 0),
    ("return [a for a in x if a for b in a]", 4, 3, 0),
    ("return f'{a if x else b:{w or 1}}'", 3, 2, 0),
    ("f'{a if x else b}'", 2, 1, 0),
    ("return 'if a and {b or c}'", 1, 0, 0),
    ("return map(lambda a: 1 if a else 0, x)", 2, 2, 0),
    ("return f(x - 1)", 1, 1, 0),
    ("match x:\n  case 1 | 2: a()\n  case [b] if b: a()\n  case _: a()", 4, 2, 1),
    ("match x:\n  case K.A: a()\n  case other: a()", 2, 1, 1),
    ("match x:\n  case (_): a()", 1, 1, 1),
    ("match x:\n  case (a,): a()\n  case b, : a()\n  case _ as c: a()", 3, 1, 1),
    ("match x:\n  case _ if y: a()", 2, 2, 1),
    ("if x: a()\n# why\nelse: b()", 2, 2, 1),
]


def measure_body(body: str):
    return measure_entities(f"async def f(x):\n{indent(body, '  ')}\n")["f"]


@pytest.mark.parametrize(("body", "cyclomatic", "cognitive", "nesting"), FLOW)
def test_control_flow(body, cyclomatic, cognitive, nesting):
    expected = {"cyclomatic": cyclomatic, "cognitive": cognitive, "nesting": nesting}
    assert pick_metrics(measure_body(body), expected) == expected


def test_cyclomatic_variants():
    found = measure_body("match x:\n  case 1: a()\n  case 2: a()\n  case 3: return a and b")
    expected = {"cyclomatic": 5, "cyclomatic_plain": 4, "cyclomatic_modified": 3}
    assert pick_metrics(found, expected) == expected


@pytest.mark.parametrize(
    ("source", "count"),
    [
        ("def f(a: dict[str, tuple[int, int]], b=(1, 2),\n): pass", 2),
        ("def f(a, /, b, *, c): pass", 3),
        ("def f(*args: int, **options): pass", 2),
        ("def f(a,  # one, two\n b): pass", 2),
        ("def f[T, U](a=lambda p, q: p): pass", 1),
        ("def f(self, a): pass", 2),
        ("class C:\n def f(this, a): pass", 1),
        ("class C:\n @classmethod\n def f(cls, a): pass", 1),
        ("class C:\n @staticmethod\n def f(a, b): pass", 2),
        ("class C:\n def f(*args): pass", 1),
        ("class C:\n if X:\n  def f(self): pass", 0),
    ],
)
def test_parameters(source, count):
    assert [
        e.metrics["parameters"] for e in measure_entities(source).values() if e.name == "f"
    ] == [count]


def test_lines_and_names():
    found = measure_entities('''
        @decorated
        def f(
            a, b,
        ):
            """A docstring.

            It goes on."""
            import os
            global g

            # A comment.
            g = c, (d, *e) = os.stat(  # Another.
                LIMIT,
            )
            with open(a) as h:
                return os.stat(h, key=b)
            # A last one.
    ''')["f"]
    expected = {"code_lines": 10, "executable_lines": 4, "declaration_lines": 4, "statements": 5}
    expected |= {"locals": 4, "calls": 2, "inputs": 5}
    assert pick_metrics(found, expected) == expected
    assert (found.line, found.column, found.end_column, found.end_line) == (3, 5, 6, 17)


def test_halstead():
    found = measure_entities("def f(a):\n    return a + a * 2")["f"]
    # def ( return + *, on f a a a 2: 10 * log2(8) * (5 / 2) * (5 / 3)
    expected = {"halstead_operators": 5, "halstead_operands": 5, "halstead_effort": 125}
    expected |= {"halstead_distinct_operators": 5, "halstead_distinct_operands": 3}
    assert pick_metrics(found, expected) == expected


def test_match_captures_are_locals():
    found = measure_body("match x:\n  case P(k=a, j=[b, *c]) | {'k': K.V, **d} as e: pass")
    assert found.metrics["locals"] == 5


def test_a_nested_function_owns_its_decisions_and_lines():
    found = measure_entities("""
        def outer(app):
            if app:
                @app.route("/" if app.root else "/x")
                def inner(request):
                    if request:
                        return 1
                    return 2
            return app
    """)
    outer, inner = found["outer"].metrics, found["outer.inner"].metrics
    assert (outer["cyclomatic"], outer["code_lines"]) == (3, 5)
    assert (inner["cyclomatic"], inner["code_lines"], inner["nesting"]) == (2, 4, 1)


def test_same_name_functions_are_distinct_and_overloads_are_skipped():
    facts = measure_source(
        dedent("""
            import typing as t
            @t.overload
            def f(a: int): ...
            if X:
                def f(a): return a or 1
            else:
                def f(a): return a
        """),
        "python",
    )
    assert [(e.line, e.metrics["cyclomatic"]) for e in facts.entities] == [(6, 2), (8, 1)]


@pytest.mark.parametrize(
    "source", ['def f(x):\n  print "a" if x else "b"\n', "def f[T](x): return x or T"]
)
def test_old_and_new_syntax(source):
    assert measure_entities(source)["f"].metrics["cyclomatic"] == 2


def test_columns_count_code_points():
    found = measure_entities("x = '😀é'\nclass É: 'é'\n")["É"]
    assert (found.line, found.column, found.end_column) == (2, 7, 8)


@pytest.mark.parametrize("body", ["pass", "...", "'Doc.'", "'Doc.'; raise NotImplementedError(x)"])
def test_stubs(body):
    assert Trait.STUB in measure_body(body).traits
    assert Trait.STUB not in measure_body(f"a(); {body}").traits
