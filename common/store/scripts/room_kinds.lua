#!lua flags=no-writes
-- Finds the kinds of a game's rooms, a bounded number of rooms at a time.
-- (game, cursor) -> {next cursor or "0", {kind, ...}}
local scan = redis.call('HSCAN', rooms_key(args[1]), args[2], 'COUNT', 2000)
local kinds, seen = {}, {}
for i = 2, #scan[2], 2 do
  local kind = cjson.decode(scan[2][i]).kind
  if kind and not seen[kind] then
    seen[kind] = true
    kinds[#kinds + 1] = kind
  end
end
return { scan[1], kinds }
