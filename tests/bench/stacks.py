"""Whole stacks for benchmarks, started and harmed as the integration tests do it."""

import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from harness.compose import ComposeStack
from harness.local import LocalStack
from harness.stack import Stack
from measure import Settings

KINDS: dict[str, type[LocalStack | ComposeStack]] = {"local": LocalStack, "compose": ComposeStack}


@asynccontextmanager
async def running(settings: Settings, games: Path, scale: dict[str, int]) -> AsyncIterator[Stack]:
    # On disk, since the syncs of Redis would be free in a /tmp that is kept in memory.
    with tempfile.TemporaryDirectory(prefix="bench-data-", dir=settings.programs.parent) as folder:
        stack = KINDS[settings.stack](Path(folder), games, scale)
        try:
            await stack.up()
            yield stack
        finally:
            await stack.destroy()
