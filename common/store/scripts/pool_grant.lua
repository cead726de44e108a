#!lua
-- Raises how many slots of a prefab a room holds, as far as the game's quota allows.
-- (room, epoch, serial, prefab, total, the game's quota or 0, room kind, most to prewarm or 0)
--   -> {the slots that the room may use, 1 if some room was lately short of the quota or else 0}
--    | "fenced" (another epoch, or the room is asleep or gone)
-- A request that is no newer than the last one changes nothing.
local SCARCE_MS = 60000
local room, epoch, serial, prefab = args[1], tonumber(args[2]), tonumber(args[3]), args[4]
local total, quota, kind, prewarm_max = tonumber(args[5]), tonumber(args[6]), args[7], tonumber(args[8])

local record = redis.call('HMGET', room_key(room), 'epoch', 'state')
if record[1] ~= args[2] or record[2] == 'hibernating' then return 'fenced' end

local pool = pool_key(split_room(room), prefab)
local old = read_grants(room)[prefab]
local held = old and old.granted or 0
-- A quota that was lowered stops growth, but the slots that a room holds may be in use.
local spare = quota == 0 and math.huge
  or math.max(quota - tonumber(redis.call('HGET', pool, 'granted') or 0), 0)

local function scarce()
  return quota > 0 and now_ms() < tonumber(redis.call('HGET', pool, 'scarce_until_ms') or 0)
end

-- The median, which one wild room does not move, and a third more, so that a room which reaches it
-- still has a quarter free. A guess takes at most half of what is spare.
local function prewarm()
  local peaks = recent_peaks(pool, kind)
  if #peaks == 0 or scarce() then return 0 end
  table.sort(peaks)
  local usual = math.ceil(peaks[math.ceil(#peaks / 2)] * 4 / 3)
  return math.min(usual, prewarm_max, held + math.floor(spare / 2))
end

if old and old.epoch == epoch and old.serial >= serial then
  return { math.min(held, math.max(total, prewarm_max)), scarce() and 1 or 0 }
end

local granted = math.min(math.max(total, prewarm()), held + spare)
local new = {}
for field, value in pairs(old or {}) do new[field] = value end
new.granted, new.epoch, new.serial = math.max(granted, held), epoch, serial
change_grant(room, prefab, old, new)
redis.call('HSET', pool, 'quota', digits(quota))
if granted < total then
  redis.call('HSET', pool, 'scarce_until_ms', digits(now_ms() + SCARCE_MS))
end
return { granted, scarce() and 1 or 0 }
