-- Reads what gateways share, after putting back what the caller knows and Redis has lost.
-- (token key in hex, highest room epoch seen) -> {token key, game, pack hash, game, pack hash, ...}
-- A game whose pack is missing is left out. There is no "#!lua" line, so that this still reads
-- when Redis is full.
local key = redis.call('HGET', SECRETS, 'token_key')
if not key then
  key = args[1]
  redis.call('HSET', SECRETS, 'token_key', key)
end

-- Gateways ignore a room whose epoch has gone back, so the counter must not start again.
if tonumber(redis.call('GET', EPOCH) or 0) < tonumber(args[2]) then
  redis.call('SET', EPOCH, args[2])
end

local reply = { key }
local games = redis.call('HGETALL', GAMES)
for i = 1, #games, 2 do
  if redis.call('EXISTS', pack_key(games[i + 1])) == 1 then
    reply[#reply + 1] = games[i]
    reply[#reply + 1] = games[i + 1]
  end
end
return reply
