"""The simulator's quick set of seeds, and that a seed repeats exactly."""

import os
import re
import subprocess
from pathlib import Path

import pytest

BUILD = Path(__file__).resolve().parents[2] / "build"
OPTIMISED, SANITIZED = BUILD / "bin/roomwire-sim", BUILD / "asan/bin/roomwire-sim"
QUICK_SEEDS = 40


def simulate(program, seeds, *flags):
    """Gives each seed's hash, once all have passed."""
    jobs = str(min(os.cpu_count(), 4))
    command = [program, "--seeds", seeds, "--jobs", jobs, *flags]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout[-8000:] + done.stderr
    passed = re.findall(r"^seed (\d+) passed with hash (\w+)$", done.stdout, re.M)
    return {int(seed): digest for seed, digest in passed}


@pytest.fixture(scope="module")
def hashes():
    return simulate(OPTIMISED, f"1-{QUICK_SEEDS}", "--require-counts")


def test_the_quick_set_passes_and_its_seeds_differ(hashes):
    assert len(set(hashes.values())) == QUICK_SEEDS


def test_a_seed_repeats_alone_and_traced(hashes):
    assert simulate(OPTIMISED, "17", "--trace") == {17: hashes[17]}


def test_seeds_repeat_under_the_sanitizers(hashes):
    assert simulate(SANITIZED, "3-6") == {seed: hashes[seed] for seed in range(3, 7)}


def test_a_set_in_which_something_never_happened_fails():
    command = [OPTIMISED, "--seeds", "1", "--require-counts"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 1
    assert "FAILED: no seed had any of" in done.stdout
