import pytest

from smellgauge.index.copy_index import CopyIndex
from smellgauge.metrics.measure import measure_source
from support import get_findings, run_cli, write_files
from support.copies import STATEMENTS, make_summary_function
from support.editor import start_editor

RULE = "--select", "duplicate-code"
ORIGINAL = make_summary_function()
SUPPRESSED = ORIGINAL.replace("rate):", "rate):  # smellgauge: ignore[duplicate-code]", 1)
BRACED_BODY = """{
    total = start(a, b * 2);
    if (a.size() > 3 && !b.isEmpty(total)) { total += a.first(1) * b.last(2) - 4; }
    log(total, a.name(), b.name());
    if (total % 2 == 0 || a.depth < b.depth + 1) { return merge(a, b, total / 2); }
    b.push(a.pop(), scale(total) - offset(a, b));
    a.count = b.count + total * limit(a.depth);
    notify(a.owner.address(), total > 100);
    return finish(a.close(total), b.close(-total));
}"""


def list_locations(*arguments):
    return [(finding["path"], finding["line"]) for finding in get_findings(*RULE, *arguments)]


@pytest.mark.parametrize(
    ("copy", "description"),
    [
        (ORIGINAL.replace("(orders, rate * 2)", "(  # why\n orders,\n rate * 2,\n)"), "identical"),
        (ORIGINAL.replace("totals[", "totals [").replace('"', "'"), "identical"),
        (ORIGINAL.replace("regions)", "regions )").replace("10", "20"), "differs in 1 literal"),
        (
            ORIGINAL.replace("rate", "tax").replace("OTHER", "REST"),
            "differs in 1 variable and 1 name",
        ),
        (
            ORIGINAL.replace("    regions =", "    del rate\n    regions ="),
            "differs in 1 statement",
        ),
        (ORIGINAL.replace(" - order.discount", ""), "differs in 1 statement"),
    ],
)
def test_a_copy_is_reported_with_its_differences(project, copy, description):
    write_files(project, {"a.py": ORIGINAL, "b.py": copy})
    [finding] = get_findings()
    [related] = finding["related"]
    assert (finding["path"], finding["rule"], finding["line"]) == ("a.py", "duplicate-code", 1)
    assert (related["path"], related["message"]) == ("b.py", f"`summarize`: {description}")


@pytest.mark.parametrize(
    ("extension", "template"),
    [
        ("js", "function NAME(a, b) BODY"),
        ("ts", "const NAME = (a: A, b: B) => BODY"),
        ("java", "class C { int NAME(A a, B b) BODY }"),
        ("cs", "class C { int NAME(A a, B b) BODY }"),
        ("c", "int NAME(A a, B b) BODY"),
        ("cpp", "int C::NAME(A a, B b) BODY"),
        ("go", "package p\nfunc NAME(a A, b B) int BODY"),
    ],
)
def test_every_language_is_checked(project, extension, template):
    source = template.replace("BODY", BRACED_BODY)
    write_files(project, {f"{name}.{extension}": source.replace("NAME", name) for name in "fg"})
    assert [path for path, _ in list_locations()] == [f"f.{extension}"]


def test_a_run_of_statements_is_reported_at_its_lines(project):
    run = make_summary_function("other", ["assert orders", *STATEMENTS[:-1], "yield totals"])
    write_files(project, {"a.py": run, "b.py": ORIGINAL})
    [finding] = get_findings(*RULE)
    assert (finding["line"], finding["end_line"], finding["entity"]) == (3, 14, "other")
    assert "b.py:2: `summarize`: identical" in run_cli("explain", "a.py:5").out
    assert "a.py:3: `other`: identical" in run_cli("explain", "b.py:1").out
    assert run_cli("report").code == 0
    assert "duplicate-code" in (project / "smellgauge-report.html").read_text()


def test_many_copies_are_one_finding_whichever_file_is_named(project):
    write_files(project, {f"m{number:02}.py": ORIGINAL for number in range(40)})
    [finding] = get_findings(*RULE)
    assert len(finding["related"]) == 39
    assert get_findings(*RULE, "m00.py", "--no-cache") == [finding]
    assert get_findings(*RULE, "m17.py") == []


def test_tables_overloads_tests_and_generated_code_are_not_reported(project):
    table = make_summary_function("fill", [f"orders.add('k{n}', {n}, rate)" for n in range(40)])
    overloads = f"class C {{ int f(A a, B b) {BRACED_BODY} int f(B a, A b) {BRACED_BODY} }}"
    files = {"a.py": ORIGINAL + table, "b.py": table, "C.java": overloads}
    write_files(project, files | {"tests/test_a.py": ORIGINAL, "g.py": f"# @generated\n{ORIGINAL}"})
    assert list_locations() == []


def test_a_suppressed_copy_leaves_its_group(project):
    write_files(project, {"a.py": ORIGINAL, "b.py": SUPPRESSED})
    report = run_cli("check", "--format", "json").json
    assert (report["findings"], report["unused_suppressions"]) == ([], [])
    assert [finding["path"] for finding in report["suppressed"]] == ["b.py"]
    write_files(project, {"c.py": ORIGINAL})
    assert list_locations() == [("a.py", 1)]


def test_a_group_is_reported_where_the_rule_is_enabled(project):
    settings = '[[overrides]]\npaths = ["a.py"]\nignore = ["duplicate-code"]'
    write_files(project, {"a.py": ORIGINAL, "b.py": ORIGINAL, "smellgauge.toml": settings})
    assert [finding["path"] for finding in get_findings()] == ["b.py"]


def test_pruned_and_incremental_measurements_give_the_same_sequences():
    source = make_summary_function("outer", ["def inner():", "    run(1)", *STATEMENTS])
    measure_source(source, "python", is_edited=True)
    expected = measure_source(source := f"import os\n\n{source}", "python").sequences
    assert len(expected) == 1
    assert measure_source(source, "python", is_edited=True).sequences == expected
    assert measure_source(source, "python", prune_small_entities=True).sequences == expected


def test_the_index_follows_updates():
    index, facts = CopyIndex(), measure_source(ORIGINAL, "python")
    index.update_file("a.py", facts)
    [function] = index.get_functions("a.py")
    for update, expected in ((facts, ["b.py"]), (None, []), (facts, ["b.py"])):
        index.update_file("b.py", update)
        assert [match.other.path for match in index.find_matches(function)] == expected


async def test_the_editor_marks_each_copy_and_links_to_the_other(project):
    write_files(project, {"a.py": ORIGINAL, "b.py": ORIGINAL})
    async with start_editor(project) as editor:
        for name, other in (("a.py", "b.py"), ("b.py", "a.py")):
            uri = editor.open_document(project / name)
            [diagnostic] = (await editor.wait_until_codes(uri, ["duplicate-code"])).diagnostics
            assert diagnostic.related_information[0].location.uri == (project / other).as_uri()
