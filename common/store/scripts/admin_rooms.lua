#!lua flags=no-writes
-- Reads rooms in any state, for operators.
-- ("one", room)                    -> {"found", record, checkpoint, UTC ms} | {"no_room"} | {"no_game"}
-- ("named", game or "", name)      -> {"found", {record, ...}, "0"} | {"no_game"}
-- ("page", game or "", cursor, n)  -> {"found", {record, ...}, next cursor or "0"} | {"no_game"}
-- A page has about n rooms. The work is bounded, so one that is not the last may be short or empty.
local SCANS_MAX = 20
local now = now_ms()
local utc = now + skipped_ms()

-- In the order of the enum in services/gateway/admin/record.c. What is absent is nil.
local function record(room)
  local key = room_key(room)
  local game, name = split_room(room)
  local state, owner, epoch, pack, invite, failures, reason, spec, saved = unpack(redis.call('HMGET',
    key, 'state', 'owner', 'epoch', 'pack', 'invite', 'failures', 'quarantine', 'spec', 'saved_ms'))
  -- Its owner has died, and nobody has taken it over yet.
  if owner and not alive(owner) then state, owner = 'moving', false end
  local wakes = tonumber(redis.call('ZSCORE', DEADLINES, room))
  return { room, state, owner, tonumber(epoch) or 0, pack, invite, tonumber(failures) or 0, reason,
    spec, redis.call('HGET', rooms_key(game), name),
    tonumber(saved) and math.max(now - saved, 0) or false, redis.call('HSTRLEN', key, 'checkpoint'),
    wakes and math.max(wakes - utc, 0) or false, reload_error(room) or false }
end

local function exists(room) return redis.call('EXISTS', room_key(room)) == 1 end

local function known(game)
  return redis.call('HEXISTS', GAMES, game) == 1 or redis.call('EXISTS', rooms_key(game)) == 1
end

if args[1] == 'one' then
  local room = args[2]
  if not exists(room) then return { known((split_room(room))) and 'no_room' or 'no_game' } end
  return { 'found', record(room), redis.call('HGET', room_key(room), 'checkpoint'), utc }
end

local game, records = args[2], {}
if game ~= '' and not known(game) then return { 'no_game' } end

if args[1] == 'named' then
  for _, each in ipairs(game ~= '' and { game } or redis.call('HKEYS', GAMES)) do
    local room = each .. '/' .. args[3]
    if exists(room) then records[#records + 1] = record(room) end
  end
  return { 'found', records, '0' }
end

-- The keys, because the listings lack a room until its first checkpoint. A known game's name has
-- no character that means something in a pattern.
local pattern = room_key((game ~= '' and game or '*') .. '/*')
local cursor, wanted = args[3], tonumber(args[4])
for _ = 1, SCANS_MAX do
  local scan = redis.call('SCAN', cursor, 'MATCH', pattern, 'COUNT', wanted, 'TYPE', 'hash')
  cursor = scan[1]
  for _, key in ipairs(scan[2]) do records[#records + 1] = record(key:sub(#room_key('') + 1)) end
  if cursor == '0' or #records >= wanted then break end
end
return { 'found', records, cursor }
