-- Ends a room and gives its pools' slots back, or with a reason, quarantines it as it is.
-- (room, epoch, reason or "") -> "closed" | "fenced"
local room, epoch, reason = args[1], args[2], args[3]
local key = room_key(room)

local current = redis.call('HGET', key, 'epoch')
if not current then return 'closed' end
if current ~= epoch then return 'fenced' end
if reason ~= '' then
  quarantine(room, reason)
  return 'closed'
end

delete_room(room)
return 'closed'
