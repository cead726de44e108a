"""What rooms' checkpoints cost Redis, and how many a second one Redis takes.

Bots play, and the writes of their rooms are recorded. With the room process frozen, those writes
are then sent again as fast as Redis takes them, in turns with a plain SET of the same bytes.
"""

import asyncio
import codecs
import re
import statistics
import time
from collections.abc import Sequence
from dataclasses import replace

import redis

from harness.stack import Stack
from measure import ROOT, BenchError, Row, Settings
from stacks import running

ROOMS = 10
#: Each game, with the bots in each of its rooms, and whether they send durable commands.
LOADS = (("meadow", 4, False), ("arena", 20, False), ("meadow", 4, True))
#: Writes that share one sync of the disk, as those of a busy stack do.
BATCH = 100
TURN_S = 0.5
#: Where things are in the command that runs common/store/scripts/room_checkpoint.lua, from its end.
ROOM, THEN, CHECKPOINT = -12, -9, -7

Command = Sequence[bytes]
Link = redis.UnixDomainSocketConnection


async def connect(stack: Stack) -> Link:
    address, password = await stack.redis_address(), await stack.secret("redis-password")
    return Link(address, password=password, protocol=2)  # type: ignore[abstract]


def record_writes(monitor: Link) -> list[Command]:
    """The checkpoints that a MONITOR connection has seen since it was last read."""
    writes: list[Command] = []
    while monitor.can_read():
        quoted = re.findall(rb'"((?:[^"\\]|\\.)*)"', monitor.read_response())
        words = [codecs.escape_decode(word)[0] for word in quoted]
        if len(words) > -ROOM and words[0].upper() == b"EVALSHA" and words[THEN] == b"run":
            writes.append(words)
    return writes


def replay(link: Link, commands: list[Command], batch: int, reply: bytes) -> float:
    """Writes a second, with `batch` of them in flight."""
    packed = [b"".join(link.pack_commands((commands * batch)[:batch]))]
    start, count = time.monotonic(), 0
    while (elapsed := time.monotonic() - start) < TURN_S:
        link.send_packed_command(packed)
        if (answers := {link.read_response() for _ in range(batch)}) != {reply}:
            raise BenchError(f"Redis answered {answers}")
        count += batch
    return count / elapsed


async def cpu_seconds(stack: Stack) -> float:
    """Of Redis's one thread that runs commands."""
    info = await stack.redis("INFO", "cpu")
    return sum(map(float, re.findall(r"_main_thread:([\d.]+)", info)))


async def measure(settings: Settings, stack: Stack, game: str, clients: int, durable: bool) -> Row:
    monitor, link = await connect(stack), await connect(stack)
    async with stack.bots(game, rooms=ROOMS, clients=clients, durable=durable) as bots:
        await bots.playing()
        monitor.send_command("MONITOR")
        await asyncio.sleep(settings.seconds)
        async with stack.frozen(*await stack.instances("room")):
            await asyncio.sleep(0.2)  # for the last writes to arrive
            writes = record_writes(monitor)
            monitor.disconnect()
            latest = list({write[ROOM]: write for write in writes}.values())
            if len(latest) != ROOMS:
                raise BenchError(f"saw the checkpoints of {len(latest)} rooms of {ROOMS}")
            sets: list[Command] = [(b"SET", b"bench:" + w[ROOM], w[CHECKPOINT]) for w in latest]
            alone, batched, plain, cpu_us = [], [], [], []
            for _ in range(settings.runs):
                alone.append(replay(link, latest, 1, b"saved"))
                before = await cpu_seconds(stack)
                batched.append(replay(link, latest, BATCH, b"saved"))
                cpu_us.append((await cpu_seconds(stack) - before) * 1e6 / (batched[-1] * TURN_S))
                plain.append(replay(link, sets, BATCH, b"OK"))
            key = b"rw:room:" + latest[0][ROOM]
            memory = await stack.redis("MEMORY", "USAGE", key, "SAMPLES", 0)
            link.disconnect()

    rate, most = len(writes) / ROOMS / settings.seconds, statistics.median(batched)
    return {
        "game": f"{game}, {clients} {'durable ' if durable else ''}bots",
        "bytes": round(statistics.median(len(write[CHECKPOINT]) for write in latest)),
        "memory_bytes": memory,
        "a_room_s": rate,
        "cpu_us": round(statistics.median(cpu_us)),
        "one_at_a_time_s": round(statistics.median(alone)),
        "batched_s": round(most),
        "against_set": most / statistics.median(plain),
        "rooms_at_limit": round(most / rate),
    }


async def measure_all(settings: Settings) -> list[Row]:
    rows = []
    for load in LOADS:
        async with running(replace(settings, stack="local"), ROOT / "examples", {}) as stack:
            rows.append(await measure(settings, stack, *load))
    return rows


def run(settings: Settings) -> list[Row]:
    return asyncio.run(measure_all(settings))
