"""The Python ensemble sees, under each name, what radon gave its training data."""

import ast

from hypothesis import given
from hypothesis import strategies as st
from radon.metrics import h_visit_ast
from radon.raw import analyze

from smellgauge.inference.detectors.radon_features import compute_radon_features

PIECES = (
    "",
    "# alone",
    "a = b + 1  # trailing",
    '"one line"',
    '"""two\n\n    lines"""',
    'a = """# no comment\n\n"""',
    "a = {\n  1: 2,  # inside\n\n  # alone inside\n}",
    "if a: b = 1; c = 2",
    "if a: b; c;",
    "a = (b := c[1:]); d: int",
    "rb'x' # not alone",
    'a = \'#;:(\' + "\\""',
    "if a:\n        pass",
    "a = 1 + \\\n  2",
    '("a"\n "b")',
)


@given(st.lists(st.sampled_from(PIECES), max_size=12))
def test_every_feature_is_radons_own_of_that_name(pieces):
    code = "\n    ".join(["def f():", *pieces, "return"])
    expected = analyze(code)._asdict() | h_visit_ast(ast.parse(code)).total._asdict()
    assert compute_radon_features(code) == expected


def test_code_that_does_not_parse_has_none():
    assert compute_radon_features("def f():\n    print 'two'") is None
