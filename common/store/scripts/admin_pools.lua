#!lua flags=no-writes
-- Reads the pools of every game, of one game, or of one room, for operators.
-- (game or "", room or "") -> {"found", {pool, ...}} | {"no_game"} | {"no_room"}
-- A pool is {game, prefab, then the counts in the order of services/gateway/admin/pools.c}.
local room = args[2]
local game = room ~= '' and split_room(room) or args[1]
if game ~= '' and redis.call('HEXISTS', GAMES, game) == 0
  and redis.call('EXISTS', rooms_key(game)) == 0 then
  return { 'no_game' }
end
if room ~= '' and redis.call('EXISTS', room_key(room)) == 0 then return { 'no_room' } end

local ids, grants, pools = redis.call('SMEMBERS', POOLS), read_grants(room), {}
table.sort(ids)
for _, id in ipairs(ids) do
  local its_game, prefab = split_room(id)
  local grant = grants[prefab]
  if (game == '' or its_game == game) and (room == '' or grant) then
    local row = { its_game, prefab }
    for _, field in ipairs({ 'rooms', 'granted', 'active', 'peak', 'acquired', 'reused', 'quota' }) do
      local own = grant and (field == 'rooms' and 1 or grant[field])
      row[#row + 1] = own or tonumber(redis.call('HGET', pool_key(its_game, prefab), field) or 0)
    end
    pools[#pools + 1] = row
  end
end
return { 'found', pools }
