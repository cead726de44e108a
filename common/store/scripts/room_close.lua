-- Ends a room and gives its pools' slots back, or with a reason, quarantines it as it is.
-- (room, epoch, reason or "") -> "closed" | "fenced"
local room, epoch, reason = args[1], args[2], args[3]
local key = room_key(room)

local old = redis.call('HMGET', key, 'epoch', 'invite')
if not old[1] then return 'closed' end
if old[1] ~= epoch then return 'fenced' end
if reason ~= '' then
  quarantine(room, reason)
  return 'closed'
end

local game, name = split_room(room)
disown(room)
reclaim_grants(room)
redis.call('HDEL', INVITES, old[2])
redis.call('HDEL', rooms_key(game), name)
redis.call('DEL', key)
return 'closed'
