"""What the tests need of a client, beyond what a game does."""

import pytest

from roomwire_client import Client, CommandError, ServerError

from .system import eventually


class Tap(Client):
    """Keeps every byte that it receives, and can stop reading."""

    def __init__(self, url, **options):
        super().__init__(url, **options)
        self.received = bytearray()

    def stop_reading(self):
        self._socket.transport.pause_reading()

    def read_on(self):
        self._socket.transport.resume_reading()

    async def _receive(self, data):
        self.received += data
        await super()._receive(data)


async def game_is_served(client, game):
    """Waits until a game that was just published has reached the client's gateway."""

    async def listed():
        return game in [each.name for each in await client.games()]

    await eventually(listed, f"the game {game} to be served")


async def refusal(request):
    """The code with which the server refuses a request."""
    with pytest.raises(ServerError) as raised:
        await request
    assert raised.value.message
    return raised.value.code


async def rejection(command):
    """The reason for which a room rejects a command."""
    with pytest.raises(CommandError) as raised:
        await command
    assert raised.value.outcome == "REJECTED"
    return raised.value.message
