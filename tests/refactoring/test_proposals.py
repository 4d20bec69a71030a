"""Which block `extract FILE:LINE` chooses."""

from pathlib import Path

from support import get_flagged, run_cli, write_files

PARAGRAPHS = """\
def load(path, log):
    \"\"\"Never part of a proposal.\"\"\"
    log.start()
    log.note(path)

    # Parse the header.
    stream = open_stream(path)
    magic = stream.read(4)
    version = stream.read(2)
    flags = stream.read(2)
    size = stream.read(8)
    header = Header(magic, version, flags, size)

    log.note(header)
    log.flush()
    log.stop()
    return header
"""


def write_project(project: Path, rule: str, limit: str, source: str) -> None:
    settings = f'select = ["{rule}"]\n[limits.{rule}]\n{limit}\n'
    write_files(project, {"smellgauge.toml": settings, "a.py": source})


def test_proposal_is_the_paragraph_and_takes_its_name(project: Path) -> None:
    write_project(project, "long-method", "code_lines = 11", PARAGRAPHS)
    assert "lines 6-12 of `load` are now `_parse_header`" in run_cli("extract", "a.py:9").out
    assert "    header = _parse_header(path)\n" in (project / "a.py").read_text()
    assert get_flagged() == []


def test_each_deepest_block_takes_one_step(project: Path) -> None:
    nest = """
    for row in rows:
        if row:
            for cell in row:
                if cell:
                    print(cell)
                    print(row)
"""
    write_project(project, "deep-nesting", "nesting = 3", f"def show(rows):{nest}{nest}")
    assert run_cli("extract", "a.py:1").code == 0
    assert get_flagged() == [("show", "deep-nesting")]
    assert "blocks nested" in run_cli("extract", "a.py:1").out
    assert get_flagged() == []


def test_moving_the_whole_body_is_no_cure(project: Path) -> None:
    chain = "def f(a):\n    b = " + " or ".join(f"a.is_{n}()" for n in "abcdefgh") + "\n"
    write_project(
        project, "complex-method", "cyclomatic = 3", f"{chain}    g(b)\n    g(a)\n    g()\n"
    )
    result = run_cli("extract", "a.py:1")
    assert (result.code, "no block of `f`" in result.err) == (1, True)
