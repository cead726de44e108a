#!lua
-- Adds to one epoch's part of a room's recording, and drops what is too old or too much.
-- (room, epoch, the recording's id or "" if it is not known yet, offset, bytes, kind, first tick,
--  last tick, bytes kept for one recording, bytes kept for all, ms that one is kept,
--  "created" or "restored", then the part's packs)
--   -> {"written", id} | {"dropped"}
-- Sending the same write again is harmless. Redis's own expiry comes later than `until_ms`, and
-- only clears up after the last write. It also keeps these keys out of backups.
local room, epoch, id, offset = args[1], args[2], args[3], tonumber(args[4])
local own_max, all_max, keep_ms = tonumber(args[9]), tonumber(args[10]), tonumber(args[11])
local RECORDINGS_MAX, PARTS_MAX, DROPS_MAX, SLACK_MS = 10000, 64, 100, 60000
local now = now_ms()

local function count(field, change)
  local sum = redis.call('HINCRBY', RECORDING_SUMS, field, digits(change))
  if sum <= 0 then redis.call('HDEL', RECORDING_SUMS, field) end
  return sum
end

local function drop_part(part)
  redis.call('UNLINK', recorded_part_key(part.epoch))
  count('bytes', -part.bytes)
  for _, hash in ipairs(part.packs) do
    if count('parts:' .. hash, -1) <= 0 then
      redis.call('UNLINK', recorded_pack_key(hash))
      count('bytes', -tonumber(redis.call('HGET', RECORDING_SUMS, 'bytes:' .. hash) or 0))
      redis.call('HDEL', RECORDING_SUMS, 'bytes:' .. hash)
    end
  end
end

local function drop(old)
  local recording = read_recording(old)
  redis.call('HDEL', RECORDINGS, old)
  redis.call('ZREM', RECORDING_ENDS, old)
  if not recording then return end
  for _, part in ipairs(recording.parts) do drop_part(part) end
  if redis.call('HGET', RECORDING_SUMS, 'latest:' .. recording.room) == old then
    redis.call('HDEL', RECORDING_SUMS, 'latest:' .. recording.room)
  end
end

-- A copy, so that a recording keeps no version of a game alive.
local function hold_pack(hash)
  count('parts:' .. hash, 1)
  redis.call('COPY', pack_key(hash), recorded_pack_key(hash))
  local bytes = redis.call('STRLEN', recorded_pack_key(hash))
  if redis.call('HSETNX', RECORDING_SUMS, 'bytes:' .. hash, bytes) == 1 then count('bytes', bytes) end
end

local function prolong(key)
  if redis.call('PTTL', key) < keep_ms + SLACK_MS then
    redis.call('PEXPIRE', key, digits(keep_ms + 2 * SLACK_MS))
  end
end

for _, old in ipairs(redis.call('ZRANGEBYSCORE', RECORDING_ENDS, '-inf', digits(now), 'LIMIT', 0, DROPS_MAX)) do
  drop(old)
end

if id == '' then
  id = args[12] == 'restored' and redis.call('HGET', RECORDING_SUMS, 'latest:' .. room) or epoch
end
local recording = read_recording(id) or { id = id, room = room, kind = args[6], parts = {} }
local parts, part = recording.parts, nil
for _, each in ipairs(parts) do
  if each.epoch == epoch then part = each end
end
if redis.call('STRLEN', recorded_part_key(epoch)) < offset or (offset > 0 and not part) then
  return { 'dropped' }
end

if not part then
  part = { epoch = epoch, bytes = 0, started_ms = now, first_tick = args[7], packs = { unpack(args, 13) } }
  parts[#parts + 1] = part
  table.sort(parts, function(a, b) return tonumber(a.epoch) < tonumber(b.epoch) end)
  for _, hash in ipairs(part.packs) do hold_pack(hash) end
  redis.call('HSET', RECORDING_SUMS, 'latest:' .. room, id)
end
local bytes = redis.call('SETRANGE', recorded_part_key(epoch), args[4], args[5])
count('bytes', bytes - part.bytes)
part.bytes, part.last_tick = bytes, args[8]

local own = 0
for _, each in ipairs(parts) do own = own + each.bytes end
while #parts > 1 and (own > own_max or #parts > PARTS_MAX) do
  own = own - parts[1].bytes
  drop_part(table.remove(parts, 1))
end

recording.written_ms, recording.until_ms = now, now + keep_ms
redis.call('HSET', RECORDINGS, id, cjson.encode(recording))
redis.call('ZADD', RECORDING_ENDS, digits(recording.until_ms), id)
for _, key in ipairs({ RECORDINGS, RECORDING_ENDS, RECORDING_SUMS }) do prolong(key) end
for _, each in ipairs(parts) do
  prolong(recorded_part_key(each.epoch))
  for _, hash in ipairs(each.packs) do prolong(recorded_pack_key(hash)) end
end

while redis.call('ZCARD', RECORDING_ENDS) > RECORDINGS_MAX
  or tonumber(redis.call('HGET', RECORDING_SUMS, 'bytes') or 0) > all_max do
  local oldest = redis.call('ZRANGE', RECORDING_ENDS, 0, 0)[1]
  if not oldest then break end
  drop(oldest)
end
return redis.call('HEXISTS', RECORDINGS, id) == 1 and { 'written', id } or { 'dropped' }
