#!lua
-- Stores a pack a piece at a time, so that a large one never holds up Redis or a gateway.
-- It expires unless pack_publish follows.
-- (hash, its size, the piece's offset, the piece) -> the offset of the piece that is needed next
local KEPT_MS = 60000
local hash, size, offset = args[1], tonumber(args[2]), tonumber(args[3])
local upload = 'rw:upload:' .. hash
if redis.call('EXISTS', pack_key(hash)) == 1 then
  redis.call('PEXPIRE', pack_key(hash), KEPT_MS, 'XX')
  return size
end

local length = redis.call('STRLEN', upload)
if length ~= offset then return length end
length = redis.call('APPEND', upload, args[4])
redis.call('PEXPIRE', upload, KEPT_MS)
if length == size then redis.call('RENAME', upload, pack_key(hash)) end
return length
