#!lua
-- Writes a checkpoint, unless a later (epoch, number) has been seen.
-- (room, epoch, number, then, pack, checkpoint, listing, "proven" or "", earliest UTC deadline or "",
--  the use of its pools, "SERIAL:reason" if it could not migrate to that version or else "",
--  "used" if a player, a backend or another room has reached it or else "")
--   -> "saved" | "stale" (a later number) | "fenced" (a later epoch, or the room is gone)
-- `then` is "run", "sleep" (hibernate) or "hand_over". Sending the same write again is harmless.
local room, epoch, number, after = args[1], args[2], tonumber(args[3]), args[4]
local key = room_key(room)
local game, name = split_room(room)

local old = redis.call('HMGET', key, 'epoch', 'number', 'pack')
if old[1] ~= epoch then return 'fenced' end
if tonumber(old[2]) > number then return 'stale' end

if old[3] ~= args[5] then
  move_pack_count(room, args[5])
  redis.call('HSET', key, 'pack_serial', serial_of(game, args[5]))
  redis.call('HDEL', key, 'reload_serial', 'reload_error')
end
local serial, reason = string.match(args[11] or '', '^(%d+):(.*)$')
if serial then redis.call('HSET', key, 'reload_serial', serial, 'reload_error', reason) end

redis.call('HSET', key, 'number', args[3], 'pack', args[5], 'checkpoint', args[6],
  'saved_ms', digits(now_ms()))
redis.call('HSET', rooms_key(game), name, args[7])
settle_grants(room, epoch, args[10])
if args[12] == 'used' then redis.call('HDEL', key, 'unused') end
if args[8] ~= '' or after ~= 'run' then redis.call('HSET', key, 'failures', 0) end

if after == 'sleep' then
  disown(room)
  redis.call('HSET', key, 'state', 'hibernating')
  if args[9] ~= '' then redis.call('ZADD', DEADLINES, args[9], room) end
elseif after == 'hand_over' then
  hand_over(room)
end
return 'saved'
