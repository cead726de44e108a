
local RECORDINGS = 'rw:recordings'
local RECORDING_ENDS = 'rw:recording_ends'
local RECORDING_SUMS = 'rw:recording_sums'

local function recorded_part_key(epoch) return 'rw:recorded_part:' .. epoch end
local function recorded_pack_key(hash) return 'rw:recorded_pack:' .. hash end

local function read_recording(id)
  local text = redis.call('HGET', RECORDINGS, id)
  return text and cjson.decode(text)
end
