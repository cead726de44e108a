#!lua flags=no-writes
-- Reads the history of one game or of all, newest first. A pack that Redis has lost is left out.
-- (game or "") -> {{game, pack, version, source, forced, UTC ms, bytes, rooms, current}, ...}
local games = args[1] ~= '' and { args[1] } or redis.call('HKEYS', GAMES)
table.sort(games)
local reply = {}
for _, game in ipairs(games) do
  for i, version in ipairs(versions_of(game)) do
    if redis.call('EXISTS', pack_key(version.pack)) == 1 then
      reply[#reply + 1] = { game, version.pack, version.version, version.source,
        version.forced and 1 or 0, version.at_ms, version.bytes,
        tonumber(redis.call('HGET', PACK_ROOMS, version.pack)) or 0, i == 1 and 1 or 0 }
    end
  end
end
return reply
