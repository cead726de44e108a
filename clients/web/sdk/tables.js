// Made from proto/roomwire/client/v1 by tools/js_tables.py. Do not edit.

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
export const enums = {
  Type: ["UNSPECIFIED", "BOOL", "UNIT", "FLOAT", "INT", "VEC3", "COLOR", "ENTITY", "TEXT", "LIST"],
  JoinMode: ["UNSPECIFIED", "EXISTING", "CREATE", "QUICK", "INVITE", "RESUME"],
  Presence: ["UNSPECIFIED", "CONNECTED", "AWAY", "LEFT"],
  LeftReason: ["UNSPECIFIED", "ASKED", "KICKED", "FINISHED", "REPLACED", "LOST"],
  Outcome: ["UNSPECIFIED", "DONE", "REJECTED", "OUT_OF_ORDER", "UNKNOWN", "BUSY"],
  ErrorCode: ["UNSPECIFIED", "MALFORMED", "TOO_LARGE", "VERSION", "BAD_TOKEN", "WRONG_STATE", "INVALID", "NO_GAME", "NO_ROOM", "ROOM_EXISTS", "ROOM_FULL", "ROOM_LOCKED", "NO_SEAT", "FORBIDDEN", "UNAVAILABLE", "QUARANTINED", "TOO_SLOW", "RATE_LIMITED", "TIMEOUT", "GOING_AWAY", "NO_GUESTS"],
};

/** @typedef {[number: number, name: string, type: string, label: string]} Field */
/** @type {Record<string, Field[]>} */
export const messages = {
  Vec3: [
    [1, "x", "double", "plain"],
    [2, "y", "double", "plain"],
    [3, "z", "double", "plain"],
  ],
  Value: [
    [1, "boolValue", "bool", "optional"],
    [2, "unitValue", "double", "optional"],
    [3, "floatValue", "double", "optional"],
    [4, "intValue", "sint64", "optional"],
    [5, "vec3Value", "Vec3", "optional"],
    [6, "colorValue", "fixed32", "optional"],
    [7, "entityValue", "uint64", "optional"],
    [8, "textValue", "bytes", "optional"],
    [9, "listValue", "List", "optional"],
  ],
  List: [
    [1, "items", "Item", "repeated"],
  ],
  Item: [
    [1, "boolValue", "bool", "optional"],
    [2, "unitValue", "double", "optional"],
    [3, "floatValue", "double", "optional"],
    [4, "intValue", "sint64", "optional"],
    [5, "vec3Value", "Vec3", "optional"],
    [6, "colorValue", "fixed32", "optional"],
    [7, "entityValue", "uint64", "optional"],
    [8, "textValue", "bytes", "optional"],
  ],
  Schema: [
    [1, "pack", "string", "plain"],
    [2, "tickMs", "uint32", "plain"],
    [3, "flushMs", "uint32", "plain"],
    [4, "positionStep", "uint32", "plain"],
    [5, "angleStep", "uint32", "plain"],
    [6, "prefabs", "Prefab", "repeated"],
    [7, "commands", "CommandType", "repeated"],
    [8, "events", "string", "repeated"],
    [9, "controls", "Control", "repeated"],
    [10, "teams", "string", "repeated"],
    [11, "objects", "string", "repeated"],
    [12, "terrain", "TerrainInfo", "optional"],
    [13, "movement", "Movement", "optional"],
  ],
  Movement: [
    [1, "walk", "Walk", "optional"],
    [2, "steer", "Steer", "optional"],
    [3, "speed", "double", "plain"],
    [4, "speedProperty", "uint32", "plain"],
    [5, "ground", "Ground", "optional"],
    [6, "hover", "Hover", "optional"],
  ],
  Walk: [
    [1, "x", "uint32", "plain"],
    [2, "z", "uint32", "plain"],
  ],
  Steer: [
    [1, "turn", "uint32", "plain"],
  ],
  Ground: [
    [1, "offset", "double", "plain"],
  ],
  Hover: [
    [1, "height", "double", "plain"],
    [2, "bank", "double", "plain"],
  ],
  Prefab: [
    [1, "name", "string", "plain"],
    [2, "properties", "Property", "repeated"],
    [3, "pooled", "bool", "plain"],
    [4, "tags", "string", "repeated"],
    [5, "clientSpawn", "ClientSpawn", "optional"],
  ],
  ClientSpawn: [
    [1, "rangeM", "double", "plain"],
    [2, "limit", "uint32", "plain"],
  ],
  Property: [
    [1, "name", "string", "plain"],
    [2, "type", "Type", "plain"],
    [3, "ownerOnly", "bool", "plain"],
    [4, "initial", "Value", "optional"],
  ],
  CommandType: [
    [1, "name", "string", "plain"],
    [2, "arguments", "Argument", "repeated"],
    [3, "durable", "bool", "plain"],
    [4, "id", "fixed32", "plain"],
  ],
  Argument: [
    [1, "name", "string", "plain"],
    [2, "type", "Type", "plain"],
    [3, "defaultValue", "Value", "optional"],
  ],
  Control: [
    [1, "name", "string", "plain"],
    [2, "min", "double", "plain"],
    [3, "max", "double", "plain"],
  ],
  TerrainInfo: [
    [1, "chunkM", "double", "plain"],
    [2, "windowRadius", "uint32", "plain"],
    [3, "materials", "TerrainCover", "repeated"],
    [4, "props", "TerrainCover", "repeated"],
  ],
  TerrainCover: [
    [1, "name", "string", "plain"],
    [2, "color", "fixed32", "plain"],
  ],
  Game: [
    [1, "name", "string", "plain"],
    [2, "pack", "string", "plain"],
    [3, "kinds", "RoomKind", "repeated"],
    [4, "bots", "BotPlan", "optional"],
  ],
  RoomKind: [
    [1, "name", "string", "plain"],
    [2, "seats", "uint32", "plain"],
    [3, "spectators", "uint32", "plain"],
    [4, "persistent", "bool", "plain"],
    [5, "teams", "string", "repeated"],
  ],
  BotPlan: [
    [1, "kind", "string", "plain"],
    [2, "inputEveryMs", "uint32", "plain"],
    [3, "controls", "BotControl", "repeated"],
    [4, "commands", "BotCommand", "repeated"],
    [5, "durable", "BotCommand", "optional"],
    [6, "counter", "string", "plain"],
  ],
  BotControl: [
    [1, "name", "string", "plain"],
    [2, "min", "double", "plain"],
    [3, "max", "double", "plain"],
    [4, "everyMs", "uint32", "plain"],
  ],
  BotCommand: [
    [1, "name", "string", "plain"],
    [2, "arguments", "Value", "repeated"],
    [3, "everyMs", "uint32", "plain"],
  ],
  ClientFrame: [
    [1, "hello", "Hello", "optional"],
    [2, "ping", "Ping", "optional"],
    [3, "join", "Join", "optional"],
    [4, "leave", "Leave", "optional"],
    [5, "input", "Input", "optional"],
    [6, "command", "Command", "optional"],
    [7, "resync", "Resync", "optional"],
    [8, "listGames", "ListGames", "optional"],
    [9, "listRooms", "ListRooms", "optional"],
  ],
  ServerFrame: [
    [1, "welcome", "Welcome", "optional"],
    [2, "pong", "Pong", "optional"],
    [3, "games", "GameList", "optional"],
    [4, "rooms", "RoomList", "optional"],
    [5, "joined", "Joined", "optional"],
    [6, "status", "RoomStatus", "optional"],
    [7, "players", "Player", "repeated"],
    [8, "delta", "Delta", "optional"],
    [9, "own", "Own", "optional"],
    [10, "events", "Event", "repeated"],
    [11, "replies", "Reply", "repeated"],
    [12, "terrain", "Terrain", "optional"],
    [13, "left", "Left", "optional"],
    [14, "error", "Error", "optional"],
  ],
  Hello: [
    [1, "version", "uint32", "plain"],
    [2, "features", "string", "repeated"],
    [3, "token", "bytes", "plain"],
    [4, "name", "bytes", "plain"],
    [5, "jwt", "bytes", "plain"],
  ],
  Welcome: [
    [1, "version", "uint32", "plain"],
    [2, "features", "string", "repeated"],
    [3, "token", "bytes", "plain"],
    [4, "account", "string", "plain"],
    [5, "serverTimeUs", "uint64", "plain"],
  ],
  Ping: [
    [1, "echo", "uint64", "plain"],
  ],
  Pong: [
    [1, "echo", "uint64", "plain"],
    [2, "serverTimeUs", "uint64", "plain"],
  ],
  ListGames: [
  ],
  GameList: [
    [1, "games", "Game", "repeated"],
  ],
  Label: [
    [1, "key", "bytes", "plain"],
    [2, "value", "bytes", "plain"],
  ],
  ListRooms: [
    [1, "game", "bytes", "plain"],
    [2, "kind", "bytes", "plain"],
    [3, "labels", "Label", "repeated"],
    [4, "after", "bytes", "plain"],
  ],
  RoomList: [
    [1, "rooms", "RoomListing", "repeated"],
    [2, "next", "bytes", "plain"],
  ],
  RoomListing: [
    [1, "name", "string", "plain"],
    [2, "kind", "string", "plain"],
    [3, "players", "uint32", "plain"],
    [4, "seats", "uint32", "plain"],
    [5, "locked", "bool", "plain"],
    [6, "labels", "Label", "repeated"],
  ],
  Join: [
    [1, "mode", "JoinMode", "plain"],
    [2, "game", "bytes", "plain"],
    [3, "kind", "bytes", "plain"],
    [4, "room", "bytes", "plain"],
    [5, "key", "bytes", "plain"],
    [6, "labels", "Label", "repeated"],
    [7, "inviteOnly", "bool", "plain"],
    [8, "spectator", "bool", "plain"],
    [9, "team", "bytes", "plain"],
  ],
  Joined: [
    [1, "game", "string", "plain"],
    [2, "kind", "string", "plain"],
    [3, "room", "string", "plain"],
    [4, "invite", "string", "plain"],
    [5, "resumeToken", "bytes", "plain"],
    [6, "player", "uint32", "plain"],
    [7, "lastDurable", "uint64", "plain"],
    [8, "schema", "Schema", "optional"],
    [9, "players", "Player", "repeated"],
    [10, "status", "RoomStatus", "optional"],
    [11, "labels", "Label", "repeated"],
  ],
  RoomStatus: [
    [1, "locked", "bool", "plain"],
    [2, "host", "uint32", "plain"],
  ],
  Player: [
    [1, "number", "uint32", "plain"],
    [2, "name", "string", "plain"],
    [3, "presence", "Presence", "plain"],
    [4, "team", "uint32", "plain"],
    [5, "spectator", "bool", "plain"],
    [6, "entity", "uint64", "plain"],
  ],
  Leave: [
  ],
  Left: [
    [1, "reason", "LeftReason", "plain"],
    [2, "message", "string", "plain"],
    [3, "result", "Value", "optional"],
  ],
  Input: [
    [1, "sequence", "uint32", "plain"],
    [2, "values", "float", "repeated"],
  ],
  Command: [
    [1, "id", "uint64", "plain"],
    [2, "type", "fixed32", "plain"],
    [3, "arguments", "Value", "repeated"],
    [4, "durableSequence", "uint64", "plain"],
    [5, "spawn", "Spawn", "optional"],
    [6, "release", "uint64", "optional"],
  ],
  Spawn: [
    [1, "prefab", "bytes", "plain"],
    [2, "position", "Vec3", "optional"],
    [3, "yaw", "double", "plain"],
  ],
  Reply: [
    [1, "id", "uint64", "plain"],
    [2, "outcome", "Outcome", "plain"],
    [3, "message", "string", "plain"],
    [4, "value", "Value", "optional"],
    [5, "lastDurable", "uint64", "plain"],
  ],
  Event: [
    [1, "type", "uint32", "plain"],
    [2, "value", "Value", "optional"],
    [3, "entity", "uint64", "plain"],
    [4, "tick", "uint64", "plain"],
  ],
  Resync: [
  ],
  Delta: [
    [1, "epoch", "uint64", "plain"],
    [2, "tick", "uint64", "plain"],
    [3, "baseline", "uint64", "plain"],
    [4, "timeMs", "uint64", "plain"],
    [5, "released", "uint32", "repeated"],
    [6, "hidden", "uint32", "repeated"],
    [7, "entered", "Entity", "repeated"],
    [8, "moveGaps", "uint32", "repeated"],
    [9, "moveX", "sint64", "repeated"],
    [10, "moveY", "sint64", "repeated"],
    [11, "moveZ", "sint64", "repeated"],
    [12, "moveYaw", "sint32", "repeated"],
    [13, "movePitch", "sint32", "repeated"],
    [14, "changes", "Changes", "optional"],
    [15, "assigned", "Assignment", "repeated"],
  ],
  Assignment: [
    [1, "slot", "uint32", "plain"],
    [2, "owner", "uint32", "plain"],
    [3, "team", "uint32", "plain"],
  ],
  Changes: [
    [1, "slots", "uint32", "repeated"],
    [2, "properties", "uint32", "repeated"],
    [3, "values", "Value", "repeated"],
  ],
  Entity: [
    [1, "slot", "uint32", "plain"],
    [2, "id", "uint64", "plain"],
    [3, "prefab", "uint32", "plain"],
    [4, "owner", "uint32", "plain"],
    [5, "object", "uint32", "plain"],
    [6, "x", "sint64", "plain"],
    [7, "y", "sint64", "plain"],
    [8, "z", "sint64", "plain"],
    [9, "yaw", "uint32", "plain"],
    [10, "pitch", "uint32", "plain"],
    [11, "activated", "bool", "plain"],
    [12, "team", "uint32", "plain"],
  ],
  Own: [
    [1, "lastInput", "uint32", "plain"],
    [2, "changes", "Changes", "optional"],
    [3, "hash", "fixed32", "optional"],
    [4, "inputTicks", "uint32", "plain"],
  ],
  Terrain: [
    [1, "window", "Window", "optional"],
    [2, "chunks", "Chunk", "repeated"],
  ],
  Window: [
    [1, "x", "sint64", "repeated"],
    [2, "z", "sint64", "repeated"],
  ],
  Chunk: [
    [1, "x", "sint64", "plain"],
    [2, "z", "sint64", "plain"],
    [3, "data", "bytes", "plain"],
  ],
  Error: [
    [1, "code", "ErrorCode", "plain"],
    [2, "message", "string", "plain"],
    [3, "fatal", "bool", "plain"],
  ],
};
