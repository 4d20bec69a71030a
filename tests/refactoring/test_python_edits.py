"""The edit, or the refusal, for the lines that end in `#>`."""

from textwrap import dedent

import pytest

from smellgauge.analysis.extraction import ExtractionPlanner
from smellgauge.core.errors import RefusalError


def extract_marked(source: str, name: str | None = "helper") -> str:
    lines = dedent(source).lstrip("\n").split("\n")
    marked = [number for number, text in enumerate(lines, 1) if text.endswith("#>")]
    text = "\n".join(line.removesuffix("#>").rstrip(" ") for line in lines)
    extraction = ExtractionPlanner(text, "python", None).extract_lines(marked[0], marked[-1], name)
    return extraction.rewrite.text


# The source, and parts of the edited text.
EDITS = {
    "conditional write": (
        "def f(a, c):\n    x = 0\n    if c: #>\n        x = a #>\n    return x\n",
        ["    x = helper(a, c, x)\n", "def helper(a, c, x):\n    if c:\n        x = a\n    return x\n"],
    ),
    "loop-carried write": (
        "def f(xs):\n    last = 0\n    for x in xs:\n        g(last) #>\n        last = x #>\n",
        ["        last = helper(last, x)\n"],
    ),
    "comprehension and loop variables stay inside": (
        "def f(xs):\n    ys = [x for x in xs] #>\n    for y in ys: g(y) #>\n    x = y = 1\n",
        ["    helper(xs)\n"],
    ),
    "local import and nested function": (
        "def f():\n    import os #>\n    def g(): return os.sep #>\n    return g(), os\n",
        ["    os, g = helper()\n"],
    ),
    "tail return": (
        "def f(a) -> int:\n    g()\n    if a: #>\n        return 1\n    return 2 #>\n",
        ["    return helper(a)\n", "def helper(a) -> int:"],
    ),
    "early return of False": (
        "def f(a):\n    if a: #>\n        return False #>\n    return g()\n",
        ["    if not helper(a):\n        return False\n", "        return False\n    return True"],
    ),
    "early return of a value that is never None": (
        "def f(a):\n    if a: #>\n        return [a] #>\n    return g()\n",
        ["    result = helper(a)\n    if result is not None:\n        return result\n"],
    ),
    "early return of a tuple, with an output": (
        "def f(a):\n    if a: #>\n        return a, 1\n    b = 2 #>\n    return b\n",
        ["should_return, result, b = helper(a)", "return True, (a, 1), None", "return False, None, b"],
    ),
    "continue at the end of a loop body": (
        "def f(xs):\n    for x in xs:\n        if x: #>\n            continue\n        g(x) #>\n",
        ["    for x in xs:\n        helper(x)\n\n", "    if x:\n        return\n"],
    ),
    "break": (
        "def f(xs):\n    for x in xs:\n        if x: break #>\n        g(x)\n",
        ["        if helper(x):\n            break\n"],
    ),
    "generator": (
        "def f(a):\n    b = yield a #>\n    g(b)\n",
        ["    b = yield from helper(a)\n"],
    ),
    "await": (
        "async def f(a):\n    try:\n        b = await a #>\n    except Exception:\n        b = 1\n    g(b)\n",
        ["b = await helper(a)", "async def helper(a):"],
    ),
    "asynchronous generator": (
        "async def f(a):\n    yield a #>\n    g()\n",
        ["    async for item in helper(a):\n        yield item\n"],
    ),
    "global": (
        "def f():\n    global n\n    n += 1 #>\n",
        ["def helper():\n    global n\n    n += 1"],
    ),
    "nonlocal": (
        "def f():\n    n = 0\n    def g():\n        nonlocal n\n        n += 1 #>\n",
        ["    def helper():\n        nonlocal n\n        n += 1\n\n    def g():"],
    ),
    "generator expression that is consumed in its loop": (
        "def f(xs):\n    for x in xs:\n        g(any(y > x for y in xs)) #>\n",
        ["        helper(xs, x)\n"],
    ),
    "super and private names": (
        "class A(B):\n    def f(self):\n        super().f(self.__x) #>\n",
        ["        self.helper()\n\n    def helper(self):\n"],
    ),
    "class method": (
        "class A:\n    def __new__(cls):\n        g(cls) #>\n",
        ["cls.helper()", "    @classmethod\n    def helper(cls):"],
    ),
    "private name in a static method": (
        "class A:\n    @staticmethod\n    def f(a):\n        g(a.__x) #>\n",
        ["__class__.helper(a)", "    @staticmethod\n    def helper(a):"],
    ),
    "method that another class borrows": (
        "class A:\n    def f(self):\n        g(self) #>\nclass B:\n    f = A.f\n",
        ["def helper(self):\n    g(self)\n\n\nclass A:"],
    ),
    "decorator that calls the function at once": (
        "# about f\n@call\ndef f():\n    g() #>\n",
        ["def helper():\n    g()\n\n\n# about f\n@call"],
    ),
    "assignment expression in a condition": (
        "def f(a):\n    if a and (m := g(a)):\n        g(m) #>\n",
        ["        helper(m)\n"],
    ),
    "match capture": (
        "def f(a):\n    match a: #>\n        case [x]: pass\n        case x: pass #>\n    g(x)\n",
        ["    x = helper(a)\n"],
    ),
    "open never suppresses": (
        "def f(p):\n    with open(p) as h: #>\n        text = h.read() #>\n    g(text)\n",
        ["    text = helper(p)\n"],
    ),
    "a lock never suppresses": (
        "import threading\nL = threading.Lock()\ndef f():\n    with L:\n        a = g() #>\n        b = g() #>\n    g(a, b)\n",
        ["        a, b = helper()\n"],
    ),
    "temporary directory stays alive": (
        "import tempfile\ndef f():\n    d = tempfile.TemporaryDirectory() #>\n    p = d.name #>\n    g(p)\n",
        ["    d, p = helper()\n"],
    ),
    "multi-line string": (
        "def f(a):\n    if a:\n        g('''x #>\n        y''', #>\n          1) #>\n",
        ["def helper():\n    g('''x\n        y''',\n      1)"],
    ),
    "comments and tabs": (
        "def f(a):\n\t# first #>\n\tg(a)  # second #>\n",
        ["def f(a):\n\thelper(a)\n", "def helper(a):\n\t# first\n\tg(a)  # second\n"],
    ),
    "annotations": (
        "def f(a: int, *rest: str):\n    b: Later = g(a, rest) #>\n    return b\n",
        ['def helper(a: int, rest: tuple[str, ...]) -> "Later":'],
    ),
    "stacklevel of a warning": (
        "import warnings\ndef f():\n    warnings.warn('x', stacklevel=2) #>\n",
        ["def helper():\n    warnings.warn('x', stacklevel=3)"],
    ),
    "branch that exits the process": (
        "import sys\ndef f(a):\n    if a: b = 1 #>\n    else: sys.exit(1) #>\n    g(b)\n",
        ["    b = helper(a)\n"],
    ),
    "annotation that a member would hide": (
        "class A:\n    def dict(self, **options: int):\n        g(self, options) #>\n",
        ["def helper(self, options) -> None:"],
    ),
    "type parameters": (
        "def f[T](a: T):\n    g(a) #>\n",
        ["def helper[T](a: T) -> None:"],
    ),
}  # fmt: skip

# The source, and part of the reason.
REFUSALS = {
    "docstring": ('def f():\n    """Text.""" #>\n    g() #>\n', "docstring"),
    "part of a statement": ("def f(a):\n    if a: #>\n        g()\n", "not whole statements"),
    "elif": ("def f(a):\n    if a: g()\n    elif h(): g() #>\n", "not whole statements"),
    "outside a function": ("g() #>\n", "not in the body of a function"),
    "unbound input": ("def f(a):\n    if a: b = 1\n    if a: g(b) #>\n", "`b` may be unbound before"),
    "unbound output": ("def f(a):\n    for b in a: pass #>\n    g(b)\n", "`b` may be unbound after"),
    "write seen by a handler": (
        "def f():\n    try:\n        a = 1 #>\n        g() #>\n    except E:\n        g(a)\n",
        "`a` may be assigned before an exception",
    ),
    "write seen after a context manager": (
        "def f(m):\n    a = 0\n    with m:\n        a = 1 #>\n        g() #>\n    g(a)\n",
        "`a` may be assigned before an exception",
    ),
    "late binding": ("def f(a):\n    h = lambda: a #>\n    a = 2\n    return h\n", "captures `a`"),
    "write seen by a closure": (
        "def f(a):\n    h = lambda: a\n    a = 2 #>\n    h() #>\n",
        "a closure outside it may read it",
    ),
    "del": ("def f(a):\n    del a #>\n    g()\n", "`a` is deleted"),
    "locals": ("def f(a):\n    b = 1 #>\n    return locals()\n", "`locals`"),
    "eval": ("def f(a):\n    b = 1 #>\n    return eval('b')\n", "`eval`"),
    "stacklevel": ("def f():\n    warn('x', stacklevel=2) #>\n", "depth of the stack"),
    "StopIteration": (
        "def f(a):\n    try:\n        yield next(a) #>\n    except StopIteration:\n        pass\n",
        "StopIteration",
    ),
    "name of a builtin in use": ("def f():\n    g() #>\n    helper()\n", "already in use"),
    "syntax error": ("def f():\n    g() #>\nprint 1\n", "not valid Python"),
}  # fmt: skip


@pytest.mark.parametrize(("source", "expected_parts"), EDITS.values(), ids=EDITS)
def test_edit(source: str, expected_parts: list[str]) -> None:
    edited = extract_marked(source)
    assert [part for part in expected_parts if part not in edited] == [], edited


@pytest.mark.parametrize(("source", "reason"), REFUSALS.values(), ids=REFUSALS)
def test_refusal(source: str, reason: str) -> None:
    with pytest.raises(RefusalError, match=reason):
        extract_marked(source)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("# Sort the rows by date. #>\n    a.sort() #>", "_sort_rows"),
        ("total = sum(a) #>\n    g(total)", "_compute_total"),
        ("if a: raise E #>\n    g()", "_validate_a"),
        ("for row in a.rows: g(row) #>\n    _process_rows()", "_process_rows_2"),
    ],
)
def test_suggested_name(body: str, expected: str) -> None:
    assert f"def {expected}(a)" in extract_marked(f"def f(a):\n    {body}\n", None)
