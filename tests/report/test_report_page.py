"""The HTML page in a browser. Each test also fails on a network request or a script error."""

import sys
from pathlib import Path

import pytest
from playwright.sync_api import Page

from support import write_files
from support.code import make_long_function
from support.history import commit_all
from support.report_project import GROUP_FILES, HOSTILE_CODE, HOSTILE_PATH, LONG_NAME

AXE_SCRIPT = Path(sys.prefix) / "axe.min.js"  # put there by tests/run
VIEW_TITLES = ("Hotspots", "Trend", "Coupling", "Duplicates, cycles")


def list_row_names(page: Page) -> list[str]:
    return page.locator(".row strong").all_text_contents()


def get_selected_name(page: Page) -> str:
    return page.inner_text("#detail h3").rpartition(" ")[0]


def select_row(page: Page, name: str) -> None:
    page.locator(".row", has_text=name).click()


def open_view(page: Page, title: str) -> None:
    page.locator("#views a", has_text=title).click()


def set_width(page: Page, width: int) -> None:
    page.set_viewport_size({"width": width, "height": 800})
    page.reload()


def has_focus(page: Page, selector: str) -> bool:
    return page.evaluate("selector => document.activeElement.matches(selector)", selector)


def press_tab_until(page: Page, selector: str) -> None:
    for _ in range(25):
        page.keyboard.press("Tab")
        if has_focus(page, selector):
            return
    pytest.fail(f"Tab did not reach {selector}")


def list_table_rows(page: Page, selector: str) -> list[list[str]]:
    return [row.split() for row in page.locator(f"{selector} tbody tr").all_inner_texts()]


def list_axe_violations(page: Page) -> list[tuple[str, str]]:
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE_SCRIPT.read_text())
    violations = page.evaluate("axe.run().then(results => results.violations)")
    return [(violation["id"], violation["nodes"][0]["html"]) for violation in violations]


def test_filters_combine(page):
    assert len(list_row_names(page)) == 7
    page.click("#treemap a[title^='billing/']")
    page.select_option("[name=rule]", "long-method")
    assert list_row_names(page) == [LONG_NAME, "refund_order", "load_rates"]
    page.fill("[name=search]", "TAX load")
    assert list_row_names(page) == ["load_rates"]
    page.select_option("[name=kind]", "class")
    assert "No hotspot matches" in page.inner_text("#match-count")
    page.click("#clear")
    page.select_option("[name=sort]", "lines")
    assert list_row_names(page)[:2] == ["store.Store", LONG_NAME]


def test_back_and_forward_restore_the_filters_and_the_selection(page):
    def get_state() -> tuple[object, ...]:
        values = page.input_value("[name=rule]"), page.input_value("[name=search]")
        return *values, list_row_names(page), get_selected_name(page)

    states = [get_state()]
    for act in (
        lambda: page.select_option("[name=rule]", "long-method"),
        lambda: page.locator("[name=search]").press_sequentially("billing"),
        lambda: select_row(page, "load_rates"),
    ):
        act()
        states.append(get_state())
    for expected in reversed(states[:-1]):
        page.go_back()
        assert get_state() == expected
    for expected in states[1:]:
        page.go_forward()
        assert get_state() == expected
    shared_url = page.url
    page.goto("about:blank")
    page.goto(shared_url)
    assert get_state() == ("long-method", "billing", states[2][2], "load_rates")


def test_an_invalid_fragment_shows_the_hotspots(page, report_url):
    page.goto(f"{report_url}#view=constructor&hotspot=deleted&sort=%&x")
    assert get_selected_name(page) == LONG_NAME


@pytest.mark.parametrize("width", [390, 800])
def test_a_narrow_window_shows_the_detail_under_the_tapped_row(page, width):
    set_width(page, width)
    select_row(page, LONG_NAME)
    select_row(page, "load_rates")
    row, detail = (page.locator(s).bounding_box() for s in (".row[aria-current]", "#detail"))
    assert -1 <= row["y"] < detail["y"] < min(row["y"] + row["height"] + 20, 400)
    assert page.locator(".row strong", has_text=LONG_NAME).bounding_box()["height"] < 45  # 2 lines
    select_row(page, "load_rates")
    assert page.is_hidden("#detail")


@pytest.mark.parametrize("width", [320, 920, 1000, 1024])
def test_nothing_overlaps_or_overflows(page, width):
    set_width(page, width)
    select_row(page, LONG_NAME)
    overlapping = page.locator(".row *").evaluate_all("""elements => {
        const detail = document.getElementById("detail").getBoundingClientRect();
        return elements.map(element => element.getBoundingClientRect()).filter(
            box => box.right > detail.left && box.top < detail.bottom && box.bottom > detail.top);
    }""")
    assert overlapping == []
    for title in VIEW_TITLES:
        open_view(page, title)
        assert page.evaluate("document.documentElement.scrollWidth") <= width, title


def test_the_keyboard_zooms_the_treemap(page):
    press_tab_until(page, "#treemap a[title^='store/']")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Enter")
    assert page.inner_text("#breadcrumbs [aria-current]") == "billing"
    assert has_focus(page, "#treemap a[title^='billing/invoices.py']")
    page.keyboard.press("Enter")
    assert list_row_names(page) == [LONG_NAME, "apply_discounts"]
    assert has_focus(page, "#breadcrumbs [aria-current]")


@pytest.mark.parametrize("width", [390, 1280])
def test_tab_reaches_the_detail_of_any_row(page, width):
    set_width(page, width)
    press_tab_until(page, ".row")
    for key in ("ArrowDown", "Enter", "Tab"):
        page.keyboard.press(key)
    assert has_focus(page, "#detail")
    assert get_selected_name(page) == list_row_names(page)[1]


def test_the_detail_of_another_row_starts_at_the_top(page):
    assert page.locator("#detail").evaluate("detail => (detail.scrollTop = 900, detail.scrollTop)")
    select_row(page, "load_rates")
    assert page.locator("#detail").evaluate("detail => detail.scrollTop") == 0
    assert 0 <= page.locator("#detail").bounding_box()["y"] < 100


def test_the_headline_agrees_with_check_and_the_baseline(page):
    assert page.inner_text("#figures dd") == "7"
    assert page.inner_text("#summary") == "smellgauge check reports 1 finding. In the baseline: 6."
    page.select_option("[name=gate]", "reported")
    assert list_row_names(page) == ["draft"]


def test_a_go_type_shows_its_methods(page):
    select_row(page, "Store")
    assert page.locator("#parts summary").count() == 24
    page.locator("#parts summary", has_text="Write11").click()
    assert "func (s *Store) Write11() {" in page.inner_text("#parts pre")


def test_a_related_location_marks_its_lines(page):
    select_row(page, "apply_discounts")
    button = page.locator("#detail .link-button").first
    first_line = button.inner_text().split()[1].partition("-")[0]
    button.click()
    assert page.locator("#own-code .marked").first.get_attribute("data-line") == first_line


@pytest.mark.parametrize(
    ("pasted", "expected"),
    [
        ("billing/invoices.py:201", ["apply_discounts"]),
        ("./billing/invoices.py:50:5: warning long-method", [LONG_NAME]),
        ("C:\\work\\shop\\billing\\invoices.py:210", ["apply_discounts"]),
        ("https://example.com/shop/blob/main/billing/invoices.py#L7", [LONG_NAME]),
        ("invoices.py:9999", [LONG_NAME, "apply_discounts"]),
        ("store/write.go:30", ["store.Store"]),
    ],
)
def test_a_pasted_position_finds_its_hotspot(page, pasted, expected):
    page.fill("[name=search]", pasted)
    assert list_row_names(page) == expected


def test_names_paths_and_code_stay_text(page):
    select_row(page, "<script>alert(1)<")
    page.reload()
    assert page.text_content("#detail .location") == f"{HOSTILE_PATH}:1"
    assert HOSTILE_CODE in page.inner_text("#own-code")
    assert page.locator("img").count() == 0


def test_the_trend_shows_what_got_better_and_worse(page):
    open_view(page, "Trend")
    assert page.locator("#trend-chart circle").count() == 8
    rows = {row[0]: [*row[1:4], *row[-2:]] for row in list_table_rows(page, "#trend-by-directory")}
    assert rows["billing/"] == ["3", "→", "4", "1", "0"]
    assert rows["legacy/"] == ["1", "→", "0", "0", "1"]
    page.click("#trend-by-directory a:has-text('legacy/')")
    assert page.inner_text("#trend-verdict") == "Getting better"
    assert "export_rows resolved" in page.inner_text("#improvements")
    page.go_back()
    page.click("#regressions a:has-text('refund_order')")
    assert get_selected_name(page) == "refund_order"


def test_coupled_files_link_to_their_hotspots(page):
    open_view(page, "Coupling")
    page.fill("[name=search]", "web/views.py:2")
    page.click("#coupled-pairs summary")
    text = page.inner_text("#coupled-pairs")
    assert all(part in text for part in ("5 of 5 commits", "web/views.py", "Add <b>field</b> 6"))
    page.click("#coupled-pairs a")
    assert list_row_names(page) == [LONG_NAME, "apply_discounts"]


@pytest.mark.parametrize(
    ("rule", "other_path", "other_code"),
    [
        ("duplicate-code", "stock/summary.py", "for order in sorted(orders"),
        ("cyclic-dependency", "orders.py", "import customers"),
    ],
)
def test_duplicates_and_cycles_show_their_other_locations(
    page, open_report, rule, other_path, other_code
):
    open_report(GROUP_FILES)
    open_view(page, "Duplicates, cycles")
    assert f"{other_path}:" in page.inner_text(f"#{rule} .card ul")
    assert list_axe_violations(page) == []
    page.click(f"#{rule} h3 a")
    page.locator("#detail summary", has_text=other_path).click()
    assert other_code in page.inner_text("#detail details[open] pre")


def test_unknown_values_are_shown_as_unknown(page, open_report):
    open_report({"a.py": make_long_function()}, "--thresholds", "fixed")  # no model, no history
    measures = " ".join(page.inner_text(".measures").split())
    assert measures == "120 lines unknown fix risk unknown commits ≈0.10 score"
    assert "Fix risk is unknown, so the score assumes 0.10." in page.inner_text("#detail")


@pytest.mark.parametrize(
    ("files", "expected"),
    [({"a.py": "x = 1\n"}, "No findings 1 file passed"), ({}, "No source file was analysed")],
)
def test_a_project_without_findings_says_why(page, open_report, files, expected):
    open_report(files)
    assert " ".join(page.inner_text("#clean").split()).startswith(expected)
    open_view(page, "Trend")
    assert "report --since REF" in page.inner_text("#trend-view")


def test_a_trend_may_start_without_code(page, open_report, project):
    write_files(project, {"README.md": ""})
    commit_all(project)
    open_report({"a.py": make_long_function()}, "--since", "HEAD")
    open_view(page, "Trend")
    assert page.inner_text("#trend-verdict") == "Nothing to compare"


def test_a_long_list_is_shown_in_pages(page, open_report):
    source = "".join(make_long_function(f"f{n:03}", 4) for n in range(120))
    settings = 'select = ["long-method"]\nlimits.long-method = 2\n'
    open_report({"a.py": source, "smellgauge.toml": settings})
    assert len(list_row_names(page)) == 100
    page.click("#more")
    select_row(page, "f119")
    page.reload()
    assert (len(list_row_names(page)), get_selected_name(page)) == (120, "f119")


@pytest.mark.parametrize("color_scheme", ["light", "dark"])
@pytest.mark.parametrize("width", [390, 1280])
def test_every_view_passes_axe(page, width, color_scheme):
    page.emulate_media(color_scheme=color_scheme)
    set_width(page, width)
    for title in reversed(VIEW_TITLES):
        open_view(page, title)
        if title == "Hotspots":
            select_row(page, "apply_discounts")
        page.locator("details").evaluate_all("items => items.forEach(item => item.open = true)")
        assert list_axe_violations(page) == [], title
