"""`roomwire new`, and `roomwire check` on packs as people's editors and systems save them."""

import codecs
import json
import shlex
import unicodedata

import pytest

from harness.games import EXAMPLES
from harness.programs import roomwire
from harness.system import ROOT

pytestmark = pytest.mark.only("local")

KOREAN = {
    "game.yaml": """\
format: 1
name: 성채
prefabs:
  성문:
    properties:
      체력: {type: int, initial: 5}
    inputs:
      열기: bool
    outputs:
      열림: bool
rooms:
  마당:
    script: 규칙
    graph: 배선
    objects:
      - {name: 앞문, prefab: 성문}
      - {name: 뒷문, prefab: 성문}
    commands:
      인사: {}
""",
    "graphs/배선.yaml": """\
format: 1
nodes:
  앞: {kind: object, name: 앞문}
  뒤: {kind: object, name: 뒷문}
wires:
  - 앞.열림 -> 뒤.열기
""",
    "scripts/규칙.lua": """\
local words = require("도구.말")
return {commands = {["인사"] = function() return words.hello end}}
""",
    "scripts/도구/말.lua": 'return {hello = "안녕"}\n',
}
SMALLEST = "format: 1\nname: small\nrooms:\n  hall:\n"


def write(folder, files, encode=str.encode):
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(encode(text))
    return folder


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


async def complaints(folder):
    result = await roomwire("check", folder)
    assert (result.returncode, result.stdout) == (1, "")
    return [line.removeprefix(f"{folder}/") for line in result.stderr.splitlines()]


@pytest.mark.parametrize("mark", [b"", codecs.BOM_UTF8])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
async def test_a_korean_pack_in_a_folder_with_spaces_loads_however_it_is_saved(
    tmp_path, mark, ending
):
    folder = write(
        tmp_path / "내 게임 (1)", KOREAN, lambda text: mark + text.replace("\n", ending).encode()
    )
    result = await roomwire("check", folder)
    assert result.stdout.startswith(f"{folder}: ok (game 성채,"), result.stderr


async def test_fortress_loads_as_windows_saves_it(tmp_path):
    source = EXAMPLES / "fortress"
    files = {path.relative_to(source): text.decode() for path, text in contents(source).items()}
    write(tmp_path, files, lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"))
    result = await roomwire("check", source, tmp_path)
    assert result.returncode == 0, result.stderr


async def test_file_names_that_are_stored_in_pieces_are_found_as_they_are_typed(tmp_path):
    pieces = {unicodedata.normalize("NFD", path): text for path, text in KOREAN.items()}
    folders = write(tmp_path / "whole", KOREAN), write(tmp_path / "pieces", pieces)
    result = await roomwire("check", *folders)
    assert result.returncode == 0, result.stderr
    assert len({line.rpartition(" ")[2] for line in result.stdout.splitlines()}) == 1
    assert "two files have this name" in (await complaints(write(folders[0], pieces)))[0]


async def test_mistakes_in_yaml_and_scripts_come_at_once_with_near_names(tmp_path):
    game = KOREAN["game.yaml"].replace("initial", "intial").replace("성문}", "성뮨}", 1)
    files = KOREAN | {"game.yaml": game + "    seets: 4\n", "scripts/도구/말.lua": "\nreturn {{\n"}
    found = await complaints(write(tmp_path, files))
    assert found[:3] == [
        'game.yaml:6:23: unknown key "intial"; did you mean "initial"?',
        'game.yaml:16:28: unknown prefab "성뮨"; did you mean "성문"?',
        'game.yaml:20:5: unknown key "seets"; did you mean "seats"?',
    ]
    assert any(line.startswith("scripts/도구/말.lua:3:") for line in found), found


async def test_a_duplicate_key_hides_no_other_mistake(tmp_path):
    game = SMALLEST + "    seats: 2\n    seats: 3\n    tik: 1s\n"
    assert await complaints(write(tmp_path, {"game.yaml": game})) == [
        'game.yaml:6:5: duplicate key "seats"; the first is on line 5',
        'game.yaml:7:5: unknown key "tik"; did you mean "tick"?',
    ]


def alias_bomb():
    levels = [f"l{n}: &l{n} [{', '.join([f'*l{n - 1}'] * 9)}]\n" for n in range(1, 30)]
    return "l0: &l0 [a]\n" + "".join(levels)


@pytest.mark.parametrize(
    ("addition", "cause"),
    [
        pytest.param(lambda: "\tseats: 2\n", "a tab here; indent with spaces", id="tab"),
        pytest.param(alias_bomb, "counting what its aliases repeat", id="aliases"),
        pytest.param(lambda: "a: " + "[" * 1_000_000, "nested more than 64", id="depth"),
        pytest.param(lambda: "#" * (8 << 20), "larger than 8 MiB", id="size"),
    ],
)
async def test_an_unreadable_file_gets_one_message_with_the_cause(tmp_path, addition, cause):
    (message,) = await complaints(write(tmp_path, {"game.yaml": SMALLEST + addition()}))
    assert cause in message


async def test_an_oversized_asset_is_named(tmp_path):
    write(tmp_path, {"game.yaml": SMALLEST, "assets/film": ""})
    with (tmp_path / "assets/film").open("wb") as film:
        film.truncate(1 << 32)
    assert await complaints(tmp_path) == ["assets/film:1:1: the pack passes its limit of 64 MiB"]


@pytest.mark.parametrize(
    ("folder", "name"),
    [
        ("deep/er/orchard", "orchard"),
        ("Ada's  game (2)", "Ada-s-game-2"),
        (unicodedata.normalize("NFD", "우리 게임"), "우리-게임"),
        ("null", "null"),
        ("...", "new-game"),
        ("가" * 60, "가" * 42),
    ],
)
async def test_a_new_game_is_named_after_its_folder_and_loads(tmp_path, folder, name):
    made = await roomwire("new", tmp_path / folder)
    (serve,) = [shlex.split(line) for line in made.stdout.splitlines() if "roomwire up" in line]
    assert serve == ["roomwire", "up", "--game", str(tmp_path / folder), "--watch"]
    checked = await roomwire("check", tmp_path / folder)
    assert f"ok (game {name}," in checked.stdout, checked.stderr


async def test_a_new_game_is_set_up_for_editors(tmp_path):
    await roomwire("new", tmp_path)
    schema = (tmp_path / "game.yaml").read_text().splitlines()[0].partition("$schema=")[2]
    (library,) = json.loads((tmp_path / ".luarc.json").read_text())["workspace.library"]
    for path in (schema, f"{library}/roomwire.lua"):
        assert (tmp_path / path).read_bytes() == (ROOT / path).read_bytes()


async def test_new_writes_nothing_if_one_of_its_files_exists(tmp_path):
    before = contents(write(tmp_path, {"scripts/field.lua": "mine", "notes": "mine"}))
    for target, cause in ((tmp_path, "field.lua exists already"), (tmp_path / "notes", "a file")):
        result = await roomwire("new", target)
        assert result.returncode == 1
        assert cause in result.stderr
    assert contents(tmp_path) == before
    assert (await roomwire("new", tmp_path / "a", tmp_path / "b")).returncode == 2
