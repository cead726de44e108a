#!lua flags=no-writes
-- Finds rooms whose owner has no lease, a bounded number at a time.
-- () -> {room, ..., and if a backup has been restored, the epoch below which no room is owned}
local ROOMS_MAX = 2000
local rooms = {}
for _, owner in ipairs(redis.call('SMEMBERS', OWNERS)) do
  if not alive(owner) then
    for _, room in ipairs(redis.call('SRANDMEMBER', owned_key(owner), ROOMS_MAX - #rooms)) do
      rooms[#rooms + 1] = room
    end
  end
end
table.sort(rooms)
rooms[#rooms + 1] = tonumber(redis.call('GET', RESTORED_EPOCH) or '')
return rooms
