#!lua flags=no-writes
-- Reads each game's current version. () -> {{game, pack, serial}, ...}
local reply = {}
local games = redis.call('HGETALL', GAMES)
for i = 1, #games, 2 do
  reply[#reply + 1] = { games[i], games[i + 1], current_version(games[i]).serial }
end
return reply
