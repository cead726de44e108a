from . import schema_pb2 as _schema_pb2
from . import value_pb2 as _value_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor
ERROR_CODE_BAD_TOKEN: ErrorCode
ERROR_CODE_FORBIDDEN: ErrorCode
ERROR_CODE_GOING_AWAY: ErrorCode
ERROR_CODE_INVALID: ErrorCode
ERROR_CODE_MALFORMED: ErrorCode
ERROR_CODE_NO_GAME: ErrorCode
ERROR_CODE_NO_GUESTS: ErrorCode
ERROR_CODE_NO_ROOM: ErrorCode
ERROR_CODE_NO_SEAT: ErrorCode
ERROR_CODE_QUARANTINED: ErrorCode
ERROR_CODE_RATE_LIMITED: ErrorCode
ERROR_CODE_ROOM_EXISTS: ErrorCode
ERROR_CODE_ROOM_FULL: ErrorCode
ERROR_CODE_ROOM_LOCKED: ErrorCode
ERROR_CODE_TIMEOUT: ErrorCode
ERROR_CODE_TOO_LARGE: ErrorCode
ERROR_CODE_TOO_SLOW: ErrorCode
ERROR_CODE_UNAVAILABLE: ErrorCode
ERROR_CODE_UNSPECIFIED: ErrorCode
ERROR_CODE_VERSION: ErrorCode
ERROR_CODE_WRONG_STATE: ErrorCode
JOIN_MODE_CREATE: JoinMode
JOIN_MODE_EXISTING: JoinMode
JOIN_MODE_INVITE: JoinMode
JOIN_MODE_QUICK: JoinMode
JOIN_MODE_RESUME: JoinMode
JOIN_MODE_UNSPECIFIED: JoinMode
LEFT_REASON_ASKED: LeftReason
LEFT_REASON_FINISHED: LeftReason
LEFT_REASON_KICKED: LeftReason
LEFT_REASON_LOST: LeftReason
LEFT_REASON_REPLACED: LeftReason
LEFT_REASON_UNSPECIFIED: LeftReason
OUTCOME_BUSY: Outcome
OUTCOME_DONE: Outcome
OUTCOME_OUT_OF_ORDER: Outcome
OUTCOME_REJECTED: Outcome
OUTCOME_UNKNOWN: Outcome
OUTCOME_UNSPECIFIED: Outcome
PRESENCE_AWAY: Presence
PRESENCE_CONNECTED: Presence
PRESENCE_LEFT: Presence
PRESENCE_UNSPECIFIED: Presence

class Assignment(_message.Message):
    __slots__ = ["owner", "slot", "team"]
    OWNER_FIELD_NUMBER: _ClassVar[int]
    SLOT_FIELD_NUMBER: _ClassVar[int]
    TEAM_FIELD_NUMBER: _ClassVar[int]
    owner: int
    slot: int
    team: int
    def __init__(self, slot: _Optional[int] = ..., owner: _Optional[int] = ..., team: _Optional[int] = ...) -> None: ...

class Changes(_message.Message):
    __slots__ = ["properties", "slots", "values"]
    PROPERTIES_FIELD_NUMBER: _ClassVar[int]
    SLOTS_FIELD_NUMBER: _ClassVar[int]
    VALUES_FIELD_NUMBER: _ClassVar[int]
    properties: _containers.RepeatedScalarFieldContainer[int]
    slots: _containers.RepeatedScalarFieldContainer[int]
    values: _containers.RepeatedCompositeFieldContainer[_value_pb2.Value]
    def __init__(self, slots: _Optional[_Iterable[int]] = ..., properties: _Optional[_Iterable[int]] = ..., values: _Optional[_Iterable[_Union[_value_pb2.Value, _Mapping]]] = ...) -> None: ...

class Chunk(_message.Message):
    __slots__ = ["data", "x", "z"]
    DATA_FIELD_NUMBER: _ClassVar[int]
    X_FIELD_NUMBER: _ClassVar[int]
    Z_FIELD_NUMBER: _ClassVar[int]
    data: bytes
    x: int
    z: int
    def __init__(self, x: _Optional[int] = ..., z: _Optional[int] = ..., data: _Optional[bytes] = ...) -> None: ...

class ClientFrame(_message.Message):
    __slots__ = ["command", "hello", "input", "join", "leave", "list_games", "list_rooms", "ping", "resync"]
    COMMAND_FIELD_NUMBER: _ClassVar[int]
    HELLO_FIELD_NUMBER: _ClassVar[int]
    INPUT_FIELD_NUMBER: _ClassVar[int]
    JOIN_FIELD_NUMBER: _ClassVar[int]
    LEAVE_FIELD_NUMBER: _ClassVar[int]
    LIST_GAMES_FIELD_NUMBER: _ClassVar[int]
    LIST_ROOMS_FIELD_NUMBER: _ClassVar[int]
    PING_FIELD_NUMBER: _ClassVar[int]
    RESYNC_FIELD_NUMBER: _ClassVar[int]
    command: Command
    hello: Hello
    input: Input
    join: Join
    leave: Leave
    list_games: ListGames
    list_rooms: ListRooms
    ping: Ping
    resync: Resync
    def __init__(self, hello: _Optional[_Union[Hello, _Mapping]] = ..., ping: _Optional[_Union[Ping, _Mapping]] = ..., join: _Optional[_Union[Join, _Mapping]] = ..., leave: _Optional[_Union[Leave, _Mapping]] = ..., input: _Optional[_Union[Input, _Mapping]] = ..., command: _Optional[_Union[Command, _Mapping]] = ..., resync: _Optional[_Union[Resync, _Mapping]] = ..., list_games: _Optional[_Union[ListGames, _Mapping]] = ..., list_rooms: _Optional[_Union[ListRooms, _Mapping]] = ...) -> None: ...

class Command(_message.Message):
    __slots__ = ["arguments", "durable_sequence", "id", "release", "spawn", "type"]
    ARGUMENTS_FIELD_NUMBER: _ClassVar[int]
    DURABLE_SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    RELEASE_FIELD_NUMBER: _ClassVar[int]
    SPAWN_FIELD_NUMBER: _ClassVar[int]
    TYPE_FIELD_NUMBER: _ClassVar[int]
    arguments: _containers.RepeatedCompositeFieldContainer[_value_pb2.Value]
    durable_sequence: int
    id: int
    release: int
    spawn: Spawn
    type: int
    def __init__(self, id: _Optional[int] = ..., type: _Optional[int] = ..., arguments: _Optional[_Iterable[_Union[_value_pb2.Value, _Mapping]]] = ..., durable_sequence: _Optional[int] = ..., spawn: _Optional[_Union[Spawn, _Mapping]] = ..., release: _Optional[int] = ...) -> None: ...

class Delta(_message.Message):
    __slots__ = ["assigned", "baseline", "changes", "entered", "epoch", "hidden", "move_gaps", "move_pitch", "move_x", "move_y", "move_yaw", "move_z", "released", "tick", "time_ms"]
    ASSIGNED_FIELD_NUMBER: _ClassVar[int]
    BASELINE_FIELD_NUMBER: _ClassVar[int]
    CHANGES_FIELD_NUMBER: _ClassVar[int]
    ENTERED_FIELD_NUMBER: _ClassVar[int]
    EPOCH_FIELD_NUMBER: _ClassVar[int]
    HIDDEN_FIELD_NUMBER: _ClassVar[int]
    MOVE_GAPS_FIELD_NUMBER: _ClassVar[int]
    MOVE_PITCH_FIELD_NUMBER: _ClassVar[int]
    MOVE_X_FIELD_NUMBER: _ClassVar[int]
    MOVE_YAW_FIELD_NUMBER: _ClassVar[int]
    MOVE_Y_FIELD_NUMBER: _ClassVar[int]
    MOVE_Z_FIELD_NUMBER: _ClassVar[int]
    RELEASED_FIELD_NUMBER: _ClassVar[int]
    TICK_FIELD_NUMBER: _ClassVar[int]
    TIME_MS_FIELD_NUMBER: _ClassVar[int]
    assigned: _containers.RepeatedCompositeFieldContainer[Assignment]
    baseline: int
    changes: Changes
    entered: _containers.RepeatedCompositeFieldContainer[Entity]
    epoch: int
    hidden: _containers.RepeatedScalarFieldContainer[int]
    move_gaps: _containers.RepeatedScalarFieldContainer[int]
    move_pitch: _containers.RepeatedScalarFieldContainer[int]
    move_x: _containers.RepeatedScalarFieldContainer[int]
    move_y: _containers.RepeatedScalarFieldContainer[int]
    move_yaw: _containers.RepeatedScalarFieldContainer[int]
    move_z: _containers.RepeatedScalarFieldContainer[int]
    released: _containers.RepeatedScalarFieldContainer[int]
    tick: int
    time_ms: int
    def __init__(self, epoch: _Optional[int] = ..., tick: _Optional[int] = ..., baseline: _Optional[int] = ..., time_ms: _Optional[int] = ..., released: _Optional[_Iterable[int]] = ..., hidden: _Optional[_Iterable[int]] = ..., entered: _Optional[_Iterable[_Union[Entity, _Mapping]]] = ..., assigned: _Optional[_Iterable[_Union[Assignment, _Mapping]]] = ..., move_gaps: _Optional[_Iterable[int]] = ..., move_x: _Optional[_Iterable[int]] = ..., move_y: _Optional[_Iterable[int]] = ..., move_z: _Optional[_Iterable[int]] = ..., move_yaw: _Optional[_Iterable[int]] = ..., move_pitch: _Optional[_Iterable[int]] = ..., changes: _Optional[_Union[Changes, _Mapping]] = ...) -> None: ...

class Entity(_message.Message):
    __slots__ = ["activated", "id", "object", "owner", "pitch", "prefab", "slot", "team", "x", "y", "yaw", "z"]
    ACTIVATED_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    OBJECT_FIELD_NUMBER: _ClassVar[int]
    OWNER_FIELD_NUMBER: _ClassVar[int]
    PITCH_FIELD_NUMBER: _ClassVar[int]
    PREFAB_FIELD_NUMBER: _ClassVar[int]
    SLOT_FIELD_NUMBER: _ClassVar[int]
    TEAM_FIELD_NUMBER: _ClassVar[int]
    X_FIELD_NUMBER: _ClassVar[int]
    YAW_FIELD_NUMBER: _ClassVar[int]
    Y_FIELD_NUMBER: _ClassVar[int]
    Z_FIELD_NUMBER: _ClassVar[int]
    activated: bool
    id: int
    object: int
    owner: int
    pitch: int
    prefab: int
    slot: int
    team: int
    x: int
    y: int
    yaw: int
    z: int
    def __init__(self, slot: _Optional[int] = ..., id: _Optional[int] = ..., prefab: _Optional[int] = ..., owner: _Optional[int] = ..., object: _Optional[int] = ..., x: _Optional[int] = ..., y: _Optional[int] = ..., z: _Optional[int] = ..., yaw: _Optional[int] = ..., pitch: _Optional[int] = ..., activated: bool = ..., team: _Optional[int] = ...) -> None: ...

class Error(_message.Message):
    __slots__ = ["code", "fatal", "message"]
    CODE_FIELD_NUMBER: _ClassVar[int]
    FATAL_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    code: ErrorCode
    fatal: bool
    message: str
    def __init__(self, code: _Optional[_Union[ErrorCode, str]] = ..., message: _Optional[str] = ..., fatal: bool = ...) -> None: ...

class Event(_message.Message):
    __slots__ = ["entity", "tick", "type", "value"]
    ENTITY_FIELD_NUMBER: _ClassVar[int]
    TICK_FIELD_NUMBER: _ClassVar[int]
    TYPE_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    entity: int
    tick: int
    type: int
    value: _value_pb2.Value
    def __init__(self, type: _Optional[int] = ..., value: _Optional[_Union[_value_pb2.Value, _Mapping]] = ..., entity: _Optional[int] = ..., tick: _Optional[int] = ...) -> None: ...

class GameList(_message.Message):
    __slots__ = ["games"]
    GAMES_FIELD_NUMBER: _ClassVar[int]
    games: _containers.RepeatedCompositeFieldContainer[_schema_pb2.Game]
    def __init__(self, games: _Optional[_Iterable[_Union[_schema_pb2.Game, _Mapping]]] = ...) -> None: ...

class Hello(_message.Message):
    __slots__ = ["features", "jwt", "name", "token", "version"]
    FEATURES_FIELD_NUMBER: _ClassVar[int]
    JWT_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    TOKEN_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    features: _containers.RepeatedScalarFieldContainer[str]
    jwt: bytes
    name: bytes
    token: bytes
    version: int
    def __init__(self, version: _Optional[int] = ..., features: _Optional[_Iterable[str]] = ..., token: _Optional[bytes] = ..., name: _Optional[bytes] = ..., jwt: _Optional[bytes] = ...) -> None: ...

class Input(_message.Message):
    __slots__ = ["sequence", "values"]
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    VALUES_FIELD_NUMBER: _ClassVar[int]
    sequence: int
    values: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, sequence: _Optional[int] = ..., values: _Optional[_Iterable[float]] = ...) -> None: ...

class Join(_message.Message):
    __slots__ = ["game", "invite_only", "key", "kind", "labels", "mode", "room", "spectator", "team"]
    GAME_FIELD_NUMBER: _ClassVar[int]
    INVITE_ONLY_FIELD_NUMBER: _ClassVar[int]
    KEY_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    LABELS_FIELD_NUMBER: _ClassVar[int]
    MODE_FIELD_NUMBER: _ClassVar[int]
    ROOM_FIELD_NUMBER: _ClassVar[int]
    SPECTATOR_FIELD_NUMBER: _ClassVar[int]
    TEAM_FIELD_NUMBER: _ClassVar[int]
    game: bytes
    invite_only: bool
    key: bytes
    kind: bytes
    labels: _containers.RepeatedCompositeFieldContainer[Label]
    mode: JoinMode
    room: bytes
    spectator: bool
    team: bytes
    def __init__(self, mode: _Optional[_Union[JoinMode, str]] = ..., game: _Optional[bytes] = ..., kind: _Optional[bytes] = ..., room: _Optional[bytes] = ..., key: _Optional[bytes] = ..., labels: _Optional[_Iterable[_Union[Label, _Mapping]]] = ..., invite_only: bool = ..., spectator: bool = ..., team: _Optional[bytes] = ...) -> None: ...

class Joined(_message.Message):
    __slots__ = ["game", "invite", "kind", "labels", "last_durable", "player", "players", "resume_token", "room", "schema", "status"]
    GAME_FIELD_NUMBER: _ClassVar[int]
    INVITE_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    LABELS_FIELD_NUMBER: _ClassVar[int]
    LAST_DURABLE_FIELD_NUMBER: _ClassVar[int]
    PLAYERS_FIELD_NUMBER: _ClassVar[int]
    PLAYER_FIELD_NUMBER: _ClassVar[int]
    RESUME_TOKEN_FIELD_NUMBER: _ClassVar[int]
    ROOM_FIELD_NUMBER: _ClassVar[int]
    SCHEMA_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    game: str
    invite: str
    kind: str
    labels: _containers.RepeatedCompositeFieldContainer[Label]
    last_durable: int
    player: int
    players: _containers.RepeatedCompositeFieldContainer[Player]
    resume_token: bytes
    room: str
    schema: _schema_pb2.Schema
    status: RoomStatus
    def __init__(self, game: _Optional[str] = ..., kind: _Optional[str] = ..., room: _Optional[str] = ..., invite: _Optional[str] = ..., resume_token: _Optional[bytes] = ..., player: _Optional[int] = ..., last_durable: _Optional[int] = ..., schema: _Optional[_Union[_schema_pb2.Schema, _Mapping]] = ..., players: _Optional[_Iterable[_Union[Player, _Mapping]]] = ..., status: _Optional[_Union[RoomStatus, _Mapping]] = ..., labels: _Optional[_Iterable[_Union[Label, _Mapping]]] = ...) -> None: ...

class Label(_message.Message):
    __slots__ = ["key", "value"]
    KEY_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    key: bytes
    value: bytes
    def __init__(self, key: _Optional[bytes] = ..., value: _Optional[bytes] = ...) -> None: ...

class Leave(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class Left(_message.Message):
    __slots__ = ["message", "reason", "result"]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    RESULT_FIELD_NUMBER: _ClassVar[int]
    message: str
    reason: LeftReason
    result: _value_pb2.Value
    def __init__(self, reason: _Optional[_Union[LeftReason, str]] = ..., message: _Optional[str] = ..., result: _Optional[_Union[_value_pb2.Value, _Mapping]] = ...) -> None: ...

class ListGames(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class ListRooms(_message.Message):
    __slots__ = ["after", "game", "kind", "labels"]
    AFTER_FIELD_NUMBER: _ClassVar[int]
    GAME_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    LABELS_FIELD_NUMBER: _ClassVar[int]
    after: bytes
    game: bytes
    kind: bytes
    labels: _containers.RepeatedCompositeFieldContainer[Label]
    def __init__(self, game: _Optional[bytes] = ..., kind: _Optional[bytes] = ..., labels: _Optional[_Iterable[_Union[Label, _Mapping]]] = ..., after: _Optional[bytes] = ...) -> None: ...

class Own(_message.Message):
    __slots__ = ["changes", "hash", "input_ticks", "last_input"]
    CHANGES_FIELD_NUMBER: _ClassVar[int]
    HASH_FIELD_NUMBER: _ClassVar[int]
    INPUT_TICKS_FIELD_NUMBER: _ClassVar[int]
    LAST_INPUT_FIELD_NUMBER: _ClassVar[int]
    changes: Changes
    hash: int
    input_ticks: int
    last_input: int
    def __init__(self, last_input: _Optional[int] = ..., changes: _Optional[_Union[Changes, _Mapping]] = ..., hash: _Optional[int] = ..., input_ticks: _Optional[int] = ...) -> None: ...

class Ping(_message.Message):
    __slots__ = ["echo"]
    ECHO_FIELD_NUMBER: _ClassVar[int]
    echo: int
    def __init__(self, echo: _Optional[int] = ...) -> None: ...

class Player(_message.Message):
    __slots__ = ["entity", "name", "number", "presence", "spectator", "team"]
    ENTITY_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    PRESENCE_FIELD_NUMBER: _ClassVar[int]
    SPECTATOR_FIELD_NUMBER: _ClassVar[int]
    TEAM_FIELD_NUMBER: _ClassVar[int]
    entity: int
    name: str
    number: int
    presence: Presence
    spectator: bool
    team: int
    def __init__(self, number: _Optional[int] = ..., name: _Optional[str] = ..., presence: _Optional[_Union[Presence, str]] = ..., team: _Optional[int] = ..., spectator: bool = ..., entity: _Optional[int] = ...) -> None: ...

class Pong(_message.Message):
    __slots__ = ["echo", "server_time_us"]
    ECHO_FIELD_NUMBER: _ClassVar[int]
    SERVER_TIME_US_FIELD_NUMBER: _ClassVar[int]
    echo: int
    server_time_us: int
    def __init__(self, echo: _Optional[int] = ..., server_time_us: _Optional[int] = ...) -> None: ...

class Reply(_message.Message):
    __slots__ = ["id", "last_durable", "message", "outcome", "value"]
    ID_FIELD_NUMBER: _ClassVar[int]
    LAST_DURABLE_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    OUTCOME_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    id: int
    last_durable: int
    message: str
    outcome: Outcome
    value: _value_pb2.Value
    def __init__(self, id: _Optional[int] = ..., outcome: _Optional[_Union[Outcome, str]] = ..., message: _Optional[str] = ..., value: _Optional[_Union[_value_pb2.Value, _Mapping]] = ..., last_durable: _Optional[int] = ...) -> None: ...

class Resync(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class RoomList(_message.Message):
    __slots__ = ["next", "rooms"]
    NEXT_FIELD_NUMBER: _ClassVar[int]
    ROOMS_FIELD_NUMBER: _ClassVar[int]
    next: bytes
    rooms: _containers.RepeatedCompositeFieldContainer[RoomListing]
    def __init__(self, rooms: _Optional[_Iterable[_Union[RoomListing, _Mapping]]] = ..., next: _Optional[bytes] = ...) -> None: ...

class RoomListing(_message.Message):
    __slots__ = ["kind", "labels", "locked", "name", "players", "seats"]
    KIND_FIELD_NUMBER: _ClassVar[int]
    LABELS_FIELD_NUMBER: _ClassVar[int]
    LOCKED_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    PLAYERS_FIELD_NUMBER: _ClassVar[int]
    SEATS_FIELD_NUMBER: _ClassVar[int]
    kind: str
    labels: _containers.RepeatedCompositeFieldContainer[Label]
    locked: bool
    name: str
    players: int
    seats: int
    def __init__(self, name: _Optional[str] = ..., kind: _Optional[str] = ..., players: _Optional[int] = ..., seats: _Optional[int] = ..., locked: bool = ..., labels: _Optional[_Iterable[_Union[Label, _Mapping]]] = ...) -> None: ...

class RoomStatus(_message.Message):
    __slots__ = ["host", "locked"]
    HOST_FIELD_NUMBER: _ClassVar[int]
    LOCKED_FIELD_NUMBER: _ClassVar[int]
    host: int
    locked: bool
    def __init__(self, locked: bool = ..., host: _Optional[int] = ...) -> None: ...

class ServerFrame(_message.Message):
    __slots__ = ["delta", "error", "events", "games", "joined", "left", "own", "players", "pong", "replies", "rooms", "status", "terrain", "welcome"]
    DELTA_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    EVENTS_FIELD_NUMBER: _ClassVar[int]
    GAMES_FIELD_NUMBER: _ClassVar[int]
    JOINED_FIELD_NUMBER: _ClassVar[int]
    LEFT_FIELD_NUMBER: _ClassVar[int]
    OWN_FIELD_NUMBER: _ClassVar[int]
    PLAYERS_FIELD_NUMBER: _ClassVar[int]
    PONG_FIELD_NUMBER: _ClassVar[int]
    REPLIES_FIELD_NUMBER: _ClassVar[int]
    ROOMS_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    TERRAIN_FIELD_NUMBER: _ClassVar[int]
    WELCOME_FIELD_NUMBER: _ClassVar[int]
    delta: Delta
    error: Error
    events: _containers.RepeatedCompositeFieldContainer[Event]
    games: GameList
    joined: Joined
    left: Left
    own: Own
    players: _containers.RepeatedCompositeFieldContainer[Player]
    pong: Pong
    replies: _containers.RepeatedCompositeFieldContainer[Reply]
    rooms: RoomList
    status: RoomStatus
    terrain: Terrain
    welcome: Welcome
    def __init__(self, welcome: _Optional[_Union[Welcome, _Mapping]] = ..., pong: _Optional[_Union[Pong, _Mapping]] = ..., games: _Optional[_Union[GameList, _Mapping]] = ..., rooms: _Optional[_Union[RoomList, _Mapping]] = ..., joined: _Optional[_Union[Joined, _Mapping]] = ..., status: _Optional[_Union[RoomStatus, _Mapping]] = ..., players: _Optional[_Iterable[_Union[Player, _Mapping]]] = ..., delta: _Optional[_Union[Delta, _Mapping]] = ..., own: _Optional[_Union[Own, _Mapping]] = ..., events: _Optional[_Iterable[_Union[Event, _Mapping]]] = ..., replies: _Optional[_Iterable[_Union[Reply, _Mapping]]] = ..., terrain: _Optional[_Union[Terrain, _Mapping]] = ..., left: _Optional[_Union[Left, _Mapping]] = ..., error: _Optional[_Union[Error, _Mapping]] = ...) -> None: ...

class Spawn(_message.Message):
    __slots__ = ["position", "prefab", "yaw"]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    PREFAB_FIELD_NUMBER: _ClassVar[int]
    YAW_FIELD_NUMBER: _ClassVar[int]
    position: _value_pb2.Vec3
    prefab: bytes
    yaw: float
    def __init__(self, prefab: _Optional[bytes] = ..., position: _Optional[_Union[_value_pb2.Vec3, _Mapping]] = ..., yaw: _Optional[float] = ...) -> None: ...

class Terrain(_message.Message):
    __slots__ = ["chunks", "window"]
    CHUNKS_FIELD_NUMBER: _ClassVar[int]
    WINDOW_FIELD_NUMBER: _ClassVar[int]
    chunks: _containers.RepeatedCompositeFieldContainer[Chunk]
    window: Window
    def __init__(self, window: _Optional[_Union[Window, _Mapping]] = ..., chunks: _Optional[_Iterable[_Union[Chunk, _Mapping]]] = ...) -> None: ...

class Welcome(_message.Message):
    __slots__ = ["account", "features", "server_time_us", "token", "version"]
    ACCOUNT_FIELD_NUMBER: _ClassVar[int]
    FEATURES_FIELD_NUMBER: _ClassVar[int]
    SERVER_TIME_US_FIELD_NUMBER: _ClassVar[int]
    TOKEN_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    account: str
    features: _containers.RepeatedScalarFieldContainer[str]
    server_time_us: int
    token: bytes
    version: int
    def __init__(self, version: _Optional[int] = ..., features: _Optional[_Iterable[str]] = ..., token: _Optional[bytes] = ..., account: _Optional[str] = ..., server_time_us: _Optional[int] = ...) -> None: ...

class Window(_message.Message):
    __slots__ = ["x", "z"]
    X_FIELD_NUMBER: _ClassVar[int]
    Z_FIELD_NUMBER: _ClassVar[int]
    x: _containers.RepeatedScalarFieldContainer[int]
    z: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, x: _Optional[_Iterable[int]] = ..., z: _Optional[_Iterable[int]] = ...) -> None: ...

class JoinMode(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class Presence(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class LeftReason(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class Outcome(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class ErrorCode(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []
