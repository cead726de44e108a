
-- A pool's `rooms`, `granted` and `active` are sums over the grants of the game's rooms.
local function add_to_pool(pool, rooms, granted, active)
  redis.call('HINCRBY', pool, 'rooms', digits(rooms))
  redis.call('HINCRBY', pool, 'granted', digits(granted))
  redis.call('HINCRBY', pool, 'active', digits(active))
end

-- Gives every slot that a room holds back to its game. The pools keep their peaks.
local function reclaim_grants(room)
  local game = split_room(room)
  local grants = grants_key(room)
  for _, field in ipairs(redis.call('HKEYS', grants)) do
    local prefab = string.match(field, '^(.*):granted$')
    if prefab then
      local held = redis.call('HMGET', grants, field, prefab .. ':active')
      -- Negating a zero would give "-0", which Redis does not take for an integer.
      add_to_pool(pool_key(game, prefab), -1, 0 - held[1], 0 - held[2])
    end
  end
  redis.call('DEL', grants)
end
