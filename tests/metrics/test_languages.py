"""Language-specific constructs, including those that simpler tools miss."""

from textwrap import dedent

import pytest

from smellgauge.core.facts import Trait
from smellgauge.metrics.measure import measure_source
from smellgauge.system.files import decode_text
from support import measure_entities, pick_metrics

LAMBDA = "<lambda>"
# A dialect, source, and each function's name, cyclomatic complexity and parameters.
FUNCTIONS = [
    ("java", "record R(int a) { R { if (a < 0) f(); } }", [("R", 2, 0)]),
    ("java", "class C { static { if (a) b(); } { if (a) b(); } void var(int record) {} }", [("var", 1, 1)]),
    ("java", "interface I { void a(); default <T> T b(I this, Map<A, ?> m, T... r) { return null; } }", [("b", 1, 2)]),
    ("java", "class C { void f() { g(a -> a ? 1 : 0); Runnable r = () -> { while (a) {} }; } }", [("f", 2, 0), ("r", 2, 0)]),
    ("java", "class C { Object o = new O() { void g() { if (a) {} } }; }", [("g", 2, 0)]),
    ("java", "class C { int f() { return switch (x) { case 1, 2 -> 1; case A a when b -> 2; case null, default -> 3; }; } }", [("f", 4, 0)]),
    ("java", 'class C { void f() { try (var a = b()) {} catch (A | B e) {} finally {} s = """\n if } """; } }', [("f", 2, 0)]),
    ("csharp", "class C(int a) { int? F(int? b, params int[] c) => b?.X ?? a; }", [("F", 2, 2)]),
    ("csharp", "class C { int A { get; set; } int B => a ? 1 : 0; int D { get { return 1; } set => d ??= value; } }", [("B", 2, 0), ("D", 1, 0), ("D", 2, 0)]),
    ("csharp", "class C { int this[int i] => i; ~C() {} public static C operator +(C a, C b) => a; }", [("this[]", 1, 1), ("~C", 1, 0), ("operator +", 1, 2)]),
    ("csharp", "class C { void F() { int G(int a) => a > 0 ? 1 : 0; H(x => { if (x) {} }, delegate (int a, int b) {}); } }", [("F", 1, 0), ("G", 2, 1), (LAMBDA, 2, 1), (LAMBDA, 1, 2)]),
    ("csharp", "class C { int F() => x switch { 1 or 2 => 1, > 3 when a => 2, _ => 3 }; }", [("F", 4, 0)]),
    ("csharp", 'class C { void F() { try {} catch (E) when (a) {} s = $"{(a ? 1 : 0)} if" + @"\\" + """ } """; } }', [("F", 4, 0)]),
    ("csharp", "class C {\n#if A\n void F(int a) {\n#else\n void F() {\n#endif\n }\n#if A\n void G() {}\n#else\n void G(int a) {}\n#endif\n}", [("F", 1, 1), ("G", 1, 0), ("G", 1, 1)]),
    ("c", "int f(void) { return 0; }\nint g(const char *a, ...) { do {} while (a); }", [("f", 1, 0), ("g", 2, 2)]),
    ("c", "#ifdef A\nint f(int a) {\n#elif B\nint f(long a) {\n#else\nint f() {\n#endif\n return a && b; }", [("f", 2, 1)]),
    ("c", "#ifdef A\nint f(void) { return 1; }\n#else\nint f(void) { return a ? 1 : 0; }\n#endif", [("f", 1, 0), ("f", 2, 0)]),
    ("c", "void f() {\n#if A\n if (a) {\n#endif\n b();\n#if A\n }\n#endif\n}\nvoid g() {}", [("f", 2, 0), ("g", 1, 0)]),
    ("c", "void f() {\n if (a\n#if B\n || b\n#endif\n ) {}\n#if 0\n if (it's { broken\n#endif\n}", [("f", 3, 0)]),
    ("c", "#define A(x) { \\\n if (x) /* a\n b */ }\nvoid f() {}", [("f", 1, 0)]),
    ("c", "int f(a, b)\n int a;\n char *b;\n{ return a; }\nmain(c)\nint (*c)();\n{ if (c) {} }", [("f", 1, 2), ("main", 2, 1)]),
    ("c", "int (f)(int a) {}\nint API(g)(int a, int b) {}\nvoid (*h(int a))(int, int) {}\nint k PARAMS((int a)) {}", [("f", 1, 1), ("g", 1, 2), ("h", 1, 1), ("k", 1, 1)]),
    ("c", "int f(int a) {\n  if (a < 0)\n  QUIET(\"sign\")\n  {\n    return 1;\n  }\n}", [("f", 2, 1)]),
    ("c", "EXPORT ALIGNED(4) static int f(void) {}\nint WINAPI g(int a) {}\nAPI name_t *h(void) PURE {}\nBOOL\nk(void) {}", [("f", 1, 0), ("g", 1, 1), ("h", 1, 0), ("k", 1, 0)]),
    ("c", "void f() {\n LOCK(a)\n BEGIN\n if (a) {}\n list_for_each(p, q) { if (p) {} }\n va_arg(a, struct b *);\n END\n}", [("f", 3, 0)]),
    ("c", "ISR(timer) { if (a) {} }", [("ISR(timer)", 2, 0)]),
    ("cpp", "template <class T> T A<T>::f(std::map<int, int> a, T &&b) try { for (auto c : a) {} } catch (...) {}", [("f", 3, 2)]),
    ("cpp", "struct A { A() = default; A(int a) : b{a} {} ~A() {}; bool operator()(int a) const { return a and b; } operator int() {} };", [("A", 1, 1), ("~A", 1, 0), ("operator()", 2, 1), ("operator int", 1, 0)]),
    ("cpp", "class API A FINAL : B {\n Q_OBJECT\n public:\n CONSTEXPR A() : a(1) {}\n void f() const NOEXCEPT { auto g = [&](int a) { if (a) {} }; }\n};", [("A", 1, 0), ("f", 1, 0), ("g", 2, 1)]),
    ("cpp", "BEGIN_NAMESPACE\nTEST(suite, name) { int a = 1'000; auto b = R\"(\n#if \" {)\"; }\nEND_NAMESPACE\n", [("TEST(suite,name)", 1, 0)]),
    ("c-header", "namespace n {\ninline int f(int a = 1) { return a; }\n}", [("f", 1, 1)]),
    ("c-header", "/* class x { */\nstatic int f(int new, int class) { return new; }", [("f", 1, 2)]),
    ("javascript", "const f = ({ a, b }, ...c) => a?.b ?? c; export default x => x; a.b.c = function* () {};", [("f", 2, 2), (LAMBDA, 1, 1), ("c", 1, 0)]),
    ("javascript", "function f(a = {}) { a.map(b => b || 1); a.forEach(b => { if (b) {} }); return /[}]/; }", [("f", 2, 1), (LAMBDA, 2, 1)]),
    ("javascript", "x = { a() {}, b: async function () { for await (c of d) {} }, get 'e'() { return `${a ? 1 : 0} if`; } };", [("a", 1, 0), ("b", 2, 0), ("e", 2, 0)]),
    ("javascript", "function F() { return <p>it's {a && <b/>} if</p>; }", [("F", 2, 0)]),
    ("javascript", "// @flow\nfunction f(a: ?string): void {}", [("f", 1, 1)]),
    ("typescript", "function f(a: A): B;\nfunction f<T>(this: W, a?: Map<A, B>): { b: T } | null { return <T>a; }", [("f", 1, 1)]),
    ("typescript", "abstract class C { abstract a(): void; b(): void; b(@In() c?: T) { type U = T extends V ? 1 : 0; } }", [("b", 1, 1)]),
    ("tsx", "const F = <T,>(p: P) => <a>{p.a ? 1 : 0}</a>;", [("F", 2, 1)]),
    ("go", "package p\nfunc (t *T[K]) M(a, b int, c ...func(int, int)) (d, e int) { defer func() { if a {} }() }", [("M", 1, 3), (LAMBDA, 2, 0)]),
    ("go", "package p\nfunc f(int, string) { select { case <-a: default: }; switch b.(type) { case A, B: }; s := `} if` }\nfunc g()", [("f", 3, 2)]),
    ("rust", "impl A { fn f(&self, a: i32) -> i32 { if a > 0 { 1 } else { 0 } } }", [("f", 2, 1)]),
    ("kotlin", "fun f(a: Int, b: Int) { if (a > b && b > 0) g() }", [("f", 3, 2)]),
    ("ruby", "def f(a)\n  if a\n    1\n  end\nend\n", [("f", 2, 1)]),
    ("perl", "sub f { my ($a) = @_; if ($a) { 1 } }", [("f", 2, None)]),
]  # fmt: skip


@pytest.mark.parametrize(("dialect", "source", "expected"), FUNCTIONS)
def test_functions(dialect, source, expected):
    facts = measure_source(source, dialect)
    found = [
        (entity.name, entity.metrics["cyclomatic"], entity.metrics.get("parameters"))
        for entity in facts.entities
        if entity.kind == "function"
    ]
    assert (found, facts.unparsed_ranges) == (expected, [])


@pytest.mark.parametrize(
    ("body", "essential", "knots", "cognitive"),
    [
        ("if (a) return; b();", 1, 1, 1),
        ("while (a) { if (b) continue; c(); }", 1, 1, 3),
        ("while (a) { if (b) break; }", 3, 1, 3),
        ("switch (a) { case 1: b(); break; case 2: break; }", 1, 0, 1),
        ("switch (a) { case 1: if (b) return; case 2: break; }", 4, 2, 3),
        ("if (a) goto end; b(); end: c();", 2, 1, 2),
    ],
)
def test_jumps(body, essential, knots, cognitive):
    expected = {"essential": essential, "knots": knots, "cognitive": cognitive}
    assert pick_metrics(measure_entities(f"void f() {{ {body} }}", "c")["f"], expected) == expected


@pytest.mark.parametrize(
    ("expression", "links"),
    [("a.b().c.d()", 3), ("this.a.b()", 1), ("a.b(1).c(2).d(3)", 1), ("this.a", 0)],
)
def test_message_chains(expression, links):
    found = measure_entities(f"class C {{ void f() {{ x = {expression}; }} }}", "java")
    assert found["C.f"].metrics["chain"] == links


def test_calling_an_overload_is_not_recursion():
    found = measure_source(
        "class C { void f() { f(1); } void f(int a) { this.f(a); } }", "java"
    ).entities
    assert [entity.metrics["cognitive"] for entity in found[1:]] == [0, 1]


def test_a_java_field_may_share_the_name_of_a_method():
    found = measure_entities(
        """class Mean {
            public int count;
            int count() { return count; }
            void add() { this.count = this.count() + 1; }
            void reset() { count = count() - 1; }
            int twice() { return count() + this.count(); }
        }""",
        "java",
    )
    expected = {"fields": 1, "public_fields": 1, "tcc": 0.5, "rfc": 4}
    assert pick_metrics(found["Mean"], expected) == expected
    inputs = [
        found[f"Mean.{name}"].metrics["inputs"] for name in ("count", "add", "reset", "twice")
    ]
    assert inputs == [1, 1, 1, 0]


def test_a_broken_c_function_is_reported_and_costs_no_other():
    source = """\
        void a(void)
        {
            push {r0}
            ldr r1, =(((x ]] @ if (
        }
        int b(int x) { return x ? 1 : 0; }
    """
    facts = measure_source(dedent(source), "c")
    assert [(entity.name, entity.line) for entity in facts.entities] == [("a", 1), ("b", 6)]
    assert facts.entities[1].metrics["cyclomatic"] == 2
    assert all(2 <= first <= last <= 5 for first, last in facts.unparsed_ranges)
    assert facts.unparsed_ranges


def test_columns_are_those_of_the_text_as_written():
    first, second = measure_source("main(a) {}\n/* é */ API int  g(void) {}", "c").entities
    assert [(entity.column, entity.end_column) for entity in (first, second)] == [(1, 5), (18, 19)]


def test_lizard_gives_no_metric_that_it_cannot_count():
    facts = measure_source("// smellgauge: ignore[long-method]\n#[inline]\nfn f() {}\n", "rust")
    assert set(facts.entities[0].metrics) == {
        "code_lines",
        "cyclomatic",
        "parameters",
        "effective_statements",
        "effective_cyclomatic",
        "required_parameters",
    }
    assert (facts.entities[0].header_lines, facts.suppressions[0].line) == ((1, 3), 1)


@pytest.mark.parametrize(
    ("dialect", "source", "trait"),
    [
        ("java", "class C extends IOException {}", Trait.EXCEPTION),
        ("java", "record C() {}", Trait.DATA_HOLDER),
        ("csharp", "enum C : byte { A }", Trait.ENUM),
        ("cpp", "struct C { int a; C(); };", Trait.DATA_HOLDER),
        ("typescript", "interface C { a: number }", Trait.DATA_HOLDER),
        ("go", "package p\ntype C interface { F() }", Trait.INTERFACE),
    ],
)
def test_class_traits(dialect, source, trait):
    assert trait in measure_source(source, dialect).entities[0].traits


def test_a_minified_bundle_is_generated():
    assert measure_source("function a(){};" * 1000, "javascript").is_generated


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_files_as_people_save_them(encoding, line_end):
    clean = "// Größe für das Café, à côté\n#if A\n\f\nint f(int a)\n{\n\treturn a ? 1 : 0;\n}\n#endif\n"
    saved = clean.replace("\n", line_end).encode(encoding)
    assert measure_source(decode_text(saved), "c") == measure_source(clean, "c")
