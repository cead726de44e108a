/** @typedef {"UNSPECIFIED" | "BOOL" | "UNIT" | "FLOAT" | "INT" | "VEC3" | "COLOR" | "ENTITY" | "TEXT" | "LIST"} Type */
/** @typedef {"UNSPECIFIED" | "EXISTING" | "CREATE" | "QUICK" | "INVITE" | "RESUME"} JoinMode */
/** @typedef {"UNSPECIFIED" | "CONNECTED" | "AWAY" | "LEFT"} Presence */
/** @typedef {"UNSPECIFIED" | "ASKED" | "KICKED" | "FINISHED" | "REPLACED" | "LOST"} LeftReason */
/** @typedef {"UNSPECIFIED" | "DONE" | "REJECTED" | "OUT_OF_ORDER" | "UNKNOWN" | "BUSY"} Outcome */
/** @typedef {"UNSPECIFIED" | "MALFORMED" | "TOO_LARGE" | "VERSION" | "BAD_TOKEN" | "WRONG_STATE" | "INVALID" | "NO_GAME" | "NO_ROOM" | "ROOM_EXISTS" | "ROOM_FULL" | "ROOM_LOCKED" | "NO_SEAT" | "FORBIDDEN" | "UNAVAILABLE" | "QUARANTINED" | "TOO_SLOW" | "RATE_LIMITED" | "TIMEOUT" | "GOING_AWAY" | "NO_GUESTS"} ErrorCode */
/**
 * @typedef {object} Vec3
 * @property {number} x
 * @property {number} y
 * @property {number} z
 */
/**
 * @typedef {object} Value
 * @property {boolean} [boolValue]
 * @property {number} [unitValue]
 * @property {number} [floatValue]
 * @property {number | bigint} [intValue]
 * @property {Vec3} [vec3Value]
 * @property {number} [colorValue]
 * @property {number | bigint} [entityValue]
 * @property {Uint8Array} [textValue]
 * @property {List} [listValue]
 */
/**
 * @typedef {object} List
 * @property {Array<Item>} items
 */
/**
 * @typedef {object} Item
 * @property {boolean} [boolValue]
 * @property {number} [unitValue]
 * @property {number} [floatValue]
 * @property {number | bigint} [intValue]
 * @property {Vec3} [vec3Value]
 * @property {number} [colorValue]
 * @property {number | bigint} [entityValue]
 * @property {Uint8Array} [textValue]
 */
/**
 * @typedef {object} Schema
 * @property {string} pack
 * @property {number} tickMs
 * @property {number} flushMs
 * @property {number} positionStep
 * @property {number} angleStep
 * @property {Array<Prefab>} prefabs
 * @property {Array<CommandType>} commands
 * @property {Array<string>} events
 * @property {Array<Control>} controls
 * @property {Array<string>} teams
 * @property {Array<string>} objects
 * @property {TerrainInfo} [terrain]
 * @property {Movement} [movement]
 */
/**
 * @typedef {object} Movement
 * @property {Walk} [walk]
 * @property {Steer} [steer]
 * @property {number} speed
 * @property {number} speedProperty
 * @property {Ground} [ground]
 * @property {Hover} [hover]
 */
/**
 * @typedef {object} Walk
 * @property {number} x
 * @property {number} z
 */
/**
 * @typedef {object} Steer
 * @property {number} turn
 */
/**
 * @typedef {object} Ground
 * @property {number} offset
 */
/**
 * @typedef {object} Hover
 * @property {number} height
 * @property {number} bank
 */
/**
 * @typedef {object} Prefab
 * @property {string} name
 * @property {Array<Property>} properties
 * @property {boolean} pooled
 * @property {Array<string>} tags
 * @property {ClientSpawn} [clientSpawn]
 */
/**
 * @typedef {object} ClientSpawn
 * @property {number} rangeM
 * @property {number} limit
 */
/**
 * @typedef {object} Property
 * @property {string} name
 * @property {Type} type
 * @property {boolean} ownerOnly
 * @property {Value} [initial]
 */
/**
 * @typedef {object} CommandType
 * @property {string} name
 * @property {Array<Argument>} arguments
 * @property {boolean} durable
 * @property {number} id
 */
/**
 * @typedef {object} Argument
 * @property {string} name
 * @property {Type} type
 * @property {Value} [defaultValue]
 */
/**
 * @typedef {object} Control
 * @property {string} name
 * @property {number} min
 * @property {number} max
 */
/**
 * @typedef {object} TerrainInfo
 * @property {number} chunkM
 * @property {number} windowRadius
 * @property {Array<TerrainCover>} materials
 * @property {Array<TerrainCover>} props
 */
/**
 * @typedef {object} TerrainCover
 * @property {string} name
 * @property {number} color
 */
/**
 * @typedef {object} Game
 * @property {string} name
 * @property {string} pack
 * @property {Array<RoomKind>} kinds
 * @property {BotPlan} [bots]
 */
/**
 * @typedef {object} RoomKind
 * @property {string} name
 * @property {number} seats
 * @property {number} spectators
 * @property {boolean} persistent
 * @property {Array<string>} teams
 */
/**
 * @typedef {object} BotPlan
 * @property {string} kind
 * @property {number} inputEveryMs
 * @property {Array<BotControl>} controls
 * @property {Array<BotCommand>} commands
 * @property {BotCommand} [durable]
 * @property {string} counter
 */
/**
 * @typedef {object} BotControl
 * @property {string} name
 * @property {number} min
 * @property {number} max
 * @property {number} everyMs
 */
/**
 * @typedef {object} BotCommand
 * @property {string} name
 * @property {Array<Value>} arguments
 * @property {number} everyMs
 */
/**
 * @typedef {object} ClientFrame
 * @property {Hello} [hello]
 * @property {Ping} [ping]
 * @property {Join} [join]
 * @property {Leave} [leave]
 * @property {Input} [input]
 * @property {Command} [command]
 * @property {Resync} [resync]
 * @property {ListGames} [listGames]
 * @property {ListRooms} [listRooms]
 */
/**
 * @typedef {object} ServerFrame
 * @property {Welcome} [welcome]
 * @property {Pong} [pong]
 * @property {GameList} [games]
 * @property {RoomList} [rooms]
 * @property {Joined} [joined]
 * @property {RoomStatus} [status]
 * @property {Array<Player>} players
 * @property {Delta} [delta]
 * @property {Own} [own]
 * @property {Array<Event>} events
 * @property {Array<Reply>} replies
 * @property {Terrain} [terrain]
 * @property {Left} [left]
 * @property {Error} [error]
 */
/**
 * @typedef {object} Hello
 * @property {number} version
 * @property {Array<string>} features
 * @property {Uint8Array} token
 * @property {Uint8Array} name
 * @property {Uint8Array} jwt
 */
/**
 * @typedef {object} Welcome
 * @property {number} version
 * @property {Array<string>} features
 * @property {Uint8Array} token
 * @property {string} account
 * @property {number | bigint} serverTimeUs
 */
/**
 * @typedef {object} Ping
 * @property {number | bigint} echo
 */
/**
 * @typedef {object} Pong
 * @property {number | bigint} echo
 * @property {number | bigint} serverTimeUs
 */
/**
 * @typedef {object} ListGames
 */
/**
 * @typedef {object} GameList
 * @property {Array<Game>} games
 */
/**
 * @typedef {object} Label
 * @property {Uint8Array} key
 * @property {Uint8Array} value
 */
/**
 * @typedef {object} ListRooms
 * @property {Uint8Array} game
 * @property {Uint8Array} kind
 * @property {Array<Label>} labels
 * @property {Uint8Array} after
 */
/**
 * @typedef {object} RoomList
 * @property {Array<RoomListing>} rooms
 * @property {Uint8Array} next
 */
/**
 * @typedef {object} RoomListing
 * @property {string} name
 * @property {string} kind
 * @property {number} players
 * @property {number} seats
 * @property {boolean} locked
 * @property {Array<Label>} labels
 */
/**
 * @typedef {object} Join
 * @property {JoinMode} mode
 * @property {Uint8Array} game
 * @property {Uint8Array} kind
 * @property {Uint8Array} room
 * @property {Uint8Array} key
 * @property {Array<Label>} labels
 * @property {boolean} inviteOnly
 * @property {boolean} spectator
 * @property {Uint8Array} team
 */
/**
 * @typedef {object} Joined
 * @property {string} game
 * @property {string} kind
 * @property {string} room
 * @property {string} invite
 * @property {Uint8Array} resumeToken
 * @property {number} player
 * @property {number | bigint} lastDurable
 * @property {Schema} [schema]
 * @property {Array<Player>} players
 * @property {RoomStatus} [status]
 * @property {Array<Label>} labels
 */
/**
 * @typedef {object} RoomStatus
 * @property {boolean} locked
 * @property {number} host
 */
/**
 * @typedef {object} Player
 * @property {number} number
 * @property {string} name
 * @property {Presence} presence
 * @property {number} team
 * @property {boolean} spectator
 * @property {number | bigint} entity
 */
/**
 * @typedef {object} Leave
 */
/**
 * @typedef {object} Left
 * @property {LeftReason} reason
 * @property {string} message
 * @property {Value} [result]
 */
/**
 * @typedef {object} Input
 * @property {number} sequence
 * @property {Array<number>} values
 */
/**
 * @typedef {object} Command
 * @property {number | bigint} id
 * @property {number} type
 * @property {Array<Value>} arguments
 * @property {number | bigint} durableSequence
 * @property {Spawn} [spawn]
 * @property {number | bigint} [release]
 */
/**
 * @typedef {object} Spawn
 * @property {Uint8Array} prefab
 * @property {Vec3} [position]
 * @property {number} yaw
 */
/**
 * @typedef {object} Reply
 * @property {number | bigint} id
 * @property {Outcome} outcome
 * @property {string} message
 * @property {Value} [value]
 * @property {number | bigint} lastDurable
 */
/**
 * @typedef {object} Event
 * @property {number} type
 * @property {Value} [value]
 * @property {number | bigint} entity
 * @property {number | bigint} tick
 */
/**
 * @typedef {object} Resync
 */
/**
 * @typedef {object} Delta
 * @property {number | bigint} epoch
 * @property {number | bigint} tick
 * @property {number | bigint} baseline
 * @property {number | bigint} timeMs
 * @property {Array<number>} released
 * @property {Array<number>} hidden
 * @property {Array<Entity>} entered
 * @property {Array<Assignment>} assigned
 * @property {Array<number>} moveGaps
 * @property {Array<number | bigint>} moveX
 * @property {Array<number | bigint>} moveY
 * @property {Array<number | bigint>} moveZ
 * @property {Array<number>} moveYaw
 * @property {Array<number>} movePitch
 * @property {Changes} [changes]
 */
/**
 * @typedef {object} Assignment
 * @property {number} slot
 * @property {number} owner
 * @property {number} team
 */
/**
 * @typedef {object} Changes
 * @property {Array<number>} slots
 * @property {Array<number>} properties
 * @property {Array<Value>} values
 */
/**
 * @typedef {object} Entity
 * @property {number} slot
 * @property {number | bigint} id
 * @property {number} prefab
 * @property {number} owner
 * @property {number} object
 * @property {number | bigint} x
 * @property {number | bigint} y
 * @property {number | bigint} z
 * @property {number} yaw
 * @property {number} pitch
 * @property {boolean} activated
 * @property {number} team
 */
/**
 * @typedef {object} Own
 * @property {number} lastInput
 * @property {Changes} [changes]
 * @property {number} [hash]
 * @property {number} inputTicks
 */
/**
 * @typedef {object} Terrain
 * @property {Window} [window]
 * @property {Array<Chunk>} chunks
 */
/**
 * @typedef {object} Window
 * @property {Array<number | bigint>} x
 * @property {Array<number | bigint>} z
 */
/**
 * @typedef {object} Chunk
 * @property {number | bigint} x
 * @property {number | bigint} z
 * @property {Uint8Array} data
 */
/**
 * @typedef {object} Error
 * @property {ErrorCode} code
 * @property {string} message
 * @property {boolean} fatal
 */
/** @type {Record<string, string[]>} */
export const enums: Record<string, string[]>;
/** @typedef {[number: number, name: string, type: string, label: string]} Field */
/** @type {Record<string, Field[]>} */
export const messages: Record<string, Field[]>;
export type Type = "UNSPECIFIED" | "BOOL" | "UNIT" | "FLOAT" | "INT" | "VEC3" | "COLOR" | "ENTITY" | "TEXT" | "LIST";
export type JoinMode = "UNSPECIFIED" | "EXISTING" | "CREATE" | "QUICK" | "INVITE" | "RESUME";
export type Presence = "UNSPECIFIED" | "CONNECTED" | "AWAY" | "LEFT";
export type LeftReason = "UNSPECIFIED" | "ASKED" | "KICKED" | "FINISHED" | "REPLACED" | "LOST";
export type Outcome = "UNSPECIFIED" | "DONE" | "REJECTED" | "OUT_OF_ORDER" | "UNKNOWN" | "BUSY";
export type ErrorCode = "UNSPECIFIED" | "MALFORMED" | "TOO_LARGE" | "VERSION" | "BAD_TOKEN" | "WRONG_STATE" | "INVALID" | "NO_GAME" | "NO_ROOM" | "ROOM_EXISTS" | "ROOM_FULL" | "ROOM_LOCKED" | "NO_SEAT" | "FORBIDDEN" | "UNAVAILABLE" | "QUARANTINED" | "TOO_SLOW" | "RATE_LIMITED" | "TIMEOUT" | "GOING_AWAY" | "NO_GUESTS";
export type Vec3 = {
    x: number;
    y: number;
    z: number;
};
export type Value = {
    boolValue?: boolean | undefined;
    unitValue?: number | undefined;
    floatValue?: number | undefined;
    intValue?: number | bigint | undefined;
    vec3Value?: Vec3 | undefined;
    colorValue?: number | undefined;
    entityValue?: number | bigint | undefined;
    textValue?: Uint8Array<ArrayBufferLike> | undefined;
    listValue?: List | undefined;
};
export type List = {
    items: Array<Item>;
};
export type Item = {
    boolValue?: boolean | undefined;
    unitValue?: number | undefined;
    floatValue?: number | undefined;
    intValue?: number | bigint | undefined;
    vec3Value?: Vec3 | undefined;
    colorValue?: number | undefined;
    entityValue?: number | bigint | undefined;
    textValue?: Uint8Array<ArrayBufferLike> | undefined;
};
export type Schema = {
    pack: string;
    tickMs: number;
    flushMs: number;
    positionStep: number;
    angleStep: number;
    prefabs: Array<Prefab>;
    commands: Array<CommandType>;
    events: Array<string>;
    controls: Array<Control>;
    teams: Array<string>;
    objects: Array<string>;
    terrain?: TerrainInfo | undefined;
    movement?: Movement | undefined;
};
export type Movement = {
    walk?: Walk | undefined;
    steer?: Steer | undefined;
    speed: number;
    speedProperty: number;
    ground?: Ground | undefined;
    hover?: Hover | undefined;
};
export type Walk = {
    x: number;
    z: number;
};
export type Steer = {
    turn: number;
};
export type Ground = {
    offset: number;
};
export type Hover = {
    height: number;
    bank: number;
};
export type Prefab = {
    name: string;
    properties: Array<Property>;
    pooled: boolean;
    tags: Array<string>;
    clientSpawn?: ClientSpawn | undefined;
};
export type ClientSpawn = {
    rangeM: number;
    limit: number;
};
export type Property = {
    name: string;
    type: Type;
    ownerOnly: boolean;
    initial?: Value | undefined;
};
export type CommandType = {
    name: string;
    arguments: Array<Argument>;
    durable: boolean;
    id: number;
};
export type Argument = {
    name: string;
    type: Type;
    defaultValue?: Value | undefined;
};
export type Control = {
    name: string;
    min: number;
    max: number;
};
export type TerrainInfo = {
    chunkM: number;
    windowRadius: number;
    materials: Array<TerrainCover>;
    props: Array<TerrainCover>;
};
export type TerrainCover = {
    name: string;
    color: number;
};
export type Game = {
    name: string;
    pack: string;
    kinds: Array<RoomKind>;
    bots?: BotPlan | undefined;
};
export type RoomKind = {
    name: string;
    seats: number;
    spectators: number;
    persistent: boolean;
    teams: Array<string>;
};
export type BotPlan = {
    kind: string;
    inputEveryMs: number;
    controls: Array<BotControl>;
    commands: Array<BotCommand>;
    durable?: BotCommand | undefined;
    counter: string;
};
export type BotControl = {
    name: string;
    min: number;
    max: number;
    everyMs: number;
};
export type BotCommand = {
    name: string;
    arguments: Array<Value>;
    everyMs: number;
};
export type ClientFrame = {
    hello?: Hello | undefined;
    ping?: Ping | undefined;
    join?: Join | undefined;
    leave?: object | undefined;
    input?: Input | undefined;
    command?: Command | undefined;
    resync?: object | undefined;
    listGames?: object | undefined;
    listRooms?: ListRooms | undefined;
};
export type ServerFrame = {
    welcome?: Welcome | undefined;
    pong?: Pong | undefined;
    games?: GameList | undefined;
    rooms?: RoomList | undefined;
    joined?: Joined | undefined;
    status?: RoomStatus | undefined;
    players: Array<Player>;
    delta?: Delta | undefined;
    own?: Own | undefined;
    events: Array<Event>;
    replies: Array<Reply>;
    terrain?: Terrain | undefined;
    left?: Left | undefined;
    error?: Error | undefined;
};
export type Hello = {
    version: number;
    features: Array<string>;
    token: Uint8Array;
    name: Uint8Array;
    jwt: Uint8Array;
};
export type Welcome = {
    version: number;
    features: Array<string>;
    token: Uint8Array;
    account: string;
    serverTimeUs: number | bigint;
};
export type Ping = {
    echo: number | bigint;
};
export type Pong = {
    echo: number | bigint;
    serverTimeUs: number | bigint;
};
export type ListGames = object;
export type GameList = {
    games: Array<Game>;
};
export type Label = {
    key: Uint8Array;
    value: Uint8Array;
};
export type ListRooms = {
    game: Uint8Array;
    kind: Uint8Array;
    labels: Array<Label>;
    after: Uint8Array;
};
export type RoomList = {
    rooms: Array<RoomListing>;
    next: Uint8Array;
};
export type RoomListing = {
    name: string;
    kind: string;
    players: number;
    seats: number;
    locked: boolean;
    labels: Array<Label>;
};
export type Join = {
    mode: JoinMode;
    game: Uint8Array;
    kind: Uint8Array;
    room: Uint8Array;
    key: Uint8Array;
    labels: Array<Label>;
    inviteOnly: boolean;
    spectator: boolean;
    team: Uint8Array;
};
export type Joined = {
    game: string;
    kind: string;
    room: string;
    invite: string;
    resumeToken: Uint8Array;
    player: number;
    lastDurable: number | bigint;
    schema?: Schema | undefined;
    players: Array<Player>;
    status?: RoomStatus | undefined;
    labels: Array<Label>;
};
export type RoomStatus = {
    locked: boolean;
    host: number;
};
export type Player = {
    number: number;
    name: string;
    presence: Presence;
    team: number;
    spectator: boolean;
    entity: number | bigint;
};
export type Leave = object;
export type Left = {
    reason: LeftReason;
    message: string;
    result?: Value | undefined;
};
export type Input = {
    sequence: number;
    values: Array<number>;
};
export type Command = {
    id: number | bigint;
    type: number;
    arguments: Array<Value>;
    durableSequence: number | bigint;
    spawn?: Spawn | undefined;
    release?: number | bigint | undefined;
};
export type Spawn = {
    prefab: Uint8Array;
    position?: Vec3 | undefined;
    yaw: number;
};
export type Reply = {
    id: number | bigint;
    outcome: Outcome;
    message: string;
    value?: Value | undefined;
    lastDurable: number | bigint;
};
export type Event = {
    type: number;
    value?: Value | undefined;
    entity: number | bigint;
    tick: number | bigint;
};
export type Resync = object;
export type Delta = {
    epoch: number | bigint;
    tick: number | bigint;
    baseline: number | bigint;
    timeMs: number | bigint;
    released: Array<number>;
    hidden: Array<number>;
    entered: Array<Entity>;
    assigned: Array<Assignment>;
    moveGaps: Array<number>;
    moveX: Array<number | bigint>;
    moveY: Array<number | bigint>;
    moveZ: Array<number | bigint>;
    moveYaw: Array<number>;
    movePitch: Array<number>;
    changes?: Changes | undefined;
};
export type Assignment = {
    slot: number;
    owner: number;
    team: number;
};
export type Changes = {
    slots: Array<number>;
    properties: Array<number>;
    values: Array<Value>;
};
export type Entity = {
    slot: number;
    id: number | bigint;
    prefab: number;
    owner: number;
    object: number;
    x: number | bigint;
    y: number | bigint;
    z: number | bigint;
    yaw: number;
    pitch: number;
    activated: boolean;
    team: number;
};
export type Own = {
    lastInput: number;
    changes?: Changes | undefined;
    hash?: number | undefined;
    inputTicks: number;
};
export type Terrain = {
    window?: Window | undefined;
    chunks: Array<Chunk>;
};
export type Window = {
    x: Array<number | bigint>;
    z: Array<number | bigint>;
};
export type Chunk = {
    x: number | bigint;
    z: number | bigint;
    data: Uint8Array;
};
export type Error = {
    code: ErrorCode;
    message: string;
    fatal: boolean;
};
export type Field = [number: number, name: string, type: string, label: string];
