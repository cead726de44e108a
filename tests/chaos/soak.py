"""`make soak-stack`: players and rooms come and go on `roomwire up`, and nothing may grow."""

import argparse
import asyncio
import json
import os
import sys
import time
from collections import defaultdict
from pathlib import Path

from harness.local import LocalStack
from harness.receiver import Receiver
from harness.system import ROOT, SERVICES

from . import audit
from .crowd import Crowd
from .flatness import trend

SAMPLES = 240
SAMPLES_FILE = ROOT / "build/reports/soak-stack.json"
#: By the last word of a measure: how far it may rise. Those of Redis are a few rooms' worth.
ALLOWANCES = {"KiB": 256, "files": 4, "keys": 12, "items": 100}
COUNT_ITEMS = """
local sizes, items = {hash = 'HLEN', set = 'SCARD', zset = 'ZCARD', list = 'LLEN'}, 0
for _, key in ipairs(redis.call('KEYS', '*')) do
  local size = sizes[redis.call('TYPE', key).ok]
  items = items + (size and redis.call(size, key) or 1)
end
return items
"""


def private_kib(pid):
    """Resident or swapped, without the pages of files, which the system takes back as it likes."""
    status = dict(
        line.split(":", 1) for line in Path(f"/proc/{pid}/status").read_text().splitlines()
    )
    return sum(int(status[field].split()[0]) for field in ("RssAnon", "VmSwap"))


async def processes(stack):
    pids = {"up": stack.supervisor.process.pid}
    pids["redis"] = stack.logs.find("redis_started")[-1]["redis_pid"]
    for service in SERVICES:
        for number, instance in enumerate(await stack.instances(service), start=1):
            pids[f"{service} {number}"] = instance.pid
    return pids


async def measure(stack, pids):
    sample = {f"{name}, KiB": private_kib(pid) for name, pid in pids.items()}
    sample |= {f"{name}, files": len(os.listdir(f"/proc/{pid}/fd")) for name, pid in pids.items()}
    sample["redis, keys"] = await stack.redis("DBSIZE")
    sample["redis, items"] = await stack.redis("EVAL", COUNT_ITEMS, 0)
    return sample


async def watch(stack, crowd, seconds):
    pids, series = await processes(stack), defaultdict(list)
    started_s = time.monotonic()
    for number in range(1, SAMPLES + 1):
        await asyncio.sleep(started_s + seconds * number / SAMPLES - time.monotonic())
        crowd.check()
        for name, value in (await measure(stack, pids)).items():
            series[name].append(value)
        SAMPLES_FILE.write_text(json.dumps(series))
        if number % (SAMPLES // 20) == 0:
            print(f"{time.monotonic() - started_s:5.0f} s: {crowd.counts['visits']} visits")
    return series


def growth_problems(series):
    print(f"\n{'':24}{'early':>8}{'late':>8}{'may rise':>10}")
    for name, samples in series.items():
        found = trend(samples, ALLOWANCES[name.split()[-1]])
        print(f"{name:24}{found.early:8.0f}{found.late:8.0f}{found.allowance:10}")
        if not found.flat:
            yield f"{name} rose from {found.early:.0f} to {found.late:.0f}"


async def soak(stack, minutes, seed):
    try:
        await stack.up()
        async with Receiver(stack) as receiver:
            await audit.publish(stack, receiver)
            async with Crowd(stack.url, seed, busy_banks=1, quiet_banks=3, guests=12) as crowd:
                await crowd.served()
                problems = list(growth_problems(await watch(stack, crowd, minutes * 60)))
                problems += await audit.final_problems(stack, crowd, receiver)
        problems += [f"a process ended: {each}" for each in stack.logs.find("child_exited")]
        counts = {"rooms opened": len(stack.logs.find("room_opened")), **crowd.counts}
        print(", ".join(f"{count} {what}" for what, count in counts.items()))
        return problems
    except Exception:
        print(stack.logs.digest())
        raise
    finally:
        await stack.destroy()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=20)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    SAMPLES_FILE.parent.mkdir(parents=True, exist_ok=True)
    with audit.workspace() as folders:
        stack = LocalStack(*folders, {"room": 2})
        problems = asyncio.run(soak(stack, options.minutes, options.seed))
    print(*problems, "FAILED" if problems else "Flat, with nothing lost or doubled", sep="\n")
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
