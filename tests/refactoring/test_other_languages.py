"""The inputs and outputs of the lines that end in `//>`, in the languages with braces."""

from pathlib import Path

import pytest

from smellgauge.analysis.extraction import ExtractionPlanner
from smellgauge.core.errors import RefusalError
from smellgauge.refactoring.drafts import Draft
from support import get_findings, run_cli, write_files
from support.code import TANGLED_TYPESCRIPT

_FUNCTIONS = {
    "java": "class A {{ int f(int a, int... b) {{\n{}\n}} }}",
    "csharp": "class A {{ int F(int a, int b) {{\n{}\n}} }}",
    "c": "int *f(int a, char *b) {{\n{}\n}}",
    "cpp": "int &A::f(int a, const V &b) {{\n{}\n}}",
    "go": "package p\nfunc (r R) f(a, b int) (err error) {{\n{}\n}}",
    "javascript": "function f(a, {{ b = 1 }}) {{\n{}\n}}",
    "typescript": "function f(a: number, b?: B) {{\n{}\n}}",
}
# The dialect, the body, the inputs and the outputs.
INTERFACES = [
    ("java", "int x = 0;\nif (a > 0) x = b[0]; //>\nreturn x;", "a b x", "x"),
    ("java", "int n = 0;\nfor (int v : b) {\ng(n); //>\nn = v; //>\n}\nreturn 0;", "n v", "n"),
    ("java", "int x = 0;\nthis.a = o.x + x(); //>\nreturn x;", "", ""),
    ("java", "run((p, q) -> p + q + a); //>\nreturn 0;", "a", ""),
    ("java", "if (a > 0 && o instanceof S s) {\ng(s); //>\n}\nreturn 0;", "s", ""),
    ("java", "int x = 0;\nswitch (a) {\ncase 1:\nx = 1; //>\ncase 2:\ng(x);\n}\nreturn 0;", "", "x"),
    ("java", "int x = 0;\nswitch (a) {\ncase 1:\nx = 1; //>\nbreak;\ncase 2:\ng(x);\n}\nreturn 0;", "", ""),
    ("java", "int x = 0;\nl: while (g(x)) {\nwhile (true) {\nx = a; //>\ncontinue l;\n}\n}\nreturn 0;", "a", "x"),
    ("java", "try (R r = g()) {\ng(r); //>\n} catch (E e) { }\nreturn 0;", "r", ""),
    ("csharp", "Parse(a, out var x); //>\nG(ref b); //>\nreturn x + b;", "a b", "b x"),
    ("csharp", "foreach (var (k, v) in d) {\nG(k, name: v, p => p + a); //>\n}\nreturn 0;", "a k v", ""),
    ("csharp", "a++; //>\nG(!b); //>\nreturn a + b;", "a b", "a"),
    ("c", "int x = a, *y;\nscan(b, &x); //>\ny = b; //>\nreturn y + x;", "b x", "x y"),
    ("c", "{ int a = 1; g(a); } //>\nreturn a;", "", ""),
    ("c", "int i = 0;\ndo {\ni += a; //>\n} while (i < 9);", "a i", "i"),
    ("cpp", "for (auto &[k, v] : b) {\nstd::g(k, [&](int a) { return a + v; }); //>\n}", "k v", ""),
    ("go", "x, err := g(a) //>\nif x > 0 {\nreturn\n}\nreturn nil", "a", "err x"),
    ("go", "if v, ok := r.m[a]; ok { //>\nb = v\n} //>\nreturn g(b)", "r a b", "b"),
    ("go", "for i, v := range r.xs {\nswitch t := v.(type) {\ncase int:\ng(i, t) //>\n}\n}", "i t", ""),
    ("javascript", "const { x, y: [z] } = a; //>\nreturn { x, z, b };", "a", "x z"),
    ("javascript", "if (a) { var x = b; } //>\nreturn x;", "a b x", "x"),
    ("javascript", "try { g(); } catch (e) {\ng(e); //>\n}", "e", ""),
    ("typescript", "for (const v of b) {\nconst w = v.x; //>\ng(() => w + a); //>\n}", "a v", ""),
]  # fmt: skip
REFUSALS = [
    ("java", "int x = 0;\ntry {\nx = 1; //>\ng(); //>\n} finally { g(x); }\nreturn 0;", "exception"),
    ("go", "defer g() //>\nreturn nil", "cannot move"),
    ("c", "if (a) goto end; //>\nend: return 0;", "cannot move"),
    ("javascript", "g(() => { a = 1; }); //>\nreturn a;", "assigned by a closure"),
    ("typescript", "let x; //>\nx = 1;\nreturn x;", "declared in the range"),
]  # fmt: skip


def analyze_marked(dialect: str, body: str) -> Draft:
    text = _FUNCTIONS[dialect].format(body)
    marked = [number for number, line in enumerate(text.split("\n"), 1) if line.endswith("//>")]
    planner = ExtractionPlanner(text, dialect, None)
    return planner.extract_lines(marked[0], marked[-1]).proposal.draft


@pytest.mark.parametrize(("dialect", "body", "inputs", "outputs"), INTERFACES)
def test_interface(dialect: str, body: str, inputs: str, outputs: str) -> None:
    draft = analyze_marked(dialect, body)
    assert (draft.inputs, draft.outputs) == (inputs.split(), outputs.split())


@pytest.mark.parametrize(("dialect", "body", "reason"), REFUSALS)
def test_refusal(dialect: str, body: str, reason: str) -> None:
    with pytest.raises(RefusalError, match=reason):
        analyze_marked(dialect, body)


def test_command_prints_the_proposal_and_edits_nothing(project: Path) -> None:
    write_files(project, {"a.ts": TANGLED_TYPESCRIPT, "smellgauge.toml": 'thresholds = "fixed"'})
    [finding] = get_findings()
    result = run_cli("extract", "a.ts:1")
    assert (result.code, (project / "a.ts").read_text()) == (1, TANGLED_TYPESCRIPT)
    assert "lines 2-17 of `buildReport` could be a function" in result.out
    assert "takes `orders` and returns `totals`" in result.out
    assert f"(was {finding['conditions'][0]['value']})." in result.out
