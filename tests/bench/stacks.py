"""Whole stacks for benchmarks, started and harmed as the integration tests do it."""

import shutil
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from harness.compose import ComposeStack
from harness.local import LocalStack
from harness.stack import Stack
from measure import BenchError, Settings

KINDS: dict[str, type[LocalStack | ComposeStack]] = {"local": LocalStack, "compose": ComposeStack}


@asynccontextmanager
async def running(settings: Settings, games: Path, scale: dict[str, int]) -> AsyncIterator[Stack]:
    if settings.stack == "compose" and not shutil.which("docker"):
        raise BenchError("it runs on Compose, and Docker is not installed")
    # On disk, since the syncs of Redis would be free in a /tmp that is kept in memory.
    with tempfile.TemporaryDirectory(prefix="bench-data-", dir=settings.programs.parent) as folder:
        stack = KINDS[settings.stack](Path(folder), games, scale)
        try:
            await stack.up()
            yield stack
        finally:
            await stack.destroy()
