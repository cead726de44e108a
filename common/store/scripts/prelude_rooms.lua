
-- Stands in for the owner of rooms that have been handed over.
local NOBODY = 'nobody'

-- Takes a room from whoever has it.
local function disown(room)
  for _, owner in ipairs({ NOBODY, redis.call('HGET', room_key(room), 'owner') or nil }) do
    redis.call('SREM', owned_key(owner), room)
    if redis.call('EXISTS', owned_key(owner)) == 0 then redis.call('SREM', OWNERS, owner) end
  end
  redis.call('HDEL', room_key(room), 'owner')
end

-- Nobody holds a lease as "nobody", so the next sweep finds the room.
local function hand_over(room)
  disown(room)
  redis.call('HSET', room_key(room), 'state', 'moving')
  redis.call('SADD', owned_key(NOBODY), room)
  redis.call('SADD', OWNERS, NOBODY)
end

-- Nobody runs or lists the room any more. Its checkpoint stays.
local function quarantine(room, reason)
  local game, name = split_room(room)
  disown(room)
  redis.call('HSET', room_key(room), 'state', 'quarantined', 'quarantine', reason,
    'epoch', digits(redis.call('INCR', EPOCH)))
  redis.call('HSET', rooms_key(game), name, '{"quarantined":true}')
  redis.call('ZREM', DEADLINES, room)
end

-- Forgets a room, and gives back its pools' slots and its invite code.
local function delete_room(room)
  local game, name = split_room(room)
  disown(room)
  reclaim_grants(room)
  move_pack_count(room, nil)
  redis.call('HDEL', INVITES, redis.call('HGET', room_key(room), 'invite') or '')
  redis.call('HDEL', rooms_key(game), name)
  redis.call('DEL', room_key(room))
end
