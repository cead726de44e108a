
-- How many rooms' checkpoints name each pack.
local PACK_ROOMS = 'rw:pack_rooms'

-- A game's versions as JSON, newest first. The first is the one that rw:games names.
local function versions_key(game) return 'rw:versions:' .. game end

local function versions_of(game)
  local versions = {}
  for i, text in ipairs(redis.call('LRANGE', versions_key(game), 0, -1)) do
    versions[i] = cjson.decode(text)
  end
  return versions
end

-- `serial` rises with each publication, even of a pack that has been published before.
local function current_version(game)
  local text = redis.call('LINDEX', versions_key(game), 0)
  return text and cjson.decode(text) or { serial = 0 }
end

local function sorted_names(map)
  local names = {}
  for name in pairs(map) do names[#names + 1] = name end
  table.sort(names)
  return names
end

-- The losses that forced versions of a game have accepted, each with the latest such serial.
local function losses_key(game) return 'rw:losses:' .. game end

-- Of a pack's latest publication, or 0 if the history has forgotten it.
local function serial_of(game, hash)
  for _, version in ipairs(versions_of(game)) do
    if version.pack == hash then return version.serial end
  end
  return 0
end

-- Removes a pack, unless a checkpoint or its game's history names it.
local function collect_pack(game, hash)
  if redis.call('HEXISTS', PACK_ROOMS, hash) == 1 or redis.call('HGET', GAMES, game) == hash then
    return
  end
  for _, version in ipairs(versions_of(game)) do
    if version.pack == hash then return end
  end
  redis.call('DEL', pack_key(hash))
end

-- Call it before a room's `pack` changes to `hash`, or with nil before the room goes.
local function move_pack_count(room, hash)
  local old = redis.call('HGET', room_key(room), 'pack')
  if hash then redis.call('HINCRBY', PACK_ROOMS, hash, 1) end
  if old and redis.call('HINCRBY', PACK_ROOMS, old, -1) <= 0 then
    redis.call('HDEL', PACK_ROOMS, old)
    collect_pack((split_room(room)), old)
  end
end

-- Why a room is not on its game's current version, if it has tried to move to it.
local function reload_error(room)
  local serial, reason = unpack(redis.call('HMGET', room_key(room), 'reload_serial', 'reload_error'))
  return serial and tonumber(serial) == current_version((split_room(room))).serial and reason
end
