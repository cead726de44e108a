"""The terrain's noise beside FastNoise2, and whole chunks. noise.c does the measuring."""

import json
import subprocess

from measure import ROOT, BenchError, Row, Settings


def run(settings: Settings) -> list[Row]:
    program = settings.program("bench-noise")
    peer = subprocess.run([ROOT / "tools/fastnoise2-install.sh"], stdout=subprocess.PIPE, text=True)
    if peer.returncode != 0:
        raise BenchError("FastNoise2 could not be installed, for the reason above")
    done = subprocess.run(
        [program, peer.stdout.strip()], capture_output=True, text=True, timeout=600
    )
    if done.returncode != 0:
        raise BenchError(f"exit status {done.returncode}: {done.stderr.strip()}")
    rows: list[Row] = json.loads(done.stdout)
    return rows
