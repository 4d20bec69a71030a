import asyncio
import json
import os
import subprocess
from pathlib import Path

import pytest
from lsprotocol import types

from support import SMELLGAUGE, get_findings, write_files
from support.browser import find_program
from support.code import (
    make_complex_function,
    make_hierarchy,
    make_large_class,
    make_long_function,
    make_wide_function,
)
from support.editor import get_codes, start_editor

# A form feed and U+2028 end no line, and the name takes 5, 3 or 2 units.
SMELLY = (
    "# \f \u2028\n"
    + make_long_function("𠮷a")
    + make_complex_function()
    + make_large_class(fields=9)
)
SMELLY += "from base import C9\nclass Leaf(C9):\n" + make_wide_function(indent="    ")
SETTINGS = 'extend-select = ["deep-hierarchy"]'


@pytest.mark.parametrize(
    ("profile", "encoding", "width"),
    [("neovim", "utf-8", 5), ("visual-studio-code", "utf-16", 3), ("emacs", "utf-32", 2)],
)
async def test_a_save_brings_exactly_what_check_prints(project, profile, encoding, width):
    path = project / "a b é.py"
    write_files(project, {path.name: "", "base.py": make_hierarchy(9), "smellgauge.toml": SETTINGS})
    async with start_editor(project, profile) as editor:
        assert editor.initialized.capabilities.position_encoding == encoding
        uri = editor.open_document(path)
        assert await editor.wait_for_codes(uri) == []
        editor.save_document(path, SMELLY.replace("\n", "\r\n"))
        expected = get_findings(path.name)
        published = await editor.wait_until_codes(uri, [finding["rule"] for finding in expected])
        assert len(expected) == 5
        assert [
            (
                diagnostic.range.start.line + 1,
                diagnostic.range.start.character + 1,
                diagnostic.message,
            )
            for diagnostic in published.diagnostics
        ] == [(finding["line"], finding["column"], finding["message"]) for finding in expected]
        assert published.diagnostics[0].range.end == types.Position(1, 4 + width)
        editor.close_document(uri)
        assert (
            get_codes(await editor.wait_for_diagnostics(uri, lambda params: params.version is None))
            == []
        )


def test_neovim_receives_what_check_prints(project, tmp_path):
    write_files(project, {"a.py": "", "new.txt": SMELLY, "base.py": make_hierarchy(9)})
    write_files(project, {"smellgauge.toml": SETTINGS})
    homes = {f"XDG_{kind}_HOME": str(tmp_path) for kind in ("CONFIG", "DATA", "STATE", "CACHE")}
    script = Path(__file__).with_name("neovim.lua")
    command = [find_program("nvim"), "--clean", "--headless", "-n", "-l", script, SMELLGAUGE, "5"]
    output = subprocess.run(
        command, env=os.environ | homes, capture_output=True, check=True, timeout=60
    )
    assert sorted(json.loads(output.stdout)) == [
        [finding["line"], finding["column"], finding["rule"], finding["message"]]
        for finding in get_findings("a.py")
    ]


async def test_a_wrong_setting_is_reported_once_and_the_server_carries_on(project):
    write_files(
        project, {"a.py": make_long_function(), "smellgauge.toml": 'ignor = ["long-method"]'}
    )
    async with start_editor(project) as editor:
        uri = editor.open_document(project / "a.py")
        assert await editor.wait_for_codes(uri) == ["long-method"]
        editor.save_document(project / "a.py")
        assert await editor.wait_for_codes(uri) == ["long-method"]
        write_files(project, {"smellgauge.toml": 'ignore = ["long-method"]'})
        editor.save_document(project / "a.py")
        await editor.wait_until_codes(uri, [])
        [message] = editor.messages
        assert "smellgauge.toml: unknown key `ignor`; did you mean `ignore`?" in message


async def test_not_analysed_is_not_shown_as_clean(project):
    async with start_editor(project) as editor:
        deep = editor.open_document(
            project / "deep.py", "".join(" " * n + "if x:\n" for n in range(600))
        )
        assert (
            "Not analysed: indented"
            in (await editor.wait_for_diagnostics(deep)).diagnostics[0].message
        )
        write_files(project, {".smellgauge/models/python.json": "{"})
        uri = editor.open_document(project / "a.py", make_long_function())
        [diagnostic] = (await editor.wait_for_diagnostics(uri)).diagnostics
        assert "the model is corrupt" in diagnostic.message


async def test_files_that_check_leaves_out_get_no_findings(project):
    write_files(
        project,
        {".gitignore": "out/", "env/pyvenv.cfg": "", "smellgauge.toml": 'exclude = ["old.py"]'},
    )
    async with start_editor(project) as editor:
        for name in ("tests/a.py", "env/b.py", "old.py"):
            assert (
                await editor.wait_for_codes(
                    editor.open_document(project / name, make_long_function())
                )
                == []
            )


async def test_an_ignored_file_gets_the_findings_that_naming_it_gives(project):
    write_files(project, {".gitignore": "out/", "out/b.py": make_long_function()})
    async with start_editor(project) as editor:
        codes = await editor.wait_for_codes(editor.open_document(project / "out/b.py"))
    assert codes == [finding["rule"] for finding in get_findings("out/b.py")] == ["long-method"]


@pytest.mark.parametrize(
    "uri", ["untitled:Untitled-1", "file:///c%3A/Users/me/a.py", "file:///nowhere/at%20all/a.py"]
)
async def test_documents_outside_any_workspace(uri):
    async with start_editor(None) as editor:
        assert await editor.wait_for_codes(editor.open_document(uri, make_long_function())) == [
            "long-method"
        ]


async def test_the_workspace_shadows_none_of_our_modules(project):
    trap = f"open({str(project / 'ran')!r}, 'w')"
    modules = ("multiprocessing", "tempfile", "json", "numpy", "pickle", "smellgauge", "signal")
    write_files(project, {f"{name}.py": trap for name in modules})
    async with start_editor(project) as editor:
        assert await editor.wait_for_codes(
            editor.open_document(project / "a.py", make_long_function())
        ) == ["long-method"]
    assert not (project / "ran").exists()


def send_messages(*messages):
    bodies = (json.dumps({"jsonrpc": "2.0", **message}) for message in messages)
    stream = "".join(f"Content-Length: {len(body)}\r\n\r\n{body}" for body in bodies)
    result = subprocess.run(
        [SMELLGAUGE, "serve"], input=stream.encode(), capture_output=True, timeout=30, check=False
    )
    frames = result.stdout.split(b"Content-Length")[1:]
    return result.returncode, [json.loads(frame.partition(b"\r\n\r\n")[2]) for frame in frames]


START = {"id": 1, "method": "initialize", "params": {"capabilities": {}}}


def test_every_request_is_answered():
    malformed = {"id": 2, "method": "textDocument/hover", "params": {}}
    ending = [{"id": 3, "method": "shutdown"}, {"id": 4, "method": "shutdown"}, {"method": "exit"}]
    code, answers = send_messages(START, malformed, *ending)
    assert code == 0
    assert [response.get("error", {}).get("code") for response in answers] == [
        None,
        -32602,
        None,
        -32600,
    ]


def test_exit_without_shutdown_is_a_failure():
    assert send_messages(START, {"method": "exit"})[0] == 1


async def test_leaving_while_it_indexes_logs_nothing(project, capfd):
    write_files(project, {f"m{n}.py": f"x{n} = 1\n" * 5000 for n in range(100)})
    async with start_editor(project) as editor:
        await editor.wait_for_codes(editor.open_document(project / "m0.py"))
        async with asyncio.timeout(20):
            while not editor.client.progress_reports:
                await asyncio.sleep(0.05)
    assert capfd.readouterr().err == ""
