
-- Gives every slot that a room holds back to its game.
local function reclaim_grants(room)
  redis.call('DEL', grants_key(room))
end
