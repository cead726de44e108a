#!lua flags=allow-oom
-- Ends a room's quarantine. A room that stays is recorded as asleep and overdue, so that a timer
-- wakes it: only running it can restore its listing and its next deadline.
-- (room, "unquarantine" or "delete") -> "done" | "no_room" | "not_quarantined"
local room = args[1]
local key = room_key(room)
if redis.call('EXISTS', key) == 0 then return 'no_room' end
if redis.call('HEXISTS', key, 'quarantine') == 0 then return 'not_quarantined' end

if args[2] == 'delete' then
  delete_room(room)
  return 'done'
end

local game, name = split_room(room)
redis.call('HDEL', key, 'quarantine', 'failures')
redis.call('HSET', key, 'state', 'hibernating')
redis.call('HDEL', rooms_key(game), name)
redis.call('ZADD', DEADLINES, 0, room)
return 'done'
