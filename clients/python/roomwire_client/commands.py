"""Commands that await their replies. It does no I/O: its owner sends what it hands back."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass

from . import values
from .errors import CommandError
from .values import Value
from .wire import client_pb2 as wire
from .wire import schema_pb2


@dataclass
class _Pending:
    message: wire.Command
    reply: asyncio.Future[Value]


class Commands:
    def __init__(self) -> None:
        # By id, and so in the order issued.
        self._pending: dict[int, _Pending] = {}
        self._last_id = 0
        self._last_durable = 0

    def issue(self, message: wire.Command, durable: bool) -> asyncio.Future[Value]:
        """Numbers the message, and returns what its reply will settle."""
        message.id = self._last_id = self._last_id + 1
        if durable:
            message.durable_sequence = self._last_durable = self._last_durable + 1
        reply: asyncio.Future[Value] = asyncio.get_running_loop().create_future()
        self._pending[message.id] = _Pending(message, reply)
        return reply

    def unanswered_durable(self) -> list[wire.Command]:
        """What is safe to send again, in order.

        A command whose caller has given up stays here, since later numbers wait for its own.
        """
        return [each.message for each in self._pending.values() if each.message.durable_sequence]

    def joined(self, last_durable: int) -> None:
        # Another client of the account may have used numbers meanwhile.
        if not self.unanswered_durable() or last_durable > self._last_durable:
            self._last_durable = last_durable

    def settle(self, reply: wire.Reply) -> bool:
        """Returns True if the durable commands should be sent again."""
        pending = self._pending.get(reply.id)
        if pending is None:
            return False  # The second answer to a command that was sent twice.
        if pending.message.durable_sequence and reply.outcome == wire.OUTCOME_BUSY:
            return True
        if pending.message.durable_sequence and reply.outcome == wire.OUTCOME_OUT_OF_ORDER:
            return self._out_of_order(reply)
        del self._pending[reply.id]
        if pending.reply.done():
            return False
        if reply.outcome == wire.OUTCOME_DONE:
            pending.reply.set_result(values.decode(reply.value))
        else:
            pending.reply.set_exception(CommandError(reply))
        return False

    def fail(self, error: Exception, *, durable: bool) -> None:
        """Fails the durable commands, or else the others."""
        for pending in list(self._pending.values()):
            if bool(pending.message.durable_sequence) == durable:
                del self._pending[pending.message.id]
                if not pending.reply.done():
                    pending.reply.set_exception(error)

    def _out_of_order(self, reply: wire.Reply) -> bool:
        if self.unanswered_durable()[0].durable_sequence <= reply.last_durable + 1:
            return True
        # The room waits for a number that this client no longer holds, so none of these applies.
        self.fail(CommandError(reply), durable=True)
        self._last_durable = reply.last_durable
        return False


def encode(schema: schema_pb2.Schema, name: str, arguments: Mapping[str, Value]) -> wire.Command:
    names = [command.name for command in schema.commands]
    if name not in names:
        raise ValueError(f"the game has no command {name!r}, only {names}")
    command = schema.commands[names.index(name)]
    message, declared = wire.Command(type=command.id), command.arguments
    if unknown := arguments.keys() - {argument.name for argument in declared}:
        raise ValueError(f"the command {name!r} has no argument {min(unknown)!r}")
    for argument in declared:
        if argument.name in arguments:
            message.arguments.append(values.encode(arguments[argument.name], argument.type))
        elif argument.HasField("default_value"):
            message.arguments.append(argument.default_value)
        else:
            raise ValueError(f"the command {name!r} needs the argument {argument.name!r}")
    return message
