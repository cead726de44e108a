"""The schemas in editor/ against the loader itself, in both directions."""

import copy
import json
import re
from dataclasses import dataclass

import jsonschema
import pytest
import yaml

from harness.games import EXAMPLES, TEST_PACKS
from harness.programs import roomwire
from harness.system import ROOT

pytestmark = pytest.mark.only("local")

#: Near to no real name, so that the loader answers with all that it would accept.
PROBE = "qqqqqqqqqqqq"
#: Everything that has a name is named x, so any place in the schema can be reached from here.
BASE = {
    "format": 1,
    "name": "x",
    "prefabs": {"x": {"properties": {"x": {"type": "unit", "control": True}}}},
    "rooms": {"x": {"player": {"prefab": "x"}, "objects": [{"prefab": "x"}]}},
}


@dataclass
class Subject:
    """One of a pack's files."""

    name: str
    base: dict
    #: The fewest that a walk of its schema should find.
    maps: int
    choices: int

    def __post_init__(self):
        self.schema = json.loads((ROOT / f"editor/{self.name}.schema.json").read_text())
        self.validator = jsonschema.Draft7Validator(self.schema)


GAME = Subject("game", BASE, maps=50, choices=10)
LOOK = Subject("look", {"format": 1}, maps=12, choices=2)
each_file = pytest.mark.parametrize("subject", [GAME, LOOK], ids=["game", "look"])


class EditorLoader(yaml.SafeLoader):
    """Reads YAML 1.2, as editors do: `on` is text, and 1e-3 is a number."""


EditorLoader.yaml_implicit_resolvers = {
    first: [each for each in resolvers if first in "tTfF" or not each[0].endswith(":bool")]
    for first, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
}
EditorLoader.add_implicit_resolver(
    "tag:yaml.org,2002:float", re.compile(r"-?[\d.]+e[-+]?\d+$"), list("-.0123456789")
)


def places(root, schema=None, path=()):
    """Each part of the schema, with the path of a value that it describes."""
    schema = schema or root
    if "$ref" in schema:
        schema = root["definitions"][schema["$ref"].rpartition("/")[2]]
    yield path, schema
    for choice in schema.get("anyOf", ()):
        yield from places(root, choice, path)
    for key, child in schema.get("properties", {}).items():
        yield from places(root, child, (*path, key))
    for keyword, step in (("additionalProperties", "x"), ("items", 0)):
        if schema.get(keyword):
            yield from places(root, schema[keyword], (*path, step))


def changed(document, path, value):
    if not path:
        return copy.deepcopy(value)
    step, rest = path[0], path[1:]
    if step == 0:
        return [changed(document[0] if document else None, rest, value)]
    document = document or {}
    return document | {step: changed(document.get(step), rest, value)}


async def problems(tmp_path, subject, documents):
    """What `roomwire check` says of each document."""
    folders = [tmp_path / str(number) for number in range(len(documents))]
    for folder, document in zip(folders, documents, strict=True):
        folder.mkdir()
        (folder / "game.yaml").write_text(json.dumps(BASE))
        (folder / f"{subject.name}.yaml").write_text(json.dumps(document))
    lines = (await roomwire("check", *folders)).stderr.splitlines()
    return ["\n".join(line for line in lines if line.startswith(f"{each}/")) for each in folders]


def expected_instead(report):
    listed = re.search(f'"{PROBE}"; expected (.*)', report)
    return set(re.split(", | or ", listed[1])) if listed else None


def is_reachable(path):
    """An input has no jobs to schedule, whatever the keys."""
    return not (path[:1] == ("prefabs",) and "schedule" in path)


@each_file
async def test_each_map_has_the_keys_that_the_loader_accepts_and_requires(tmp_path, subject):
    maps = [
        each for each in places(subject.schema) if "properties" in each[1] and is_reachable(each[0])
    ]
    documents = [changed(subject.base, path, {PROBE: 1}) for path, _ in maps]
    assert len(maps) >= subject.maps
    for (path, schema), report in zip(
        maps, await problems(tmp_path, subject, documents), strict=True
    ):
        assert schema["additionalProperties"] is False, path
        assert expected_instead(report) == set(schema["properties"]), (path, report)
        assert set(re.findall(r'missing key "(\w+)"', report)) >= set(schema.get("required", ()))
        optional = set(schema["properties"]) - set(schema.get("required", ()))
        outer = {key for end in range(len(path)) for key in required_at(subject, path[:end])}
        assert not (optional - outer) & set(re.findall(r'missing key "(\w+)"', report)), path


def required_at(subject, wanted):
    return [
        key
        for path, each in places(subject.schema)
        if path == wanted
        for key in each.get("required", ())
    ]


@each_file
async def test_each_choice_has_the_values_that_the_loader_accepts(tmp_path, subject):
    shared = [subject.schema["definitions"].get(name) for name in ("bool", "port_type")]
    choices = [
        (path, schema)
        for path, schema in places(subject.schema)
        if "enum" in schema and schema not in shared and is_reachable(path)
    ]
    documents = [changed(subject.base, path, PROBE) for path, _ in choices]
    assert len(choices) >= subject.choices
    for (path, schema), report in zip(
        choices, await problems(tmp_path, subject, documents), strict=True
    ):
        assert expected_instead(report) == set(schema["enum"]), (path, report)


@each_file
def test_the_schema_is_sound_and_describes_every_key(subject):
    jsonschema.Draft7Validator.check_schema(subject.schema)
    for path, schema in places(subject.schema):
        for key, child in schema.get("properties", {}).items():
            assert child.get("description"), (*path, key)


@each_file
async def test_the_examples_the_test_packs_and_a_new_game_validate(tmp_path, subject):
    assert (await roomwire("new", tmp_path / "새 게임")).returncode == 0
    files = [
        each
        for top in (EXAMPLES, TEST_PACKS, tmp_path)
        for each in top.glob(f"*/{subject.name}.yaml")
    ]
    assert len(files) > (6 if subject is GAME else 2)
    for file in files:
        errors = subject.validator.iter_errors(yaml.load(file.read_text(), EditorLoader))
        assert not [f"{file}: {each.json_path}: {each.message}" for each in errors]


async def test_wrong_packs_pass_neither_the_schema_nor_the_loader(tmp_path):
    mistakes = [
        (("format",), 2),
        (("name",), "two words"),
        (("rooms",), {}),
        (("rooms", "x", "persistant"), True),
        (("rooms", "x", "seats"), -1),
        (("rooms", "x", "tick"), 50),
        (("rooms", "x", "player", "at"), [1, 2]),
        (("rooms", "x", "player", "team"), "x"),
        (("rooms", "x", "commands", "x", "by"), "anyone"),
        (("rooms", "x", "start"), [{"lock": True, "kick": 1}]),
        (("prefabs", "x", "outputs", "x"), "text"),
        (("prefabs", "x", "pool", "room_quota"), 0),
        (("prefabs", "x", "behaviours", "homing"), {}),
        (("prefabs", "x", "behaviours", "homing", "speed"), "fast"),
        (("prefabs", "x", "client_spawn", "limit"), 1.5),
    ]
    await expect_both_refuse(tmp_path, GAME, mistakes)


async def test_wrong_looks_pass_neither_the_schema_nor_the_loader(tmp_path):
    part = ("prefabs", "x", "parts", 0)
    mistakes = [
        (("format",), 2),
        (("ground",), "green"),
        (part, {}),
        (part, {"shape": "box", "model": "a.obj"}),
        (part, {"model": "../a.obj"}),
        (part, {"shape": "box", "size": [1, 2]}),
        (part, {"shape": "box", "opacity": "$x"}),
        (part, {"shape": "box", "spin": "fast"}),
        (("prefabs", "x", "bar"), {"max": 1}),
        (("rooms", "x", "camera", "pitch"), 91),
        (("rooms", "x", "hud"), "one line"),
    ]
    await expect_both_refuse(tmp_path, LOOK, mistakes)


async def expect_both_refuse(tmp_path, subject, mistakes):
    documents = [subject.base] + [changed(subject.base, *mistake) for mistake in mistakes]
    for document, report in zip(
        documents, await problems(tmp_path, subject, documents), strict=True
    ):
        assert subject.validator.is_valid(document) == (not report) == (document is subject.base), (
            document
        )


async def test_the_manuals_look_fits_the_manuals_game(tmp_path):
    for page, file in (("packs.md", "game.yaml"), ("look.md", "look.yaml")):
        example = re.search("```yaml\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)
        (tmp_path / file).write_text(example[1])
    result = await roomwire("check", tmp_path)
    assert result.returncode == 0, result.stderr
