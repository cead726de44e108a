"""The functions that a game has asked to be called."""

import asyncio
import inspect
import logging
from collections.abc import Callable
from typing import Literal, get_args

Topic = Literal[
    "state",
    "schema",
    "status",
    "player",
    "deactivate",
    "activate",
    "assign",
    "change",
    "event",
    "window",
    "unload",
    "chunk",
    "left",
]
Callback = Callable[..., object]

_log = logging.getLogger(__package__)


class Callbacks:
    def __init__(self) -> None:
        self._by_topic: dict[str, dict[object, Callback]] = {each: {} for each in get_args(Topic)}
        # The loop holds its tasks only weakly.
        self._tasks: set[asyncio.Future[object]] = set()

    def on(self, topic: Topic, callback: Callback) -> Callable[[], object]:
        if topic not in self._by_topic:
            raise ValueError(f"there is no callback {topic!r}, only {list(self._by_topic)}")
        key = object()
        self._by_topic[topic][key] = callback
        return lambda: self._by_topic[topic].pop(key, None)

    def call(self, topic: Topic, *arguments: object) -> None:
        for callback in tuple(self._by_topic[topic].values()):
            try:
                if inspect.isawaitable(result := callback(*arguments)):
                    task = asyncio.ensure_future(result)
                    self._tasks.add(task)
                    task.add_done_callback(self._finish)
            except Exception:  # A fault in the game must not leave a frame half applied.
                _log.exception("a callback for %r failed", topic)

    def _finish(self, task: asyncio.Future[object]) -> None:
        self._tasks.remove(task)
        if not task.cancelled() and task.exception():
            _log.error("an async callback failed", exc_info=task.exception())
