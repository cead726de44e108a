"""Follows docs/tutorial.md, block by block, as its reader would.

- `console`: each `$` line is run, and the lines below it must begin lines of its output.
- `diff`: an edit of the file that its first line names.
- `python`: a file, named by its first line.
"""

import contextlib
import re
import shlex
import sys

import pytest

from harness.programs import Program, roomwire
from harness.stack import http_status
from harness.system import BIN, ROOT, environment, eventually, free_port, run
from roomwire_client import Client

pytestmark = pytest.mark.only("local")

PROGRAMS = {"roomwire": BIN / "roomwire", "python": sys.executable}


class Reader:
    def __init__(self, folder, port):
        self.folder = folder
        self.port = port
        self.server = None
        self.commands = []
        self.env = environment(ROOMWIRE_PORT=port, PYTHONPATH=f"{ROOT}/clients/python")

    async def console(self, block):
        for step in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
            command, *expected = step.splitlines()
            program, *arguments = shlex.split(command)
            self.commands.append(arguments[0])
            if arguments[0] == "up":
                await self.serve(arguments)
                continue
            output = (await run(PROGRAMS[program], *arguments, env=self.env)).stdout
            lines = [" ".join(line.split()) + " " for line in output.splitlines()]
            for wanted in expected:
                assert any(line.startswith(f"{wanted} ") for line in lines), (command, output)

    async def diff(self, block):
        header, *lines = block.splitlines(keepends=True)
        file = self.folder / header.removeprefix("--- ").strip()
        before, after = ("".join(each[1:] for each in lines if each[0] != sign) for sign in "+-")
        text = file.read_text()
        assert text.count(before) == 1, f"{file} does not have this once:\n{before}"
        file.write_text(text.replace(before, after))
        if "--watch" in self.server.process.args:
            await self.reload(self.folder / file.relative_to(self.folder).parts[0])

    async def python(self, block):
        (self.folder / block.splitlines()[0].removeprefix("# ")).write_text(block)

    async def serve(self, arguments):
        async def ready():
            assert self.server.running, self.server.errors.digest()
            return await http_status(self.port, "/readyz") == 200

        await self.close()
        self.server = Program(BIN / "roomwire", *arguments, env=self.env)
        await eventually(ready, "the stack")

    async def reload(self, game):
        checked = await roomwire("check", game)
        assert checked.returncode == 0, checked.stderr
        async with Client(f"ws://127.0.0.1:{self.port}") as client:

            async def served():
                return any(each.pack in checked.stdout for each in await client.games())

            await eventually(served, "the saved version to be served")

    async def close(self):
        if self.server:
            assert await self.server.stop() == 0
            assert not self.server.logs.find("script_error")


async def test_the_tutorial_works_as_written(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    port = free_port()
    page = (ROOT / "docs/tutorial.md").read_text().replace(":8080", f":{port}")
    blocks = re.findall(r"^```(\w*)\n(.*?)^```$", page, re.MULTILINE | re.DOTALL)
    # The first block builds Roomwire and finds it, which whoever runs the tests has done.
    assert blocks[0][1].startswith("make ")
    reader = Reader(tmp_path, port)
    async with contextlib.AsyncExitStack() as cleanup:
        cleanup.push_async_callback(reader.close)
        for language, block in blocks[1:]:
            await getattr(reader, language)(block)
    assert set(reader.commands) == {"new", "up", "bots", "check", "play.py", "deploy"}
