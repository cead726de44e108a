from . import value_pb2 as _value_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Argument(_message.Message):
    __slots__ = ["default_value", "name", "type"]
    DEFAULT_VALUE_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    TYPE_FIELD_NUMBER: _ClassVar[int]
    default_value: _value_pb2.Value
    name: str
    type: _value_pb2.Type
    def __init__(self, name: _Optional[str] = ..., type: _Optional[_Union[_value_pb2.Type, str]] = ..., default_value: _Optional[_Union[_value_pb2.Value, _Mapping]] = ...) -> None: ...

class BotCommand(_message.Message):
    __slots__ = ["arguments", "every_ms", "name"]
    ARGUMENTS_FIELD_NUMBER: _ClassVar[int]
    EVERY_MS_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    arguments: _containers.RepeatedCompositeFieldContainer[_value_pb2.Value]
    every_ms: int
    name: str
    def __init__(self, name: _Optional[str] = ..., arguments: _Optional[_Iterable[_Union[_value_pb2.Value, _Mapping]]] = ..., every_ms: _Optional[int] = ...) -> None: ...

class BotControl(_message.Message):
    __slots__ = ["every_ms", "max", "min", "name"]
    EVERY_MS_FIELD_NUMBER: _ClassVar[int]
    MAX_FIELD_NUMBER: _ClassVar[int]
    MIN_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    every_ms: int
    max: float
    min: float
    name: str
    def __init__(self, name: _Optional[str] = ..., min: _Optional[float] = ..., max: _Optional[float] = ..., every_ms: _Optional[int] = ...) -> None: ...

class BotPlan(_message.Message):
    __slots__ = ["commands", "controls", "counter", "durable", "input_every_ms", "kind"]
    COMMANDS_FIELD_NUMBER: _ClassVar[int]
    CONTROLS_FIELD_NUMBER: _ClassVar[int]
    COUNTER_FIELD_NUMBER: _ClassVar[int]
    DURABLE_FIELD_NUMBER: _ClassVar[int]
    INPUT_EVERY_MS_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    commands: _containers.RepeatedCompositeFieldContainer[BotCommand]
    controls: _containers.RepeatedCompositeFieldContainer[BotControl]
    counter: str
    durable: BotCommand
    input_every_ms: int
    kind: str
    def __init__(self, kind: _Optional[str] = ..., input_every_ms: _Optional[int] = ..., controls: _Optional[_Iterable[_Union[BotControl, _Mapping]]] = ..., commands: _Optional[_Iterable[_Union[BotCommand, _Mapping]]] = ..., durable: _Optional[_Union[BotCommand, _Mapping]] = ..., counter: _Optional[str] = ...) -> None: ...

class ClientSpawn(_message.Message):
    __slots__ = ["limit", "range_m"]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    RANGE_M_FIELD_NUMBER: _ClassVar[int]
    limit: int
    range_m: float
    def __init__(self, range_m: _Optional[float] = ..., limit: _Optional[int] = ...) -> None: ...

class CommandType(_message.Message):
    __slots__ = ["arguments", "durable", "id", "name"]
    ARGUMENTS_FIELD_NUMBER: _ClassVar[int]
    DURABLE_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    arguments: _containers.RepeatedCompositeFieldContainer[Argument]
    durable: bool
    id: int
    name: str
    def __init__(self, name: _Optional[str] = ..., arguments: _Optional[_Iterable[_Union[Argument, _Mapping]]] = ..., durable: bool = ..., id: _Optional[int] = ...) -> None: ...

class Control(_message.Message):
    __slots__ = ["max", "min", "name"]
    MAX_FIELD_NUMBER: _ClassVar[int]
    MIN_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    max: float
    min: float
    name: str
    def __init__(self, name: _Optional[str] = ..., min: _Optional[float] = ..., max: _Optional[float] = ...) -> None: ...

class Game(_message.Message):
    __slots__ = ["bots", "kinds", "name", "pack"]
    BOTS_FIELD_NUMBER: _ClassVar[int]
    KINDS_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    PACK_FIELD_NUMBER: _ClassVar[int]
    bots: BotPlan
    kinds: _containers.RepeatedCompositeFieldContainer[RoomKind]
    name: str
    pack: str
    def __init__(self, name: _Optional[str] = ..., pack: _Optional[str] = ..., kinds: _Optional[_Iterable[_Union[RoomKind, _Mapping]]] = ..., bots: _Optional[_Union[BotPlan, _Mapping]] = ...) -> None: ...

class Ground(_message.Message):
    __slots__ = ["offset"]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    offset: float
    def __init__(self, offset: _Optional[float] = ...) -> None: ...

class Hover(_message.Message):
    __slots__ = ["bank", "height"]
    BANK_FIELD_NUMBER: _ClassVar[int]
    HEIGHT_FIELD_NUMBER: _ClassVar[int]
    bank: float
    height: float
    def __init__(self, height: _Optional[float] = ..., bank: _Optional[float] = ...) -> None: ...

class Movement(_message.Message):
    __slots__ = ["ground", "hover", "speed", "speed_property", "steer", "walk"]
    GROUND_FIELD_NUMBER: _ClassVar[int]
    HOVER_FIELD_NUMBER: _ClassVar[int]
    SPEED_FIELD_NUMBER: _ClassVar[int]
    SPEED_PROPERTY_FIELD_NUMBER: _ClassVar[int]
    STEER_FIELD_NUMBER: _ClassVar[int]
    WALK_FIELD_NUMBER: _ClassVar[int]
    ground: Ground
    hover: Hover
    speed: float
    speed_property: int
    steer: Steer
    walk: Walk
    def __init__(self, walk: _Optional[_Union[Walk, _Mapping]] = ..., steer: _Optional[_Union[Steer, _Mapping]] = ..., speed: _Optional[float] = ..., speed_property: _Optional[int] = ..., ground: _Optional[_Union[Ground, _Mapping]] = ..., hover: _Optional[_Union[Hover, _Mapping]] = ...) -> None: ...

class Prefab(_message.Message):
    __slots__ = ["client_spawn", "name", "pooled", "properties", "tags"]
    CLIENT_SPAWN_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    POOLED_FIELD_NUMBER: _ClassVar[int]
    PROPERTIES_FIELD_NUMBER: _ClassVar[int]
    TAGS_FIELD_NUMBER: _ClassVar[int]
    client_spawn: ClientSpawn
    name: str
    pooled: bool
    properties: _containers.RepeatedCompositeFieldContainer[Property]
    tags: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, name: _Optional[str] = ..., properties: _Optional[_Iterable[_Union[Property, _Mapping]]] = ..., pooled: bool = ..., tags: _Optional[_Iterable[str]] = ..., client_spawn: _Optional[_Union[ClientSpawn, _Mapping]] = ...) -> None: ...

class Property(_message.Message):
    __slots__ = ["initial", "name", "owner_only", "type"]
    INITIAL_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    OWNER_ONLY_FIELD_NUMBER: _ClassVar[int]
    TYPE_FIELD_NUMBER: _ClassVar[int]
    initial: _value_pb2.Value
    name: str
    owner_only: bool
    type: _value_pb2.Type
    def __init__(self, name: _Optional[str] = ..., type: _Optional[_Union[_value_pb2.Type, str]] = ..., owner_only: bool = ..., initial: _Optional[_Union[_value_pb2.Value, _Mapping]] = ...) -> None: ...

class RoomKind(_message.Message):
    __slots__ = ["name", "persistent", "seats", "spectators", "teams"]
    NAME_FIELD_NUMBER: _ClassVar[int]
    PERSISTENT_FIELD_NUMBER: _ClassVar[int]
    SEATS_FIELD_NUMBER: _ClassVar[int]
    SPECTATORS_FIELD_NUMBER: _ClassVar[int]
    TEAMS_FIELD_NUMBER: _ClassVar[int]
    name: str
    persistent: bool
    seats: int
    spectators: int
    teams: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, name: _Optional[str] = ..., seats: _Optional[int] = ..., spectators: _Optional[int] = ..., persistent: bool = ..., teams: _Optional[_Iterable[str]] = ...) -> None: ...

class Schema(_message.Message):
    __slots__ = ["angle_step", "commands", "controls", "events", "flush_ms", "movement", "objects", "pack", "position_step", "prefabs", "teams", "terrain", "tick_ms"]
    ANGLE_STEP_FIELD_NUMBER: _ClassVar[int]
    COMMANDS_FIELD_NUMBER: _ClassVar[int]
    CONTROLS_FIELD_NUMBER: _ClassVar[int]
    EVENTS_FIELD_NUMBER: _ClassVar[int]
    FLUSH_MS_FIELD_NUMBER: _ClassVar[int]
    MOVEMENT_FIELD_NUMBER: _ClassVar[int]
    OBJECTS_FIELD_NUMBER: _ClassVar[int]
    PACK_FIELD_NUMBER: _ClassVar[int]
    POSITION_STEP_FIELD_NUMBER: _ClassVar[int]
    PREFABS_FIELD_NUMBER: _ClassVar[int]
    TEAMS_FIELD_NUMBER: _ClassVar[int]
    TERRAIN_FIELD_NUMBER: _ClassVar[int]
    TICK_MS_FIELD_NUMBER: _ClassVar[int]
    angle_step: int
    commands: _containers.RepeatedCompositeFieldContainer[CommandType]
    controls: _containers.RepeatedCompositeFieldContainer[Control]
    events: _containers.RepeatedScalarFieldContainer[str]
    flush_ms: int
    movement: Movement
    objects: _containers.RepeatedScalarFieldContainer[str]
    pack: str
    position_step: int
    prefabs: _containers.RepeatedCompositeFieldContainer[Prefab]
    teams: _containers.RepeatedScalarFieldContainer[str]
    terrain: TerrainInfo
    tick_ms: int
    def __init__(self, pack: _Optional[str] = ..., tick_ms: _Optional[int] = ..., flush_ms: _Optional[int] = ..., position_step: _Optional[int] = ..., angle_step: _Optional[int] = ..., prefabs: _Optional[_Iterable[_Union[Prefab, _Mapping]]] = ..., commands: _Optional[_Iterable[_Union[CommandType, _Mapping]]] = ..., events: _Optional[_Iterable[str]] = ..., controls: _Optional[_Iterable[_Union[Control, _Mapping]]] = ..., teams: _Optional[_Iterable[str]] = ..., objects: _Optional[_Iterable[str]] = ..., terrain: _Optional[_Union[TerrainInfo, _Mapping]] = ..., movement: _Optional[_Union[Movement, _Mapping]] = ...) -> None: ...

class Steer(_message.Message):
    __slots__ = ["turn"]
    TURN_FIELD_NUMBER: _ClassVar[int]
    turn: int
    def __init__(self, turn: _Optional[int] = ...) -> None: ...

class TerrainCover(_message.Message):
    __slots__ = ["color", "name"]
    COLOR_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    color: int
    name: str
    def __init__(self, name: _Optional[str] = ..., color: _Optional[int] = ...) -> None: ...

class TerrainInfo(_message.Message):
    __slots__ = ["chunk_m", "materials", "props", "window_radius"]
    CHUNK_M_FIELD_NUMBER: _ClassVar[int]
    MATERIALS_FIELD_NUMBER: _ClassVar[int]
    PROPS_FIELD_NUMBER: _ClassVar[int]
    WINDOW_RADIUS_FIELD_NUMBER: _ClassVar[int]
    chunk_m: float
    materials: _containers.RepeatedCompositeFieldContainer[TerrainCover]
    props: _containers.RepeatedCompositeFieldContainer[TerrainCover]
    window_radius: int
    def __init__(self, chunk_m: _Optional[float] = ..., window_radius: _Optional[int] = ..., materials: _Optional[_Iterable[_Union[TerrainCover, _Mapping]]] = ..., props: _Optional[_Iterable[_Union[TerrainCover, _Mapping]]] = ...) -> None: ...

class Walk(_message.Message):
    __slots__ = ["x", "z"]
    X_FIELD_NUMBER: _ClassVar[int]
    Z_FIELD_NUMBER: _ClassVar[int]
    x: int
    z: int
    def __init__(self, x: _Optional[int] = ..., z: _Optional[int] = ...) -> None: ...
