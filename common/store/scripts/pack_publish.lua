#!lua
-- Stores a pack, and makes it the one that new rooms of its game use. Each autostart room that does
-- not exist is recorded as asleep and overdue, so that a timer wakes it.
-- (game, hash, pack, then for each autostart kind: its name, its RoomSpec) -> {game, hash}
local game, hash = args[1], args[2]
redis.call('SET', pack_key(hash), args[3], 'NX')
redis.call('HSET', GAMES, game, hash)

for i = 4, #args, 2 do
  local room = game .. '/' .. args[i]
  if redis.call('EXISTS', room_key(room)) == 0 then
    redis.call('HSET', room_key(room), 'spec', args[i + 1], 'state', 'hibernating')
    redis.call('ZADD', DEADLINES, 0, room)
  end
end
return { game, hash }
