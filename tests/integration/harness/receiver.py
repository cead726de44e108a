"""A team's backend: it takes the webhooks of one stack, and checks their signatures.

async with Receiver(stack) as receiver:
    pack = receiver.derive(EXAMPLES / "fortress", tmp_path / "fortress")
    ...  # publish the pack, and play
    (delivery,) = await receiver.wait()
"""

import asyncio
import json
import shutil
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import yaml
from standardwebhooks import Webhook

from .compose import ComposeStack
from .games import PlainDumper
from .system import TIMEOUT_S, eventually


@dataclass(frozen=True)
class Delivery:
    path: str
    #: With their names in lower case.
    headers: dict
    body: bytes
    #: What the receiver answered.
    status: int

    @property
    def key(self):
        return self.headers["webhook-id"]

    @property
    def json(self):
        return json.loads(self.body)


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        receiver = self.server.receiver
        body = self.rfile.read(int(self.headers["Content-Length"]))
        headers = {name.lower(): value for name, value in self.headers.items()}
        delivery = Delivery(self.path, headers, body, receiver.status)
        receiver.deliveries.append(delivery)
        self.send_response(delivery.status)
        self.send_header("Content-Length", "0")
        self.end_headers()

    def log_message(self, *_):
        pass


async def host_address(stack):
    """This machine as the stack's rooms see it: on Compose, on the project's own network."""
    if not isinstance(stack, ComposeStack):
        return "127.0.0.1"
    (redis,) = await stack.containers("redis")
    (network,) = redis["NetworkSettings"]["Networks"].values()
    return network["Gateway"]


class Receiver:
    """Listens on a free port, for a stack that is up."""

    def __init__(self, stack, status=200):
        self._stack = stack
        #: What it answers. A test may change this at any time.
        self.status = status
        #: Every one so far, repeats included.
        self.deliveries = []

    async def __aenter__(self):
        self._server = ThreadingHTTPServer((await host_address(self._stack), 0), Handler)
        self._server.receiver = self
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    async def __aexit__(self, *_):
        await asyncio.to_thread(self._server.shutdown)
        self._server.server_close()

    def url(self, name):
        host, port = self._server.server_address
        return f"http://{host}:{port}/{name}"

    def derive(self, source, folder, **changes):
        """Copies a pack, with every webhook sent here and with these top-level keys replaced."""
        shutil.copytree(source, folder)
        pack = yaml.load((folder / "game.yaml").read_text(), yaml.BaseLoader) | changes
        for name, webhook in pack.get("webhooks", {}).items():
            kept = webhook if isinstance(webhook, dict) else {}
            pack["webhooks"][name] = kept | {"url": self.url(name)}
        (folder / "game.yaml").write_text(yaml.dump(pack, Dumper=PlainDumper, sort_keys=False))
        return folder

    async def wait(self, count=1, *, status=200, timeout_s=TIMEOUT_S):
        """Waits until it has given this answer `count` times, and returns those deliveries.

        It fails if any delivery so far has a bad signature.
        """

        def enough():
            found = [each for each in self.deliveries if each.status == status]
            return found if len(found) >= count else None

        found = await eventually(enough, f"{count} webhooks answered with {status}", timeout_s)
        verifier = Webhook(await self._stack.redis("HGET", "rw:secrets", "webhook_secret"))
        for delivery in list(self.deliveries):
            verifier.verify(delivery.body, delivery.headers)
        return found

    def distinct(self):
        """The different (key, body) pairs that it has seen."""
        return {(each.key, each.body) for each in self.deliveries}
