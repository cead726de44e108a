"""Each release's packs, graph, recording and public surface, which need no stack."""

import json

import pytest

from harness.programs import roomwire

from . import graphs, surface
from .releases import differences, read_lines, unpack_games


async def test_its_packs_load(release, tmp_path):
    games = sorted(unpack_games(release, tmp_path).iterdir())
    done = await roomwire("check", *games)
    assert done.returncode == 0, done.stderr
    assert (done.stdout + done.stderr).count(": ok") == len(games) >= 5


@pytest.mark.parametrize("file", ["game.yaml", "look.yaml", "graphs/emp.yaml"])
async def test_a_file_in_a_newer_format_has_that_as_its_one_problem(release, tmp_path, file):
    path = unpack_games(release, tmp_path) / "meadow" / file
    path.write_text(path.read_text().replace("format: 1", "format: 99\nnovelty: true"))
    done = await roomwire("check", tmp_path / "meadow")
    (problem,) = [line for line in done.stderr.splitlines() if ".yaml:" in line]
    assert done.returncode == 1
    assert file in problem
    assert "format 99 needs a newer Roomwire" in problem


async def test_its_graph_emits_the_same(release):
    assert differences(read_lines(release / "graph/out.jsonl"), await graphs.emitted(release)) == []


async def test_its_recording_replays_to_the_same_hashes(release):
    done = await roomwire("replay", release / "fortress.recording", "--json")
    assert done.returncode == 0, done.stdout + done.stderr
    report = json.loads(done.stdout)
    assert report["difference"] is None
    assert [part["began"] for part in report["parts"][:2]] == ["created", "restored"]
    assert report["ticks"] > 50


async def test_a_recording_in_a_newer_format_is_refused_as_such(release, tmp_path):
    whole, at = (release / "fortress.recording").read_bytes(), len("roomwire recording\n")
    (tmp_path / "newer").write_bytes(whole[:at] + (99).to_bytes(8) + whole[at + 8 :])
    done = await roomwire("replay", tmp_path / "newer")
    assert done.returncode == 1
    assert "needs a newer Roomwire" in done.stderr


async def test_the_public_surface_has_only_grown(release):
    lost = []
    for name, lines in (await surface.today()).items():
        path = release / f"surface/{name}.txt"
        promised = set(path.read_text().splitlines())
        assert len(promised) > 50, f"{path} was not read from all that it should be"
        lost += [f"{name}: {line}" for line in sorted(promised - lines)]
    assert not lost, "\n".join(["These are gone. See docs/compatibility.md.", *lost])


def test_an_object_may_gain_fields_and_nothing_else_may_change():
    old = {"a": [1, {"b": None}]}
    assert differences(old, {"a": [1, {"b": None, "c": 3}], "d": 4}) == []
    for new in ({}, {"a": [1]}, {"a": [2, {"b": None}]}, {"a": [1, {}]}, {"a": [1, {"b": 0}]}):
        assert differences(old, new)
