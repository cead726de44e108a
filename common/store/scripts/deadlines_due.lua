#!lua flags=no-writes
-- Reads a page of the sleeping rooms that are due, earliest first.
-- (UTC ms, rooms to skip, most rooms) -> {{room, due UTC ms, ...}, the next deadline or nil}
local NEVER = 2 ^ 53 -- keeps any score within what a reply's integer can hold
local now = args[1]

local due = redis.call('ZRANGE', DEADLINES, '-inf', now, 'BYSCORE', 'LIMIT', args[2], args[3],
  'WITHSCORES')
for i = 2, #due, 2 do due[i] = tonumber(due[i]) end

local later = redis.call('ZRANGE', DEADLINES, '(' .. now, '+inf', 'BYSCORE', 'LIMIT', 0, 1,
  'WITHSCORES')
return { due, later[2] and math.min(math.ceil(tonumber(later[2])), NEVER) or false }
