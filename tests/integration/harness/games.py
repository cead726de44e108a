"""The games that a test stack serves: the examples, variants of them, and the test packs."""

import shutil

import yaml

from .system import ROOT

EXAMPLES = ROOT / "examples"
TEST_PACKS = ROOT / "tests/integration/games"


class PlainDumper(yaml.SafeDumper):
    """Writes the text "5" as 5, without the quotes that would keep it from being a number."""

    yaml_implicit_resolvers = yaml.BaseLoader.yaml_implicit_resolvers


def slow_flushes(pack):
    pack["rooms"]["meadow"]["flush"] = "250ms"


def small_chunks(pack):
    """Steep chunks of 4 m, so that a short walk crosses many borders and triangles."""
    pack["terrain"] |= {"grid": "5", "cell_size": "1", "noise_scale": "16", "height_scale": "6"}


MEADOW_VARIANTS = {"meadow-250ms": slow_flushes, "meadow-small-chunks": small_chunks}


def load(example):
    # Every scalar stays text, as it does for the server: YAML 1.1 would make the key `on` a bool.
    return yaml.load((EXAMPLES / example / "game.yaml").read_text(), yaml.BaseLoader)


def walking_speed(example):
    return float(load(example)["prefabs"]["player"]["behaviours"]["walk"]["speed"])


def gather(folder):
    """Fills a folder with the games, readable by any user.

    One with webhooks is left out, since they lead to no receiver of ours: see `Receiver.derive`.
    """
    for game in (*EXAMPLES.glob("*/game.yaml"), *TEST_PACKS.glob("*/game.yaml")):
        if "webhooks" not in yaml.load(game.read_text(), yaml.BaseLoader):
            shutil.copytree(game.parent, folder / game.parent.name)
    for name, change in MEADOW_VARIANTS.items():
        pack = load("meadow") | {"name": name}
        change(pack)
        shutil.copytree(EXAMPLES / "meadow", folder / name)
        (folder / name / "game.yaml").write_text(
            yaml.dump(pack, Dumper=PlainDumper, sort_keys=False)
        )
    for path in (folder, *folder.rglob("*")):
        path.chmod(0o755 if path.is_dir() else 0o644)
