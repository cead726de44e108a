#!lua flags=no-writes
-- Reads recordings, for operators.
-- ("list", game or "", room or "", limit) -> {recording as JSON, ...}, the last written first
-- ("file", room, id or "" for its latest, the most bytes to give)
--   -> {"found", {part, ...}, {hash, pack, ...}} | {"no_recording"}
-- A file that would be too large starts at a later part.
local now = now_ms()

if args[1] == 'list' then
  local found = {}
  for _, id in ipairs(redis.call('ZREVRANGEBYSCORE', RECORDING_ENDS, '+inf', '(' .. digits(now))) do
    local text = redis.call('HGET', RECORDINGS, id)
    local room = text and cjson.decode(text).room
    if room and (args[2] == '' or args[2] == split_room(room)) and (args[3] == '' or args[3] == room) then
      found[#found + 1] = text
      if #found == tonumber(args[4]) then break end
    end
  end
  return found
end

local room, left = args[2], tonumber(args[4])
local id = args[3] ~= '' and args[3] or redis.call('HGET', RECORDING_SUMS, 'latest:' .. room)
local recording = id and read_recording(id)
if not recording or recording.room ~= room or recording.until_ms <= now then
  return { 'no_recording' }
end

local parts, packs, seen = {}, {}, {}
for i = #recording.parts, 1, -1 do
  local part, unseen = recording.parts[i], {}
  left = left - part.bytes
  for _, hash in ipairs(part.packs) do
    if not seen[hash] then
      seen[hash], unseen[#unseen + 1] = true, hash
      left = left - redis.call('STRLEN', recorded_pack_key(hash))
    end
  end
  if left < 0 and #parts > 0 then break end
  table.insert(parts, 1, redis.call('GET', recorded_part_key(part.epoch)) or '')
  for _, hash in ipairs(unseen) do
    packs[#packs + 1] = hash
    packs[#packs + 1] = redis.call('GET', recorded_pack_key(hash)) or ''
  end
end
return { 'found', parts, packs }
