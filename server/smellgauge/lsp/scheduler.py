"""Starts background tasks on the event loop, at once or after a delay."""

import asyncio
from collections.abc import Callable, Coroutine


class Scheduler:
    def __init__(self) -> None:
        self._tasks: set[asyncio.Task[object]] = set()  # the loop holds only weak references
        self._timers: dict[str, asyncio.TimerHandle] = {}

    def start_task(self, coroutine: Coroutine[object, None, object]) -> None:
        task = asyncio.create_task(coroutine)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    def debounce_task(
        self,
        key: str,
        delay_seconds: float,
        function: Callable[[], Coroutine[object, None, object]],
    ) -> None:
        def start_due_task() -> None:
            del self._timers[key]
            self.start_task(function())

        self.cancel_timer(key)
        self._timers[key] = asyncio.get_running_loop().call_later(delay_seconds, start_due_task)

    def has_timer(self, key: str) -> bool:
        return key in self._timers

    def cancel_timer(self, key: str) -> None:
        if timer := self._timers.pop(key, None):
            timer.cancel()
