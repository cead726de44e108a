-- Put before every script. It names the keys, which docs/redis.md describes, and reads the time.
-- ARGV[1] is the time in ms, or empty for Redis's own. A script's own arguments are `args`.

local MEMBERS = 'rw:members'
local CLOCK = 'rw:clock'
local EPOCH = 'rw:epoch'
local RESTORED_EPOCH = 'rw:restored_epoch'
local GAMES = 'rw:games'
local SECRETS = 'rw:secrets'
local OWNERS = 'rw:owners'
local INVITES = 'rw:invites'
local DEADLINES = 'rw:deadlines'

local function pack_key(hash) return 'rw:pack:' .. hash end
local function room_key(room) return 'rw:room:' .. room end
local function rooms_key(game) return 'rw:rooms:' .. game end
local function owned_key(instance) return 'rw:owned:' .. instance end
local function grants_key(room) return 'rw:grants:' .. room end
local function pool_key(game, prefab) return 'rw:pool:' .. game .. '/' .. prefab end

-- A room's id is "game/name". A game's name has no slash.
local function split_room(room) return string.match(room, '^([^/]*)/(.*)$') end

-- Lua's own conversion keeps only 14 digits.
local function digits(number) return string.format('%.0f', number) end

local args = {}
for i = 2, #ARGV do args[i - 1] = ARGV[i] end

local function now_us()
  if ARGV[1] ~= '' then return tonumber(ARGV[1]) * 1000 end
  local time = redis.call('TIME')
  return time[1] * 1000000 + time[2]
end

local function now_ms() return math.floor(now_us() / 1000) end

-- What the test clock has skipped. It counts for jobs, and never for leases.
local function skipped_ms() return tonumber(redis.call('HGET', CLOCK, 'skipped_ms') or 0) end

-- Only the lease script ends leases, so a member that is listed counts as alive.
local function alive(instance) return redis.call('HEXISTS', MEMBERS, instance) == 1 end

-- The version of this layout of keys. No script reads or writes a later one.
local LAYOUT, LAYOUT_VERSION = 'rw:layout', 1
local stored_layout = redis.call('GET', LAYOUT)
if stored_layout and (tonumber(stored_layout) or math.huge) > LAYOUT_VERSION then
  return redis.error_reply('LAYOUT the data in Redis needs a newer Roomwire: it is in layout ' ..
    (tonumber(stored_layout) or 'unknown') .. ', and this version reads up to ' .. LAYOUT_VERSION)
end
