"""The folders of fixtures, and how what they recorded is compared with what is seen today."""

import json
import tarfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
RELEASES = sorted((HERE / "releases").glob("*/"))


def read_json(path):
    return json.loads(path.read_text())


def write_json(path, value):
    path.write_text(json.dumps(value, indent=1, ensure_ascii=False) + "\n")


def read_lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def write_lines(path, values):
    path.write_text("".join(json.dumps(each, ensure_ascii=False) + "\n" for each in values))


def unpack_games(release, folder):
    with tarfile.open(release / "packs.tar.gz") as archive:
        archive.extractall(folder)
    return folder


def differences(old, new, where=""):
    """What `old` has that `new` lacks or has otherwise. An object may gain fields."""
    if isinstance(old, dict) and isinstance(new, dict):
        pairs = [(key, old[key], new.get(key, "nothing")) for key in old]
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        pairs = zip(range(len(old)), old, new, strict=True)
    else:
        return [] if old == new else [f"{where} was {old!r}, and is {new!r}"]
    return [line for key, was, now in pairs for line in differences(was, now, f"{where}/{key}")]
