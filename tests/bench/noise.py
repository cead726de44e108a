"""The terrain's noise beside FastNoise2, and whole chunks. noise.c does the measuring."""

import json
import subprocess

from measure import ROOT, BenchError, Row, Settings, output_of


def run(settings: Settings) -> list[Row]:
    program = settings.program("bench-noise")
    peer = subprocess.run([ROOT / "tools/fastnoise2-install.sh"], stdout=subprocess.PIPE, text=True)
    if peer.returncode != 0:
        raise BenchError("FastNoise2 could not be installed, for the reason above")
    printed = output_of(program, peer.stdout.strip())
    rows: list[Row] = json.loads(printed)
    return rows
