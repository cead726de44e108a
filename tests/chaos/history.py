"""Judges what the players of one bank were told against what was left. It does no I/O."""

import math
from collections import Counter
from dataclasses import dataclass


@dataclass
class Entry:
    """One durable command, as its sender saw it."""

    #: Unique in the run.
    amount: int
    sent_s: float
    #: The reply, which is its place in the book. With none, it may or may not have run.
    position: int | None = None
    answered_s: float = math.inf


def chain(amounts):
    """As game/scripts/chain.lua."""
    total = 0
    for amount in amounts:
        total = (total * 31 + amount) % 1_000_000_007
    return total


def sums(amounts):
    """The book's properties once these entries have had all their effects."""
    counts = dict.fromkeys(("entries", "jobs", "clicks", "echoes"), len(amounts))
    totals = dict.fromkeys(("job_sum", "echo_sum"), sum(amounts))
    return counts | totals | {"chain": chain(amounts), "early_jobs": 0}


def problems(entries, webhooks, book, copy):
    """What is wrong, if anything.

    `webhooks` are the distinct (key, position, amount) that arrived. They give the order of the
    entries, which the book's chain then confirms. `book` and `copy` are the stored properties of
    the bank and of its vault.
    """
    journal = sorted((position, amount) for _, position, amount in webhooks)
    amounts = [amount for _, amount in journal]
    expected = sums(amounts)
    return [
        *_webhook_problems(webhooks, book.get("entries", 0)),
        *_entry_problems(entries, journal),
        *_differences("book", book, expected),
        *_differences("vault", copy, {name: expected[name] for name in ("entries", "chain")}),
    ]


def _repeats(items):
    return [item for item, count in Counter(items).items() if count > 1]


def _webhook_problems(webhooks, count):
    positions = [position for _, position, _ in webhooks]
    for key in _repeats(key for key, _, _ in webhooks):
        yield f"the webhook key {key} came with different bodies"
    for position in _repeats(positions):
        yield f"different webhooks came for position {position}"
    for position in sorted(set(range(1, count + 1)) - set(positions)):
        yield f"no webhook came for position {position}"


def _entry_problems(entries, journal):
    by_amount, written = {entry.amount: entry for entry in entries}, set(journal)
    for amount in _repeats(amount for _, amount in journal):
        yield f"the entry {amount} was doubled"
    for entry in entries:
        if entry.position and (entry.position, entry.amount) not in written:
            yield f"the entry {entry.amount} was acknowledged at {entry.position}, and lost"
    last_sent_s = -math.inf
    for _, amount in journal:
        if not (entry := by_amount.get(amount)):
            yield f"nobody sent the entry {amount}"
            continue
        if entry.answered_s < last_sent_s:
            yield f"the entry {amount} stands after one that was sent after its answer"
        last_sent_s = max(last_sent_s, entry.sent_s)


def _differences(what, actual, expected):
    for name, value in expected.items():
        if actual.get(name, 0) != value:
            yield f"the {what}'s {name} is {actual.get(name, 0)}, and should be {value}"
