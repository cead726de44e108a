---@meta roomwire
--- Roomwire's script API, for the Lua language server. docs/lua.md is the reference.
--- Put `---@type RoomScript` or `---@type PrefabScript` above a module's table of hooks.

--- A vector, `{1, 2, 3}` or `{x = 1, z = 3}`.
---@alias Position Vector|number[]|{x?: number, y?: number, z?: number}
--- Seconds, or text such as `"8h"`.
---@alias Duration number|string
---@alias Scalar boolean|number|string|Position|Entity|Player
---@alias Value Scalar|Scalar[]

--- A vector never changes.
---@class Vector
---@field x number
---@field y number
---@field z number
---@operator add(Position): Vector
---@operator sub(Position): Vector
---@operator mul(number): Vector
---@operator div(number): Vector
---@operator unm: Vector
local Vector = {}

---@param x number
---@param y number
---@param z number
---@return Vector
function vec(x, y, z) end

---@return number
function Vector:length() end

---@param other Position
---@return number
function Vector:distance(other) end

--- The same direction with a length of 1. The zero vector stays as it is.
---@return Vector
function Vector:normalized() end

---@param other Position
---@return number
function Vector:dot(other) end

---@param other Position
---@return Vector
function Vector:cross(other) end

---@param other Position
---@param t number 0 gives this vector, and 1 the other
---@return Vector
function Vector:lerp(other, t) end

--- With y = 0.
---@return Vector
function Vector:flat() end

--- Its heading in radians, from +X towards +Z.
---@return number
function Vector:yaw() end

---@param yaw number Radians, from +X towards +Z
---@return Vector
function Vector:rotated(yaw) end

--- Its prefab's properties are fields too. Once it is released, all but `id` and `alive` are nil.
---@class Entity
---@field id integer
---@field prefab string
---@field name string? Of a placed object
---@field alive boolean False once it has been released
---@field active boolean False while it waits for its pool to grow
---@field position Vector Writable
---@field yaw number Writable. Radians, from +X towards +Z
---@field pitch number Writable
---@field owner Player? Writable
---@field team string? Writable
---@field parent Entity? What it is attached to
---@field target Entity? Writable. What its behaviours aim at
---@field [string] any
local Entity = {}

--- Releases it once this hook returns. `alive` is false at once.
function Entity:release() end

--- Whether it has the tag, or is of that prefab.
---@param tag string
---@return boolean
function Entity:is(tag) end

--- Sends a value through an output.
---@param port string
---@param value? Value
---@param instigator? Entity
function Entity:emit(port, value, instigator) end

---@param parent Entity
---@param offset? Position
function Entity:attach(parent, offset) end

function Entity:detach() end

---@param amount number
---@param source? Entity
function Entity:damage(amount, source) end

---@param amount number
function Entity:heal(amount) end

--- Fires a shot with its owner and team: at an entity, along a vector, or ahead.
---@param prefab string
---@param aim? Entity|Position
---@return Entity? shot nil if a quota refuses
function Entity:fire(prefab, aim) end

--- Sends an entity with `chase` there. nil calls that off.
---@param position? Position
function Entity:go_to(position) end

--- Whether the two are on the same side.
---@param other Entity
---@return boolean
function Entity:friendly(other) end

--- On the ground plane.
---@param to Entity|Position
---@return number
function Entity:distance(to) end

---@class Player
---@field number integer In this room
---@field account string
---@field claims table<string, any> Those of their JWT. Empty for a guest, and with no seat
---@field name string
---@field team string?
---@field entity Entity nil if they have no seat, or their seat has no entity
---@field seated boolean
---@field connected boolean
---@field host boolean Whether they have been seated longest

---@class Filter
---@field tag? string
---@field team? string
---@field owner? Player
---@field enemy_of? Entity Its friends are left out

---@class SpawnFields
---@field position? Position
---@field yaw? number
---@field pitch? number
---@field owner? Player
---@field team? string The owner's, by default
---@field [string] any

---@class RayHit
---@field entity Entity? nil for the terrain
---@field position Vector
---@field distance number

---@class ScheduleOptions
---@field after? Duration
---@field every? Duration
---@field clock? string
---@field name? string
---@field with? table<string, Value>
---@field player? Player

--- Its functions work only in hooks.
room = {}

--- Makes an entity, and sets its fields before anyone sees it.
---@param prefab string
---@param fields? SpawnFields
---@return Entity? entity nil if a quota refuses
function room.spawn(prefab, fields) end

--- The placed object with that name, or nil once it is released.
---@param name string
---@return Entity
function room.object(name) end

---@param id integer|string
---@return Entity?
function room.entity(id) end

--- The entities with that tag or of that prefab, oldest first.
---@param tag string
---@param filter? Filter
---@return Entity[]
function room.find(tag, filter) end

--- How many `find` would give.
---@param tag string
---@param filter? Filter
---@return integer
function room.count(tag, filter) end

--- The active entities within `radius` on the ground plane, nearest first.
---@param position Position
---@param radius number
---@param filter? Filter
---@return Entity[]
function room.near(position, radius, filter) end

--- The first collider or terrain on the way.
---@param from Position
---@param to Position
---@param options? {tag?: string, ignore?: Entity}
---@return RayHit?
function room.ray(from, to, options) end

--- The terrain's height; 0 in a flat game.
---@param x number
---@param z number
---@return number
function room.height(x, z) end

--- The players who have seats, longest seated first.
---@return Player[]
function room.players() end

---@param who integer|string A number or an account
---@return Player?
function room.player(who) end

--- The player with that account, who is added with no seat if the room has none.
---@param account string
---@return Player
function room.remember(account) end

---@return string[]
function room.teams() end

---@param job string
---@param options? ScheduleOptions
function room.schedule(job, options) end

--- Cancels the job with that `name`.
---@param name string
---@return boolean found
function room.cancel(name) end

--- Gives the job with that `name` a new delay.
---@param name string
---@param after Duration
---@return boolean found
function room.reschedule(name, after) end

--- The seconds left to the job with that `name`.
---@param name string
---@return number?
function room.remaining(name) end

--- Sends an event to everyone, or to the player `to`.
---@param name string
---@param value? Value
---@param options? {to?: Player, entity?: Entity}
function room.event(name, value, options) end

--- Ends the hook, and rejects the command or the newcomer. Call it before changing anything.
---@param message string
function room.reject(message) end

--- Asks for a checkpoint at the end of this flush.
function room.commit() end

--- Finishes the room once this hook returns.
---@param result? Value
function room.finish(result) end

--- Closes the room to newcomers, or opens it with `false`.
---@param locked? boolean
function room.lock(locked) end

--- Takes the seat away once this hook returns.
---@param player Player
function room.kick(player) end

--- Posts `body` as JSON to the pack's webhook of that name, after the next checkpoint.
---@param name string
---@param body any
function room.webhook(name, body) end

--- Sends a `by: server` command to another room of this game, after the next checkpoint.
---@param to string
---@param command string
---@param args? table<string, Value>
---@param options? {kind?: string} With `kind`, a room that does not exist is created
function room.send(to, command, args, options) end

--- As `math.random`. Both use the room's generator, which is in the checkpoint.
---@param m integer
---@param n? integer
---@return integer
---@overload fun(): number
function room.random(m, n) end

--- Room time in seconds, at this flush.
---@return number
function room.time() end

--- Seconds since 1970, at this flush.
---@return number
function room.utc() end

---@return string
function room.name() end

--- Writes a `script_log` record. `print` is the same.
---@param ... any
function room.log(...) end

---@class JoinRequest
---@field account string
---@field claims table<string, any> Those of their JWT. Empty for a guest
---@field name string
---@field team string? The one asked for
---@field spectator boolean

---@class Job
---@field name string?
---@field player Player?

---@class OldEntity
---@field properties table<string, any> All that the old prefab declared
---@field position Vector
---@field yaw number
---@field owner Player?
---@field name string?
---@field entity Entity? nil if it did not survive

---@class OldRoom
---@field version integer
---@field entities fun(prefab: string): OldEntity[]
---@field object fun(name: string): OldEntity?

---@class Cause
---@field source Entity?
---@field instigator Entity?
---@field position Vector

--- The hooks of a room kind.
---@class RoomScript
---@field start? fun() Once, when the room is new
---@field setup? fun() After `start`, and after each reload
---@field admit? fun(request: JoinRequest): (boolean|string)? `false` refuses; a team's name seats them in it
---@field join? fun(player: Player)
---@field leave? fun(player: Player, reason: "asked"|"kicked"|"lost")
---@field migrate? fun(old: OldRoom) After a move to another version of the pack
---@field commands? table<string, fun(args: table<string, any>, player: Player, from: string?): Value?>
---@field jobs? table<string, fun(args: table<string, any>, job: Job)>
---@field tick? fun(dt: number)

--- The hooks of a prefab.
---@class PrefabScript
---@field tick? fun(self: Entity, dt: number)
---@field activate? fun(self: Entity)
---@field release? fun(self: Entity)
---@field inputs? table<string, fun(self: Entity, value: any, cause: Cause)>
---@field hit? fun(self: Entity, other: Entity?) nil is the terrain
---@field damaged? fun(self: Entity, amount: number, source: Entity?)
---@field died? fun(self: Entity, source: Entity?)
---@field entered? fun(self: Entity, other: Entity)
---@field exited? fun(self: Entity, other: Entity)
---@field arrived? fun(self: Entity)
---@field spawned? fun(self: Entity, other: Entity)
