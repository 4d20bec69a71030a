"""A repository with something to show in each view of the report."""

from pathlib import Path

from support.code import make_complex_function, make_long_function
from support.copies import make_summary_function
from support.history import History

LONG_NAME = "reconcile_outstanding_invoices_with_the_ledger"
HOSTILE_PATH = "web/<img src=x onerror=alert(1)>&#%.js"
HOSTILE_CODE = "log('</script><img src=x onerror=alert(1)>');"
SETTINGS = 'select = ["long-method", "complex-method", "large-class"]\nthresholds = "fixed"\n'

GROUP_FILES = {
    "sales/summary.py": make_summary_function("summarize_sales"),
    "stock/summary.py": make_summary_function("summarize_stock"),
    "orders.py": "import customers\n\nDEFAULT = customers.GUEST\n",
    "customers.py": "import orders\n\nGUEST = orders.EMPTY\n",
}


def make_go_methods(prefix: str, count: int) -> str:
    body = "".join(f"\tadd{n}(s.total)\n\ts.total++\n" for n in range(10))
    methods = (f"func (s *Store) {prefix}{n}() {{\n{body}}}\n" for n in range(count))
    return "package store\n" + "".join(methods)


def write_report_project(root: Path) -> Path:
    """Since the first commit, `billing/` has a new finding and `legacy/` has one fewer."""
    invoices = make_long_function(LONG_NAME, 200) + make_complex_function("apply_discounts", 23)
    files = {
        "smellgauge.toml": SETTINGS,
        "billing/invoices.py": invoices,
        "billing/tax/rates.py": make_long_function("load_rates", step="load"),
        "legacy/export.py": make_long_function("export_rows", step="write"),
        "web/views.py": "def render_invoice():\n    return 0\n",
        HOSTILE_PATH: "x = { '<script>alert(1)<'() {\n"
        + f"{HOSTILE_CODE}\ncount++;\n" * 60
        + "} };\n",
        "store/store.go": "package store\ntype Store struct {\n\ttotal int\n}\n",
        "store/read.go": make_go_methods("Read", 12),
        "store/write.go": make_go_methods("Write", 12),
    }
    history = History().commit("2025-01-01", "Start", files)
    for month in range(2, 7):
        coupled = {
            path: f"{files[path]}# {month}\n" for path in ("billing/invoices.py", "web/views.py")
        }
        history.commit(f"2025-{month:02}-01", f"Add <b>field</b> {month}", coupled)
    history.commit(
        "2025-07-01",
        "Simplify",
        {"legacy/export.py": make_long_function("export_rows", 9, step="write")},
    )
    history.commit(
        "2025-08-01",
        "Add refunds",
        {"billing/refunds.py": make_long_function("refund_order", step="refund")},
    )
    return history.write(root)
