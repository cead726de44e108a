"""What the client raises."""

from .wire import client_pb2 as wire


class RoomwireError(Exception):
    """The base of every error in this package."""


class ProtocolError(RoomwireError):
    """The server sent something that the protocol does not allow."""


class NotInRoomError(RoomwireError):
    """The operation needs a seat, and the client has none."""


class ServerError(RoomwireError):
    """The server refused a request. `code` is an ErrorCode without its prefix: "ROOM_FULL"."""

    def __init__(self, error: wire.Error) -> None:
        known = error.code in wire.ErrorCode.values()
        name = wire.ErrorCode.Name(error.code) if known else "UNSPECIFIED"
        self.code = name.removeprefix("ERROR_CODE_")
        self.message = error.message
        self.fatal = error.fatal
        super().__init__(f"{self.code}: {self.message}")


class CommandError(RoomwireError):
    """A command was not done. `outcome` is an Outcome without its prefix: "REJECTED"."""

    def __init__(self, reply: wire.Reply) -> None:
        known = reply.outcome in wire.Outcome.values()
        name = wire.Outcome.Name(reply.outcome) if known else "UNSPECIFIED"
        self.outcome = name.removeprefix("OUTCOME_")
        self.message = reply.message
        super().__init__(f"{self.outcome}: {self.message}")


class DisconnectedError(RoomwireError):
    """The socket is closed. `error` is the server's last word, if it had one."""

    def __init__(self, reason: str, error: ServerError | None = None) -> None:
        self.error = error
        super().__init__(f"the connection is closed: {error or reason}")
