#!lua flags=no-writes
-- Reads a game's current pack, and the graphs in it that were edited and are in no folder's version.
-- (game) -> {pack or "", {name, {the revisions that it follows}}, ...}
local hash = redis.call('HGET', GAMES, args[1])
if not hash or redis.call('EXISTS', pack_key(hash)) == 0 then return { '' } end
local edits = current_version(args[1]).edits or {}
local reply = { hash }
for _, name in ipairs(sorted_names(edits)) do reply[#reply + 1] = { name, edits[name].older } end
return reply
