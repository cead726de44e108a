"""The limits of what the command line takes, at each and one past it."""

import json
import socket
import subprocess

import pytest

from harness.system import BIN, TIMEOUT_S, environment

pytestmark = pytest.mark.only("local")

# A sanitizer reserves terabytes at the start.
CAPS = [] if "asan" in BIN.parts else ["prlimit", f"--data={512 << 20}", "--cpu=20"]
WIRE = "format: 1\nnodes: {a: {kind: input, type: int}, b: {kind: output, type: int}}\n"


def roomwire(*arguments, feed=""):
    return subprocess.run(
        [*CAPS, BIN / "roomwire", *map(str, arguments)],
        input=feed,
        capture_output=True,
        text=True,
        timeout=TIMEOUT_S,
        env=environment(),
    )


def test_graph_run_takes_lines_of_64_kibibytes_and_two_billion_ticks(tmp_path):
    file = tmp_path / "wire.yaml"
    file.write_text(WIRE + "wires: [a.out -> b.in]\n")

    def play(tick, length):
        line = json.dumps({"tick": tick, "input": "a", "value": 7})
        return roomwire("graph", "run", file, feed=line.ljust(length) + "\n")

    assert json.loads(play(2_000_000_000, 65536).stdout)["tick"] == 2_000_000_000
    assert "65536 bytes at most" in play(1, 65537).stderr
    assert "from 0 to 2000000000" in play(2_000_000_001, 0).stderr


@pytest.mark.parametrize(("kind", "side"), [("r16", 32769), ("glb", 8193)])
def test_an_export_has_a_longest_side(tmp_path, kind, side):
    file = tmp_path / f"strip.{kind}"

    def export(vertices):
        return roomwire(
            "terrain", "export", "--grid=2", f"--region=0,0,{vertices - 2},0", "-o", file
        )

    assert f"at most {side} vertices along a side, not {side + 1}" in export(side + 1).stderr
    assert not file.exists()
    assert export(side).returncode == 0
    assert file.stat().st_size >= side * 2 * 2


def test_a_preview_has_a_longest_side(tmp_path):
    file = tmp_path / "strip.png"
    strip = ["terrain", "preview", "--grid=2", "--region=0,0,4095,0", "-o", file]
    assert "from 1 to 8192" in roomwire(*strip, "--size=8193").stderr
    assert roomwire(*strip, "--size=8192").returncode == 0
    assert int.from_bytes(file.read_bytes()[16:20]) == 8192


def test_bots_have_a_count_a_duration_and_a_prefix():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"ws://127.0.0.1:{deaf.getsockname()[1]}"

        def bots(*flags):
            return roomwire("bots", "--url", url, "--game=g", "--wait-seconds=0.01", *flags)

        # Status 1 is a run that found no gateway, and 2 is a refusal.
        most = ["--rooms=500", "--clients=100", "--seconds=2592000", "--room-prefix", "p" * 120]
        assert bots(*most).returncode == 1
        for flags, limit in [
            (["--rooms=3", "--clients=16667"], "at most 50000"),
            (["--seconds=2592001"], "2592000"),
            (["--room-prefix", "p" * 121], "at most 120 bytes"),
        ]:
            refused = bots(*flags)
            assert (refused.returncode, limit in refused.stderr) == (2, True), refused.stderr


def test_up_scales_a_service_to_64(tmp_path):
    # The flags are read in order, so the second mistake shows that 64 passed, and starts nothing.
    flags = ["up", "--data", tmp_path, "--scale=room=64", "--scale=timer=65"]
    assert "from 0 to 64, not 'timer=65'" in roomwire(*flags).stderr
