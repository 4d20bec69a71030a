"""The editor's part of the benchmark: a real server process, and a client that times it."""

import asyncio
import re
import time
from collections.abc import Awaitable, Callable
from pathlib import Path

import numpy as np
import psutil
from lsprotocol import types

from support.editor import Editor, start_editor

EDITS, LINES = 10_000, 3000


def measure_memory() -> int:
    """Of the server and its workers, each counted for its share of the pages that they share."""
    return sum(process.memory_full_info().pss for process in psutil.Process().children(True)) >> 20


def format_percentiles(seconds: list[float]) -> str:
    return "median {:.0f} ms, 95th percentile {:.0f} ms".format(
        *1000 * np.percentile(seconds, (50, 95))
    )


async def measure_durations(request, count: int) -> list[float]:
    durations = []
    for number in range(count):
        start = time.perf_counter()
        await request(number)
        durations.append(time.perf_counter() - start)
        await asyncio.sleep(0.02)
    return durations


def pick_large_file(sources: list[Path]) -> Path:
    return min(sources[-50:], key=lambda path: abs(path.read_bytes().count(b"\n") - LINES))


def create_saver(editor: Editor, path: Path) -> Callable[[int], Awaitable[None]]:
    """Each save changes another `return`, so that both short and flagged functions are edited."""
    text = path.read_text(errors="replace")
    offsets = [match.end() for match in re.finditer(r"\n\s+return ", text)]

    async def save_edit(number: int) -> None:
        offset = offsets[number * 7 % len(offsets)]
        editor.save_document(path, f"{text[:offset]}x{number} + {text[offset:]}")
        await editor.wait_for_codes(path.as_uri())

    return save_edit


async def benchmark_saves(project: Path, sources: list[Path]) -> tuple[str, str]:
    path = pick_large_file(sources)
    async with start_editor(project) as editor:
        await editor.wait_for_diagnostics(editor.open_document(path))
        title = (
            f"edit and save at once, {project.name}, {len(path.read_bytes().splitlines()):,} lines"
        )
        await wait_until_idle()
        return title, format_percentiles(await measure_durations(create_saver(editor, path), 60))


async def wait_until_idle() -> None:
    while await asyncio.to_thread(psutil.cpu_percent, 1) > 20:
        pass


async def benchmark_requests(project: Path, sources: list[Path]) -> list[tuple[str, str]]:
    text = pick_large_file(sources).read_text()
    path, start = project / "edited.py", time.perf_counter()
    path.write_text(text)
    async with start_editor(project) as editor:
        uri = editor.open_document(path)
        target = types.TextDocumentIdentifier(uri)
        name = (await editor.wait_for_diagnostics(uri)).diagnostics[-1].range
        first = time.perf_counter() - start

        save = create_saver(editor, path)

        async def save_after_pause(_: int) -> None:
            editor.save_document(path)
            await editor.wait_for_codes(uri)

        indexing = await measure_durations(save, 60)
        await wait_until_idle()
        client, indexed = editor.client, measure_memory()
        context = types.CodeActionContext([])
        requests = {
            "edit and save at once": save,
            "save after a pause in typing": save_after_pause,
            "hover": lambda _: client.text_document_hover_async(
                types.HoverParams(target, name.start)
            ),
            "quick fixes": lambda _: client.text_document_code_action_async(
                types.CodeActionParams(target, name, context)
            ),
        }
        rows = [
            (title, format_percentiles(await measure_durations(request, 60)))
            for title, request in requests.items()
        ]
        return [
            (f"editor, on a file of {text.count(chr(10)):,} lines", "measured"),
            ("start to first diagnostics", f"{first:.2f} s"),
            ("edit and save at once, while indexing", format_percentiles(indexing)),
            *rows,
            ("memory with five times the Python project indexed", f"{indexed} MB"),
            (
                f"memory after 1,000 and {EDITS:,} edits of a small file",
                await edit_often(editor, project),
            ),
        ]


async def edit_often(editor, project: Path) -> str:
    uri, readings = editor.open_document(project / "small.py", ""), []
    for number in range(1, EDITS + 1):
        editor.save_document(project / "small.py", f"def f{number}(a):\n    return a or {number}\n")
        await editor.wait_for_codes(uri)
        readings += (
            [f"{measure_memory()} MB"] * (number in (1000, EDITS)) if number % 1000 == 0 else []
        )
    return ", ".join(readings)
