"""The official client drives the real server process."""

import json
import subprocess

import pytest
from mcp import Client, StdioServerParameters

from smellgauge.mcp.server import MAX_REPLY_BYTES, limit_reply
from support import SMELLGAUGE, get_findings, run_cli, write_files
from support.code import make_hierarchy, make_long_function, make_wide_function
from support.editor import start_editor
from support.history import commit_all, run_git

PARAGRAPHS = "\n".join("".join(f"    log({block}, {n})\n" for n in range(12)) for block in range(3))
FILES = {
    "a.py": f"def long(log):\n{PARAGRAPHS}",
    "b.py": make_wide_function(),
    "base.py": make_hierarchy(3),
    "smellgauge.toml": "limits = { long-method = 30, deep-hierarchy = 3 }",
}


@pytest.fixture
def workspace(project):
    write_files(project, FILES)
    commit_all(project)
    return project


def connect_client(workspace):
    return Client(StdioServerParameters(command=SMELLGAUGE, args=["mcp", str(workspace)]))


async def call_tool(client, tool_name, **arguments):
    result = await client.call_tool(tool_name, arguments)
    assert not result.is_error, result.content
    return json.loads(result.content[0].text)


def list_flagged(reply):
    return [(finding["entity"], finding["rule"]) for finding in reply["findings"]]


async def test_every_interface_reports_the_same_findings(workspace):
    expected = [(finding["rule"], finding["message"]) for finding in get_findings()]
    async with connect_client(workspace) as client:
        reply = await call_tool(client, "check_files", paths=["."])
        hotspots = (await call_tool(client, "rank_hotspots"))["hotspots"]
    assert (len(expected), reply["findings"]) == (2, get_findings())
    for ranked in (hotspots, run_cli("report", "--format", "json").json["hotspots"]):
        findings = [finding for hotspot in ranked for finding in hotspot["findings"]]
        assert sorted((finding["rule"], finding["message"]) for finding in findings) == expected
    async with start_editor(workspace) as editor:
        uris = [editor.open_document(workspace / name) for name in ("a.py", "b.py")]
        published = [await editor.wait_for_diagnostics(uri) for uri in uris]
    assert [(d.code, d.message) for params in published for d in params.diagnostics] == expected


async def test_an_agent_can_find_and_cure_a_finding(workspace):
    async with connect_client(workspace) as client:
        tools = (await client.list_tools()).tools
        assert [tool.annotations.read_only_hint for tool in tools] == [True] * 6
        explanation = await call_tool(client, "explain_finding", path="a.py", line=5)
        assert list_flagged(explanation) == [("long", "long-method")]
        proposal = await call_tool(
            client, "propose_extraction", path="a.py", line=1, name="log_part"
        )
        assert run_git(workspace, "status", "--porcelain", "--ignored") == ""
        subprocess.run(["git", "apply"], input=proposal["patch"], text=True, check=True)
        assert "def log_part(log):" in (workspace / "a.py").read_text()
        review = await call_tool(client, "review_change")
        assert (review["passed"], review["improvements"][0]["mended"]) == (True, True)
        assert list_flagged(await call_tool(client, "check_files", paths=["a.py"])) == []


async def test_the_index_follows_the_disk_and_forgets_checked_text(workspace):
    leaf = "from base import C3\nclass Leaf(C3): pass\n"
    async with connect_client(workspace) as client:

        async def check_leaf():
            return list_flagged(await call_tool(client, "check_text", path="leaf.py", text=leaf))

        await call_tool(client, "check_text", path="base.py", text="")
        assert await check_leaf() == [("Leaf", "deep-hierarchy")]
        (workspace / "base.py").rename(workspace / "moved.py")
        assert await check_leaf() == []
        write_files(workspace, {"base.py": "from moved import *"})
        assert await check_leaf() == [("Leaf", "deep-hierarchy")]
        write_files(workspace, {"smellgauge.toml": "unknown = 1"})
        result = await client.call_tool("check_files", {"paths": ["."]})
        assert (result.is_error, "unknown key" in result.content[0].text) == (True, True)


async def test_paths_outside_the_workspace_are_rejected(workspace, tmp_path):
    write_files(tmp_path, {"secret.py": make_long_function()})
    (workspace / "link.py").symlink_to(tmp_path / "secret.py")
    async with connect_client(workspace) as client:
        for path in ("../secret.py", "link.py", str(tmp_path / "secret.py")):
            result = await client.call_tool("explain_finding", {"path": path, "line": 1})
            assert (result.is_error, "outside the workspace" in result.content[0].text) == (
                True,
                True,
            )


def test_a_long_reply_says_what_it_omits():
    reply = limit_reply({"findings": [{"message": "x" * 100}] * 5000, "skipped": [{"path": "a"}]})
    assert len(json.dumps(reply, separators=(",", ":"))) < MAX_REPLY_BYTES + 100
    assert len(reply["findings"]) + reply["omitted"]["findings"] == 5000
    assert reply["skipped"] == [{"path": "a"}]
