#!lua
-- Sets how many slots of a prefab a room holds, as far as the game's quota allows.
-- (room, epoch, serial, prefab, total, the game's quota or 0, active, peak)
--   -> the slots that the room now holds | "fenced" (another epoch, or the room is gone)
-- A request that is no newer than the last one changes nothing.
local room, epoch, serial, prefab = args[1], args[2], args[3], args[4]
local total, quota, active, peak =
  tonumber(args[5]), tonumber(args[6]), tonumber(args[7]), tonumber(args[8])

if redis.call('HGET', room_key(room), 'epoch') ~= epoch then return 'fenced' end

local grants = grants_key(room)
local function field(name) return prefab .. ':' .. name end
local old = redis.call('HMGET', grants, field('granted'), field('active'), field('peak'),
  field('epoch'), field('serial'))
local held = tonumber(old[1] or 0)
if old[4] == epoch and tonumber(old[5]) >= tonumber(serial) then return held end

local pool = pool_key(split_room(room), prefab)
local game = redis.call('HMGET', pool, 'granted', 'peak')
local granted = total
if quota > 0 then
  -- A quota that was lowered stops growth, but the slots that a room holds may be in use.
  local spare = math.max(quota - tonumber(game[1] or 0), 0)
  granted = math.min(total, held + spare)
end

redis.call('HSET', grants, field('granted'), granted, field('active'), active,
  field('peak'), math.max(peak, tonumber(old[3] or 0)), field('epoch'), epoch,
  field('serial'), serial)
redis.call('HSET', pool, 'quota', quota, 'peak', math.max(peak, tonumber(game[2] or 0)))
add_to_pool(pool, old[1] and 0 or 1, granted - held, active - tonumber(old[2] or 0))
return granted
