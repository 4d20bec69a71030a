import pytest

from smellgauge.config.registry import load_shipped_rules
from smellgauge.config.rule_reference import render_rule_reference
from smellgauge.languages import get_language
from support import CHECKOUT, get_findings, get_flagged, run_cli, write_files
from support.code import (
    make_complex_function,
    make_hierarchy,
    make_large_class,
    make_long_function,
    make_wide_function,
)


def make_fields(count):
    return "".join(f"    f{n} = 0\n" for n in range(count))


def make_protocol(count):
    return "class S(Protocol):\n" + "".join(f"    def m{n}(self): ...\n" for n in range(count))


def make_nested_function(depth):
    return (
        "def S(x):\n" + "".join(f"{' ' * n}if x:\n" for n in range(1, depth + 1)) + " " * 30 + "x"
    )


def make_hub(count):
    others = "".join(f"class U{n}: s = S\n" for n in range(count))
    return f"{others}class S: all = {', '.join(f'U{n}' for n in range(count))}\n"


def make_subclass(overridden):
    own = "".join(f"    def m{n}(self): return 0\n" for n in range(9 - overridden, 12))
    return f"{make_large_class('B', 9)}class S(B):\n{own}"


def make_multifaceted_class(count):
    names = ", ".join(f"self._f{n}" for n in range(count))
    return make_large_class("S", count, count) + f"    def __init__(self): {names} = load()\n"


def make_condition(operators):
    return f"def S(a):\n    if {' and '.join(f'a.b{n}' for n in range(operators + 1))}: pass"


def make_brain_method(variables):
    steps = "".join(f"   v{n % variables} = a if a else {n}\n" for n in range(70))
    return f"def S(a):\n if a:\n  while a:\n{steps}   if a: pass\n"


def make_envious_method(foreign, own):
    used = [f"other.f{n}" for n in range(foreign)] + [f"self.f{n}" for n in range(own)]
    return f"class C:\n def S(self, other): return {', '.join(used)}"


# For each rule at its fixed limits: `S` with the smell, and an innocent look-alike.
CASES = {
    "long-method": (make_long_function("S", 52), make_long_function("S", 51)),
    "complex-method": (make_complex_function("S", 20), make_complex_function("S", 19)),
    "cognitive-complexity": (make_complex_function("S", 26), make_complex_function("S", 25)),
    "deep-nesting": (make_nested_function(6), make_nested_function(5)),
    "long-parameter-list": (make_wide_function("S", 8), make_wide_function("S", 7)),
    "large-class": (make_large_class("S", 301), make_large_class("S", 300)),
    "god-class": (make_large_class("S", 251, fields=4), make_large_class("S", 251, fields=2)),
    "lazy-class": (make_large_class("S", 2), "class S(Exception): pass"),
    "swiss-army-knife": (make_protocol(11), make_large_class("S", 11)),
    "refused-bequest": (make_subclass(3), make_subclass(2)),
    "class-data-should-be-private": ("class S: x = 0", "class S: X = _x = 0"),
    "multifaceted-abstraction": (make_multifaceted_class(8), make_multifaceted_class(7)),
    "unnecessary-abstraction": ("class S: x = 0", "class S:\n def __call__(self): 1"),
    "broken-modularization": (
        f"class S:\n{make_fields(4)}",
        f"@dataclass\nclass S:\n{make_fields(4)}",
    ),
    "hub-like-modularization": (make_hub(21), make_hub(20)),
    "deep-hierarchy": (
        make_hierarchy(6) + "class S(C6): pass",
        make_hierarchy(5) + "class S(C5): pass",
    ),
    "complex-conditional": (make_condition(6), make_condition(5)),
    "brain-method": (make_brain_method(8), make_brain_method(7)),
    "feature-envy": (make_envious_method(6, 2), make_envious_method(6, 3)),
    "data-class": (
        f"class S:\n{make_fields(6)}",
        f"class S:\n{make_fields(6)}{make_large_class('S', 3)[9:]}",
    ),
    "long-message-chain": ("def S(a): a.b.c().d.e.f", "def S(a): a.b(1).c(2).d(3).e(4).f(5)"),
    "large-file": (
        make_long_function("a", 500) + make_long_function("b", 501),
        make_long_function("a", 2000),
    ),
}


@pytest.mark.parametrize("rule", load_shipped_rules().values(), ids=lambda rule: rule.id)
def test_the_bad_example_is_reported_and_the_good_one_is_not(project, rule):
    example = rule.example
    extension = get_language(example.language).extensions[0]
    settings = "".join(f"limits.{rule.id}.{name} = {n}\n" for name, n in example.limits.items())
    files = {f"bad/a{extension}": example.bad, f"good/a{extension}": example.good}
    for name, text in example.other_files.items():
        files |= {f"bad/{name}": text, f"good/{name}": text}
    write_files(project, files | {f"{name}/smellgauge.toml": settings for name in ("bad", "good")})
    result = run_cli("check", "--thresholds", "fixed", "--select", rule.id, "--format", "json")
    assert {finding["path"] for finding in result.json["findings"]} == {f"bad/a{extension}"}
    assert result.json["partial"] == []


@pytest.mark.parametrize("rule", CASES)
def test_the_boundary_of_each_fixed_limit(project, rule):
    smelly, innocent = CASES[rule]
    write_files(project, {"smelly.py": smelly, "innocent.py": innocent})
    found = get_findings("--thresholds", "fixed", "--select", rule)
    assert [e["path"] for e in found if e["entity"] in ("S", "C.S", e["path"])] == ["smelly.py"]


def test_a_stronger_rule_replaces_those_it_implies(project):
    write_files(project, {"a.py": make_large_class(fields=50)})
    assert get_flagged("--thresholds", "fixed") == [("Big", "god-class")]
    assert get_flagged("--thresholds", "fixed", "--ignore", "god-class") == [("Big", "large-class")]


def test_an_override_is_not_blamed_for_its_signature(project):
    method = make_wide_function(indent="    ")
    write_files(
        project, {"a.py": f"class A:\n{method}", "b.py": f"from a import A\nclass B(A):\n{method}"}
    )
    assert get_flagged("--select", "long-parameter-list") == [("A.wide", "long-parameter-list")]
    assert get_flagged("--select", "long-parameter-list", "b.py") == []


OWN_RULE = """
    title = "Busy"
    applies-to = "function"
    when = "(calls > LIMIT or locals > 9) and not (parameters > 0 or nesting >= 1)"
    explanation = "Too much at once."
    advice = "Do less."
    limits.calls = { fixed = 2, band = [1, 5] }
"""


def test_a_new_smell_takes_no_python(project):
    source = "def f(): a(); b(); c()\ndef g(x): a(); b(); c()\ndef h(): a(); b()"
    write_files(project, {".smellgauge/rules/busy.toml": OWN_RULE, "a.py": source})
    [found] = get_findings()
    assert found["message"] == (
        "`f` has 3 distinct calls (limit 2, fixed), 0 parameters and blocks nested 0 deep. Do less."
    )


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("advice", "advise", "unknown key `advise`; did you mean `advice`?"),
        ("locals", "local", "`when`: unknown metric `local`; did you mean `locals`?"),
        ('"function"', '"functions"', "`applies-to`: unknown kind `functions`; did you mean"),
        ("> LIMIT", "> limit", "did you mean `LIMIT`?"),
        ("locals > 9", "__import__('os')", "cannot read `__import__('os')`"),
        ("fixed = 2", "fixed = 9", "`limits.calls`: `band` must be"),
        ("band =", "bands =", "`limits.calls`: unknown key `bands`; did you mean `band`?"),
        ("limits.calls", "limits.call", "did you mean `calls`?"),
        ("title", 'replaces = ["busy"]\ntitle', "leads back to `busy`"),
        ("title", 'exempt.tests = ""\ntitle', "did you mean `test`?"),
        ('title = "Busy"', "", "missing required field `title`"),
    ],
)
def test_a_wrong_rule_file_is_named(project, old, new, message):
    write_files(project, {".smellgauge/rules/busy.toml": OWN_RULE.replace(old, new)})
    result = run_cli("check")
    assert result.code == 2
    assert "busy.toml" in result.err
    assert message in result.err


def test_the_reference_is_generated_from_the_rules():
    assert (CHECKOUT / "docs/rules.md").read_text() == render_rule_reference()
