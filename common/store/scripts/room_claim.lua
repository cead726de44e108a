-- Makes a process the owner of a room, unless a living one is.
-- (room, instance, spec or "", invite code for a new room, "alone" or "",
--  ms that the process knows the test clock to have skipped)
--   -> {"claimed", epoch, spec, invite, pack, checkpoint, failed adoptions,
--       and if it has one, its game's current version: the pack to migrate to or "", serial, forced,
--       and if it is to migrate, the losses that have been accepted since its own version}
--    | {"owned", owner} | {"absent"} | {"no_game"} | {"quarantined", reason} | {"suspect"}
--    | {"no_lease"} | {"invite_taken"} | {"clock_behind"}
--
-- An adoption counts as failed until a checkpoint says that the room has run for a while. After
-- two failures a room is a suspect, which a process adopts only "alone": with no other suspect on
-- trial. So a room that crashes its adopters does not take its neighbours into quarantine with it.
-- There is no "#!lua" line, so that rooms are still taken over when Redis is full.
local SUSPECT, QUARANTINE = 2, 4
local room, instance, spec, invite, alone = args[1], args[2], args[3], args[4], args[5] ~= ''
local key = room_key(room)
local game = split_room(room)

if not alive(instance) then return { 'no_lease' } end
-- A process applies a skip to every room that it has, so it takes none until it has heard of it.
if skipped_ms() > (tonumber(args[6]) or 0) then return { 'clock_behind' } end

local old = redis.call('HMGET', key, 'spec', 'owner', 'invite', 'pack', 'failures', 'quarantine')
local owner, failures = old[2], tonumber(old[5] or 0)
if not old[1] and spec == '' then return { 'absent' } end
if old[6] then return { 'quarantined', old[6] } end
if owner and owner ~= instance and alive(owner) then return { 'owned', owner } end

local pack = old[4] or redis.call('HGET', GAMES, game)
if not pack then return { 'no_game' } end
if not old[3] and redis.call('HEXISTS', INVITES, invite) == 1 then return { 'invite_taken' } end

-- An owner that asks again has only lost the reply, and has not failed.
local adopting = owner and owner ~= instance
if adopting and failures >= QUARANTINE then
  local reason = 'the last ' .. failures .. ' processes to adopt it died at once'
  quarantine(room, reason)
  return { 'quarantined', reason }
end
if adopting and failures >= SUSPECT and not alone then return { 'suspect' } end

if not old[1] then redis.call('HSET', key, 'spec', spec) end
disown(room)
if not old[3] then redis.call('HSET', INVITES, invite, room) end
local epoch = redis.call('INCR', EPOCH)
redis.call('HSET', key, 'owner', instance, 'epoch', digits(epoch), 'number', 0, 'state', 'running',
  'invite', old[3] or invite, 'failures', failures + (adopting and 1 or 0))
redis.call('SADD', owned_key(instance), room)
redis.call('SADD', OWNERS, instance)
redis.call('ZREM', DEADLINES, room)
local reply = { 'claimed', epoch, old[1] or spec, old[3] or invite, pack,
  redis.call('HGET', key, 'checkpoint') or '', failures }

local current = current_version(game)
if current.pack then
  reply[8] = (current.pack == pack or reload_error(room)) and '' or current.pack
  reply[9], reply[10] = current.serial, current.forced and 1 or 0
  if reply[8] ~= '' then
    local since = redis.call('HGET', key, 'pack_serial') or 0
    for _, loss in ipairs(redis.call('ZRANGE', losses_key(game), '(' .. since, '+inf', 'BYSCORE')) do
      reply[#reply + 1] = loss
    end
  end
end
return reply
