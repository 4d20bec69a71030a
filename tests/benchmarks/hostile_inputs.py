"""Runs `check` on inputs made to be slow, under 2 GB of address space, and times each."""

import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SECONDS, ADDRESS_SPACE = 20, 2_000_000_000


def repeat_numbered(line: str, count: int) -> str:
    return "".join(line.replace("@", str(n)) for n in range(count))


INPUTS = {
    "indented.py": "".join(f"{' ' * n}if x:\n" for n in range(600)),
    "comments.py": "# note\n" * 200_000,
    "hashes.py": "#" * 3_000_000,
    "chain.py": "def f(): return " + " and ".join(["a"] * 100_000),
    "table.py": "x = [\n" + repeat_numbered("  (@, 'a'),\n", 200_000) + "]\n",
    "one_line.py": "x = [" + "1," * 1_900_000 + "]",
    "over_the_limit.py": "x = 1\n" * 900_000,
    "brackets.py": "x = " + "(" * 500_000,
    "methods.py": "class C:\n" + repeat_numbered("  def m@(self): return self.f@ + self.g\n", 8000),
    "Methods.java": "class C { int g;\n" + repeat_numbered("int f@; int m@() { return f@ + g; }\n", 8000) + "}",
    "Methods.cs": repeat_numbered("partial class C { int f@; int M@() => f@; }\n", 8000),
    "Classes.cs": repeat_numbered("partial class C@ { int M() => 1; }\n", 8000),
    "methods.go": "package p\ntype T struct{}\n" + repeat_numbered("func (t T) M@() int { return t.f@ }\n", 8000),
    "methods.cpp": "class C { void g(); };\n" + repeat_numbered("int C::m@(int a, int b, int c, int d, int e, int f) { return f@; }\n", 8000),
    "methods.ts": "class C {\n" + repeat_numbered("m@ = () => this.f@;\n", 8000) + "}",
    "statements.py": "def f(a):\n" + repeat_numbered("  v@ = g(a)\n", 50_000),
    "broken_table.c": "int t[] = {\n" + repeat_numbered("  X(@, a) Y @ ,,{\n", 100_000),
    "macros.c": repeat_numbered("DECLARE(a@)\n", 200_000),
    "ifdefs.c": "#if A\nint a;\n#else\n" * 30_000 + "#endif\n" * 30_000,
    "one_line.c": repeat_numbered("int f@(int a) { return g((a)); } ", 60_000),
    "garbage.cpp": "a < b ( ] } template : ' \" \n" * 100_000,
    "garbage.ts": "a < b ( ] } class : ` \n" * 100_000,
    "bundle.js": repeat_numbered("function a@(b){return b?c(b):@};", 100_000),
    "else_if.js": "function f(a) {" + repeat_numbered("if (a == @) g(); else ", 20_000) + "g() }",
    "nested.rs": "fn f() {" + "if a {" * 50_000,
    "lines.rb": repeat_numbered("def m@\n  1\nend\n", 100_000),
    "binary.py": "\0\1\2\xff" * 1000,
    "empty.py": "",
}  # fmt: skip


def limit_address_space() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (ADDRESS_SPACE, ADDRESS_SPACE))


def run_check(path: Path) -> str:
    command = [sys.executable, "-m", "smellgauge", "check", "--no-cache", path]
    try:
        done = subprocess.run(
            command,
            capture_output=True,
            text=True,
            timeout=SECONDS,
            preexec_fn=limit_address_space,
            check=False,
        )
    except subprocess.TimeoutExpired:
        return "HANGS"
    lines = done.stdout.replace(str(path.parent), "").splitlines() or [done.stderr[-200:]]
    reason = next(
        (line.partition("skipped: ")[2] for line in lines if "skipped: " in line), lines[-1]
    )
    return "TRACEBACK" if "Traceback" in done.stderr else f"exit {done.returncode}: {reason}"


if __name__ == "__main__":
    for name in sys.argv[1:] or INPUTS:
        with tempfile.TemporaryDirectory() as directory:
            Path(directory, name).write_text(INPUTS[name])
            start = time.perf_counter()
            result = run_check(Path(directory, name))
            print(f"{name:18} {time.perf_counter() - start:5.1f} s  {result}", flush=True)
