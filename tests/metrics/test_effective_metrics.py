"""The effective metrics leave out lists, flat dispatch and default values, and nothing else."""

import pytest

from support import measure_entities

WRAPPERS = {
    "python": "def f(self, x):\n {}",
    "javascript": "function f(x) {{ {} }}",
    "java": "class C {{ void f(int x) {{ {} }} }}",
    "csharp": "class C {{ void f(int x) {{ {} }} }}",
    "c": "void f(int x) {{ {} }}",
    "go": "package p\nfunc f(x int) error {{ {} }}",
    "rust": "fn f(x: i32) {{ {} }}",
    "ruby": "def f(x)\n{}\nend",
    "php": "<?php function f($x) {{ {} }}",
}
SWITCH = "switch (x) { case 1: a(); break; case 2: b(); break; case 3: c(); break; }"
# The language, the body, and its effective statements, cyclomatic and cognitive complexity.
CASES = {
    "calls on one object": ("python", "p.add(1)\n p.add(2)\n p.set(3)", (1, 1, 0)),
    "calls on two objects": ("python", "p.add(1)\n q.add(2)\n p.add(3)", (3, 1, 0)),
    "fields of one object": ("java", "this.a = 1; this.b = 2;", (1, 1, 0)),
    "calls with a key": ("c", 'add("a", 1); add("b", 2);', (1, 1, 0)),
    "calls without a key": ("c", "step(1); step(2);", (2, 1, 0)),
    "entries of a table": ("python", "t[1] = a\n t[2] = b", (1, 1, 0)),
    "variables": ("python", "a = 1\n a = 2", (2, 1, 0)),
    "calls of its own methods": ("javascript", "load(x); parse(x);", (2, 1, 0)),
    "a list ends with its block": ("python", "if x: p.a()\n p.b()", (3, 2, 1)),
    "bare declarations": ("c", "int a; int b; int c = 1;", (1, 1, 0)),
    "an option list": ("python", "if a: o.a = a\n if b: o.b = b\n if c: o.c = c", (2, 2, 1)),
    "independent branches": ("python", "if a: return 1\n if b: return 2", (4, 3, 2)),
    **{f"a switch in {name}": (name, SWITCH, (1, 2, 1)) for name in ("javascript", "java", "csharp", "c")},
    "a match": ("python", "match x:\n  case 1: return a\n  case 2: return b", (1, 2, 1)),
    "a long arm": ("c", "switch (x) { case 1: a(); b(); c(); d(); e(); }", (3, 2, 1)),
    "logic in an arm": ("c", "switch (x) { case 1: if (a) b(); }", (1, 3, 3)),
    "an elif dispatch": ("python", "if x == 1: a = 1\n elif x == 2: a = 2\n elif x == 3: a = 3", (2, 2, 1)),
    "an elif on another value": ("python", "if x == 1: a = 1\n elif y == 2: a = 2", (3, 3, 2)),
    "a dispatch by returns": ("python", "if isinstance(x, A): return 1\n if isinstance(x, B): return 2", (2, 2, 1)),
    "a chain of ternaries": ("javascript", "return a ? 1 : b ? 2 : c ? 3 : 4", (1, 4, 3)),
    "error checks": ("go", "if err != nil { return err }; a(); if err := b(); err != nil { return err }", (2, 1, 0)),
    "error handling": ("go", "if err != nil { retry() }", (2, 2, 1)),
    "a jump to cleanup": ("c", "if (x) goto done; done: return;", (3, 2, 1)),
    "default values": ("javascript", "return [a ?? 1, b || 2, (c || 0) + 1]", (1, 1, 0)),
    "a default value in Python": ("python", "return x or []", (1, 1, 0)),
    "a Boolean result": ("python", "return x < 1 or y", (1, 2, 1)),
    "a disjunction in Java": ("java", "boolean a = b || c;", (1, 2, 1)),
    "a disjunction in a condition": ("python", "if not (x or y): pass", (2, 3, 2)),
    "conditional markup": ("javascript", "return <p>{a && <b/>}{c && <i/>}</p>", (1, 1, 0)),
    "implied precedence": ("javascript", "if (a || b && c || d) e()", (2, 4, 3)),
    "stated precedence": ("javascript", "if (a || (b && c) || d) e()", (2, 4, 3)),
    "wrapped lines in Rust": ("rust", "let a = g(x,\n x)\n .h();\n if a { b(); }", (3, 2, None)),
    "a case in Ruby": ("ruby", "a = 1 +\n 2\ncase x\nwhen 1 then 2\nwhen 2 then 3\nend", (1, 2, None)),
    "error propagation in Rust": ("rust", "let a = g()?; h(a)?.i()?;", (2, 1, None)),
    "a match in Rust": ("rust", "match x { 1 => a(), 2 => b(), 3 => c(), _ => d() }", (2, 2, None)),
    "a group of operators in PHP": ("php", "if ($a && $b && $c) { return $x ? 1 : 2; }", (2, 4, None)),
    "one line of PHP": ("php", "$a = 1; $b = 2; return $a;", (3, 1, None)),
}  # fmt: skip


def measure_body(language, body):
    entities = measure_entities(WRAPPERS[language].format(body), language)
    return next(entity for entity in entities.values() if entity.name == "f").metrics


@pytest.mark.parametrize("case", CASES)
def test_effective_counts(case):
    language, body, expected = CASES[case]
    metrics = measure_body(language, body)
    names = "effective_statements", "effective_cyclomatic", "effective_cognitive"
    assert tuple(metrics.get(name) for name in names) == expected


@pytest.mark.parametrize(
    ("condition", "expected"),
    [("a && b || c", 2), ("x == 1 || x == 2 || x == 3", 0), ("(a ?? b) && g(c || d)", 1)],
)
def test_effective_operators(condition, expected):
    assert measure_body("javascript", f"if ({condition}) g()")["effective_operators"] == expected


@pytest.mark.parametrize(
    ("language", "source"),
    [
        ("python", "def f(a, b=1, *c, d: int = 2, e, **g): pass"),
        ("typescript", "function f(a, {b = 1}, c?: number, d = 1, ...e) {}"),
        ("csharp", "class C { void f(int a, int b, int c = 1) {} }"),
        ("cpp", "void f(int a, int b, int c = 1) {}"),
        ("go", "package p\nfunc f(a, b int, c ...int) {}"),
        ("kotlin", "fun f(a: Int, b: Int, c: Int = 1) {}"),
    ],
)
def test_required_parameters(language, source):
    *_, function = measure_entities(source, language).values()
    assert function.metrics["required_parameters"] == 2


def test_a_class_is_as_large_as_its_methods_and_their_closures():
    source = """
        class Outer:
            TABLE = [1, 2]
            def run(self):
                def step(): return 1
                return step()
            class Inner:
                def run(self): return 2
    """
    entities = measure_entities(source)
    assert [entities[n].metrics["effective_statements"] for n in ("Outer", "Outer.Inner")] == [3, 1]


@pytest.mark.parametrize(
    ("language", "source", "expected"),
    [
        ("tsx", "const View = memo(forwardRef(function () { a() }))", "View"),
        ("javascript", "this.save = _.debounce(() => { a() }, 9)", "save"),
        ("javascript", "x = <a onClick={() => { a() }} />", "onClick"),
        ("javascript", "const rows = items.map(() => { a() })", "<lambda>"),
        ("javascript", "const id = listen('x', () => { a() })", "<lambda>"),
        ("go", "package p\nvar c = C{Run: func() { a() }}", "Run"),
        ("go", "package p\nvar load = sync.OnceFunc(func() { a() })", "load"),
        ("go", "package p\nfunc f() { err := retry(func() { a() }) }", "<lambda>"),
        ("java", "class C { C() { this.task = wrap(() -> { a(); }); } }", "task"),
        ("csharp", "class C { C() { var task = Wrap(() => { A(); }); } }", "task"),
        ("cpp", "auto task = wrap([]() { a(); });", "task"),
    ],
)
def test_a_callback_takes_the_name_that_it_is_assigned_to(language, source, expected):
    *_, callback = measure_entities(source, language).values()
    assert callback.name == callback.qualified_name.rpartition(".")[2] == expected
