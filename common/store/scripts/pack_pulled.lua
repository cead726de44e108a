#!lua
-- Notes that an edited graph has been written into a folder, where it may now be changed further.
-- (game, graph, revision) -> 1, or 0 if the current version has no such edit
local current = current_version(args[1])
local edit = current.edits and current.edits[args[2]]
if not edit or edit.revision ~= args[3] then return 0 end
edit.pulled = true
redis.call('LSET', versions_key(args[1]), 0, cjson.encode(current))
return 1
