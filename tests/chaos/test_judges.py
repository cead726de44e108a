"""The rules by which the chaos run and the soak are judged can fail."""

import random

import pytest

from . import faults
from .flatness import trend
from .history import Entry, problems, sums

SENT = [Entry(11, 0, 1, 1), Entry(12, 2, 2, 3), Entry(13, 2, 3, 3), Entry(14, 4)]
WRITTEN = [11, 12, 13]


def judge(written=WRITTEN, *, sent=SENT, posted=None, book=None, copied=None):
    """Of a bank that wrote these amounts down, and is otherwise right unless told."""
    webhooks = [(f"key-{at}", at, amount) for at, amount in enumerate(written, start=1)]
    webhooks = posted(webhooks) if posted else webhooks
    return problems(sent, webhooks, sums(written) | (book or {}), sums(copied or written))


@pytest.mark.parametrize("written", [WRITTEN, [*WRITTEN, 14]])
def test_an_entry_with_no_answer_may_or_may_not_have_run(written):
    assert judge(written) == []


@pytest.mark.parametrize(
    ("damage", "expected"),
    [
        ({"written": [11, 12]}, "13 was acknowledged at 3, and lost"),
        ({"written": [11, 13, 12]}, "12 was acknowledged at 2, and lost"),
        ({"written": [*WRITTEN, 13]}, "13 was doubled"),
        ({"written": [*WRITTEN, 99]}, "nobody sent the entry 99"),
        ({"written": [2, 1], "sent": [Entry(1, 0, 2, 1), Entry(2, 2, 1, 3)]}, "1 stands after"),
        ({"posted": lambda all: all[1:]}, "no webhook came for position 1"),
        ({"posted": lambda all: [*all, ("new", 3, 14)]}, "different webhooks came for position 3"),
        ({"posted": lambda all: [*all, ("key-3", 4, 14)]}, "key-3 came with different bodies"),
        ({"book": {"jobs": 2}}, "book's jobs is 2"),
        ({"book": {"job_sum": 35}}, "book's job_sum is 35"),
        ({"book": {"early_jobs": 1}}, "book's early_jobs is 1"),
        ({"book": {"clicks": 4}}, "book's clicks is 4"),
        ({"book": {"echoes": 2}}, "book's echoes is 2"),
        ({"copied": [11, 12]}, "vault's entries is 2"),
        ({"copied": [11, 13, 12]}, "vault's chain"),
    ],
)
def test_a_damaged_history_is_named(damage, expected):
    assert expected in "\n".join(judge(**damage))


def test_warming_up_and_noise_are_flat_but_a_slow_leak_is_not():
    dice = random.Random(1)
    warmed = [min(at, 50) * 100 + dice.uniform(0, 400) for at in range(240)]
    assert trend(warmed, 256).flat
    assert not trend([value + 3 * at for at, value in enumerate(warmed)], 256).flat


def test_a_seed_gives_one_schedule_with_every_kind_of_fault():
    rounds = faults.schedule(7, len(faults.KINDS))
    assert rounds == faults.schedule(7, len(faults.KINDS)) != faults.schedule(8, len(faults.KINDS))
    assert sorted(fault.kind for each in rounds for fault in each) == sorted(faults.KINDS)
