"""The Debian package, unpacked outside the checkout. packaging/try-install.sh installs it."""

import re
import subprocess
import urllib.request

import pytest

from harness.clients import game_is_served
from harness.programs import Program
from harness.system import BIN, ROOT, SERVICES, eventually, free_port, run
from roomwire_client import Client

# The sanitized build is never packaged.
SANITIZED = "RW_SANITIZE:BOOL=ON" in (BIN.parent / "CMakeCache.txt").read_text()
pytestmark = pytest.mark.only("none" if SANITIZED else "local")


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("package")
    subprocess.run([ROOT / "tools/apt-install.sh", "package"], check=True)
    config = BIN.parent / "CPackConfig.cmake"
    quickly = ["-D", "CPACK_DEBIAN_COMPRESSION_TYPE=none"]
    subprocess.run(["cpack", "--config", config, "-B", folder, *quickly], check=True)
    (deb,) = folder.glob("roomwire_*.deb")
    subprocess.run(["dpkg-deb", "--raw-extract", deb, folder / "root"], check=True)
    return folder / "root"


def check_contents(root):
    wanted = [
        "bin/roomwire",
        *(f"bin/roomwire-{name}" for name in SERVICES),
        *(f"share/man/man1/roomwire-{name}.1.gz" for name in SERVICES),
        "include/roomwire.h",
        "lib/libroomwire.a",
        "lib/libroomwire.so",
        "lib/pkgconfig/roomwire.pc",
        "share/doc/roomwire/docs/install.md",
        "share/roomwire/python/LICENSE",
        "share/roomwire/web/sdk/LICENSE",
        "share/roomwire/web/vendor/three/copyright",
        "share/roomwire/web/vendor/chart.js/copyright",
    ]
    assert [path for path in wanted if not (root / "usr" / path).is_file()] == []
    assert (root / "usr/share/doc/roomwire/copyright").read_text().startswith("MIT License")
    depends = re.search(r"^Depends: (.*)", (root / "DEBIAN/control").read_text(), re.MULTILINE)[1]
    names = {each.split()[0] for each in depends.split(", ")}
    assert names >= {"ca-certificates", "libwebsockets-evlib-uv", "libzmq5", "redis-server"}
    assert "roomwire" not in names


async def check_manual(root):
    page = (await run("gzip", "-dc", root / "usr/share/man/man1/roomwire.1.gz")).stdout
    sections = {part.split('"')[0]: part for part in page.replace("\\-", "-").split('.SS "')}
    assert "--scale SERVICE=N\\fR" in sections["roomwire up"]
    assert "--output FILE\\fR" in sections["roomwire terrain export"]
    assert "--share-port\\fR" in sections["roomwire-gateway"]


async def check_completion(root):
    script = """
        source "$1"; COMP_WORDS=("${@:2}"); COMP_CWORD=$(($# - 2))
        _roomwire; echo "${COMPREPLY[*]}"
    """
    completion = root / "usr/share/bash-completion/completions/roomwire"
    for typed, offered in (
        ("roo", "rooms room"),
        ("terrain p", "preview"),
        ("terrain export --ou", "--output"),
        ("up --watch --sc", "--scale"),
        (f"up --game {root}/usr/i", f"{root}/usr/include"),
        ("nonsense --", ""),
    ):
        words = [root / "usr/bin/roomwire", *typed.split()]
        assert (await run("bash", "-c", script, "-", completion, *words)).stdout.strip() == offered


async def check_serving(root):
    port = free_port()

    def get(path):
        try:
            with urllib.request.urlopen(f"http://127.0.0.1:{port}{path}") as answer:
                return answer.read() or True
        except OSError:
            return None

    async with Program(root / "usr/bin/roomwire", "up", "--port", port) as up:
        await up.logs.wait("ready", count=len(SERVICES))
        await eventually(lambda: get("/readyz"), "a ready gateway")
        async with Client(f"ws://127.0.0.1:{port}") as client:
            await game_is_served(client, "meadow")
            await client.join("meadow", "first")
        assert b"<html" in get("/")


# One test, so that only one of pytest's workers makes the package.
async def test_the_package_is_whole_and_serves_a_game(unpacked, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    check_contents(unpacked)
    await check_manual(unpacked)
    await check_completion(unpacked)
    await check_serving(unpacked)
