"""What is done to a Compose stack. Each fault mends itself, and names only its containers."""

import asyncio
import os
import random
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from harness.compose import SERVICE_LABEL
from harness.system import SERVICES, eventually, run

CUTTER = "roomwire-chaos-cutter"
#: How often a service is picked. Rooms hold the state, so they get most.
VICTIMS = ("room",) * 5 + ("gateway",) * 2 + ("timer", "spawn-pool", "terrain-gen", "event-router")
#: Those that talk to one another on the bus.
PAIRS = [("room", other) for other in (*SERVICES, "gateway", "gateway")]
KINDS = (
    *("kill", "kill", "terminate", "pause", "pause", "scale"),
    *("cut_pair", "cut_pair", "cut_redis", "cut_redis", "isolate"),
    *("kill_redis", "stop_redis", "pause_redis", "kill_all"),
)
# A container has one fault at a time, so that each fault finds it running.
ON_REDIS = {"kill_redis", "stop_redis", "pause_redis"}
ALONE = {"kill_all", "scale"}
OVERLAP_MAX = 3
INSTANCES_MAX = 3


@dataclass(frozen=True)
class Fault:
    kind: str
    service: str
    #: The other end of a `cut_pair`.
    peer: str
    #: Picks among the instances, and among the counts for `scale`.
    pick: int
    #: As cut.sh takes it.
    manner: str
    #: On both sides of a lease's 3 s, and of the 5 s that Redis may be silent.
    seconds: float
    #: From the start of its round.
    after_s: float


def schedule(seed, count):
    """Rounds of faults that overlap. Every kind is dealt once before any is dealt again."""
    dice, deck, rounds = random.Random(seed), [], []
    for _ in range(count):
        deck = deck or dice.sample(KINDS, len(KINDS))
        kind = deck.pop()
        service, peer = dice.choice(VICTIMS), ""
        if kind == "cut_pair":
            service, peer = dice.sample(dice.choice(PAIRS), 2)
        manner, seconds = dice.choice(("drop", "deaf", "reset")), dice.choice((1, 2.5, 4, 7))
        fault = Fault(kind, service, peer, dice.randrange(60), manner, seconds, dice.uniform(0, 2))
        if rounds and _fits(fault, rounds[-1]) and dice.random() < 0.8:
            rounds[-1].append(fault)
        else:
            rounds.append([fault])
    return rounds


def _fits(fault, others):
    kinds = [each.kind for each in (fault, *others)]
    on_redis = sum(kind in ON_REDIS for kind in kinds)
    return len(kinds) <= OVERLAP_MAX and on_redis <= 1 and ALONE.isdisjoint(kinds)


async def build_cutter():
    base = os.environ.get("ROOMWIRE_BASE", "debian:bookworm-slim")
    command = ("docker", "build", "--tag", CUTTER, "--build-arg", f"BASE={base}")
    await run(*command, Path(__file__).parent, timeout_s=600)


class Injector:
    def __init__(self, stack):
        self._stack = stack
        #: Those between two that had nothing to say to each other.
        self.idle_cuts = 0
        #: The faults that were carried out, by kind.
        self.done = Counter()
        self.packets_stopped = 0
        # Instances' ids: those that may have ended with no last word, and those asked to stop.
        self._killed, self._stopped = set(), set()
        # As of the last `look`.
        self._redis, self._everyone, self._free, self._addresses = None, [], {}, {}

    async def look(self):
        """Notes what runs now. It asks the engine once, since that is slow on a busy machine."""
        containers = [each for each in await self._stack.containers() if each["State"]["Running"]]
        self._addresses = {each["Id"]: _address(each) for each in containers}
        (self._redis,) = [
            each["Id"] for each in containers if each["Config"]["Labels"][SERVICE_LABEL] == "redis"
        ]
        self._everyone = self._stack.living_in(containers)
        self._free = {
            name: [each for each in self._everyone if each.service == name] for name in SERVICES
        }

    async def round(self, faults):
        """Carries out the faults, and waits for a whole stack. Returns when they were mended."""
        async with asyncio.TaskGroup() as group:
            for fault in faults:
                group.create_task(self._inject(fault))
        mended_s = time.monotonic()
        await self._stack.settled()
        await self.look()
        return mended_s

    def crashes(self):
        """The processes that ended with no fault to explain it, or that were not let stop."""
        living = {each.id for each in self._everyone}
        clean = {record["instance"] for record in self._stack.logs.find("stopped")}
        explained = living | self._killed | (self._stopped & clean)
        started = self._stack.logs.find("started")
        return [
            f"it ended by itself: {each}" for each in started if each["instance"] not in explained
        ]

    async def _inject(self, fault):
        await asyncio.sleep(fault.after_s)
        what = await getattr(self, f"_{fault.kind}")(fault)
        self.done[fault.kind] += 1
        print(f"  {fault.kind}: {what}")

    def _take(self, fault):
        """An instance with no other fault in this round; of another service if there is none."""
        free = self._free[fault.service] or next(filter(None, self._free.values()))
        return free.pop(fault.pick % len(free))

    async def _kill(self, fault):
        victim = self._take(fault)
        self._killed.add(victim.id)
        await self._stack.kill(victim)
        return _name(victim)

    async def _terminate(self, fault):
        victim = self._take(fault)
        self._stopped.add(victim.id)
        await self._stack.terminate(victim)
        return _name(victim)

    async def _kill_all(self, _):
        """As a cut in the power would, but for the disk's cache."""
        containers = [self._redis, *(each.container for each in self._everyone)]
        self._killed |= {each.id for each in self._everyone}
        await run("docker", "kill", *containers)
        # Redis comes last, and so at another address.
        await run("docker", "start", *containers[1:])
        await self._stack.start_redis()
        return f"{len(containers)} containers"

    async def _pause(self, fault):
        victim = self._take(fault)
        await _pause(victim.container, fault.seconds)
        return f"{_name(victim)} for {fault.seconds} s"

    async def _scale(self, fault):
        before = self._stack.counts[fault.service]
        counts = [count for count in range(1, INSTANCES_MAX + 1) if count != before]
        after = counts[fault.pick % len(counts)]
        await self._stack.scale(fault.service, after)
        gone = set(self._free[fault.service]) - set(await self._stack.instances(fault.service))
        self._stopped |= {each.id for each in gone}
        return f"{fault.service} from {before} to {after}"

    async def _cut_pair(self, fault):
        victim = self._take(fault)
        others = [each for each in self._everyone if each != victim]
        peers = [each for each in others if each.service == fault.peer] or others
        peer = peers[fault.pick // INSTANCES_MAX % len(peers)]
        return await self._cut(fault, victim, [peer.container], _name(peer))

    async def _cut_redis(self, fault):
        return await self._cut(fault, self._take(fault), [self._redis], "Redis")

    async def _isolate(self, fault):
        victim = self._take(fault)
        return await self._cut(fault, victim, self._addresses.keys() - {victim.container}, "all")

    async def _cut(self, fault, victim, containers, whom):
        cut = await run(
            *("docker", "run", "--rm", "--network", f"container:{victim.container}"),
            *("--cap-add", "NET_ADMIN", CUTTER, fault.seconds, fault.manner),
            *(self._addresses[each] for each in containers),
        )
        packets = int(cut.stdout)
        self.packets_stopped += packets
        self.idle_cuts += not packets
        return (
            f"{_name(victim)} from {whom} for {fault.seconds} s ({fault.manner}, {packets} packets)"
        )

    async def _kill_redis(self, _):
        await run("docker", "kill", self._redis)
        await self._stack.start_redis()
        return "and started again"

    async def _stop_redis(self, fault):
        await self._stack.stop_redis()
        await asyncio.sleep(fault.seconds)
        await self._stack.start_redis()
        return f"for {fault.seconds} s"

    async def _pause_redis(self, fault):
        await _pause(self._redis, fault.seconds)
        return f"for {fault.seconds} s"


async def _pause(container, seconds):
    async def frozen():
        # On a busy machine the engine may give up with "unable to freeze", and leave it running.
        return (await run("docker", "pause", container, check=False)).returncode == 0

    await eventually(frozen, f"the engine to pause {container}")
    try:
        await asyncio.sleep(seconds)
    finally:
        await run("docker", "unpause", container)


def _address(container):
    networks = container["NetworkSettings"]["Networks"]
    return next(each["IPAddress"] for name, each in networks.items() if name.endswith("_default"))


def _name(instance):
    return f"{instance.service} {instance.id}"
