#!lua
-- Picks the room for a quick join, or names a new one, and reserves a seat in it.
-- (game, session, "spectator" or "", "create" or "", then of a new room: name, kind, seats,
--  then the number of rooms to avoid, the new room's RoomSpec, the ids of the rooms to avoid,
--  kind or "", label key, label value, ...)
--   -> {room id, the RoomSpec to create it from, or "" if it is listed already}
--
-- A listing lags behind the joins under way, and adding the reservations to it would count some
-- players twice and open rooms that nobody needs. So while a room has reservations, its forecast
-- says how many players it will have. Too low a count does no harm: the room refuses the player,
-- who comes here again.
--
-- The cost is bounded. The candidates are the room that the same request got last, the rooms
-- matched in the last seconds, and one stretch of the game's listing, a different one each time.
local RESERVE_MS, LAST_MS, RECENT_MAX, SCAN_ROOMS = 5000, 600000, 64, 256
local game, session, spectator, must_create = args[1], args[2], args[3] ~= '', args[4] ~= ''
local request_at = 10 + tonumber(args[8])
local now = now_ms()

local recent_key = 'rw:quick:recent:' .. game
local cursor_key = 'rw:quick:cursor:' .. game
local last_key = 'rw:quick:last:' .. game .. '/' ..
  redis.sha1hex(table.concat(args, '\n', request_at))
local function forecast_key(room) return 'rw:forecast:' .. room end

local seen = {}
for i = 10, request_at - 1 do seen[args[i]] = true end

local best
local function fits(listing, players)
  return listing_matches(listing, request_at) and not listing.locked
    and (spectator or players < listing.seats)
end

-- Its process would refuse. A crowd that tried such rooms in turn would use up its tries, and then
-- each player would create a room to be alone in.
local function is_at_capacity(room)
  local owner = redis.call('HGET', room_key(room), 'owner')
  local ok, lease = pcall(cjson.decode, owner and redis.call('HGET', MEMBERS, owner) or '{}')
  return ok and type(lease) == 'table' and lease.at_capacity == true
end

-- The fullest room wins, so that games start sooner.
local function consider(name, listed)
  local room = game .. '/' .. name
  if seen[room] then return end
  seen[room] = true
  listed = listed or redis.call('HGET', rooms_key(game), name)
  local listing = listed and cjson.decode(listed)
  if listing and not fits(listing, listing.players) then return end

  local forecast = redis.call('HMGET', forecast_key(room), 'players', 'listing', 'spec')
  listing = listing or (forecast[2] and cjson.decode(forecast[2]))
  if not listing then return end
  local players = listing.players
  if redis.call('ZCOUNT', reserved_key(room), digits(now), '+inf') > 0 then
    players = math.max(players, tonumber(forecast[1] or 0))
  end
  if fits(listing, players) and (not best or players > best.players)
      and not is_at_capacity(room) then
    best = { name = name, players = players, spec = not listed and forecast[3] or '' }
  end
end

local function search()
  local last = redis.call('GET', last_key)
  if last then consider(last) end
  if best then return end
  for _, name in ipairs(redis.call('ZRANGE', recent_key, digits(now), '+inf', 'BYSCORE')) do
    consider(name)
  end
  local cursor = redis.call('GET', cursor_key) or '0'
  local scan = redis.call('HSCAN', rooms_key(game), cursor, 'COUNT', SCAN_ROOMS)
  for i = 1, #scan[2], 2 do consider(scan[2][i], scan[2][i + 1]) end
  if scan[1] ~= cursor then redis.call('SET', cursor_key, scan[1], 'PX', LAST_MS) end
end

-- Until its first checkpoint lists it, others find a new room by its forecast.
local function create()
  local labels = {}
  for i = request_at + 1, #args, 2 do labels[args[i]] = args[i + 1] end
  local listing = { kind = args[6], players = 0, seats = tonumber(args[7]), labels = labels }
  best = { name = args[5], players = 0, spec = args[9] }
  redis.call('HSET', forecast_key(game .. '/' .. best.name), 'listing', cjson.encode(listing),
    'spec', best.spec)
end

if not must_create then search() end
if not best then create() end

local room, expiry = game .. '/' .. best.name, digits(now + RESERVE_MS)
redis.call('HSET', forecast_key(room), 'players', best.players + (spectator and 0 or 1))
redis.call('ZREMRANGEBYSCORE', reserved_key(room), '-inf', digits(now))
redis.call('ZADD', reserved_key(room), expiry, session)
redis.call('ZADD', recent_key, expiry, best.name)
redis.call('ZREMRANGEBYRANK', recent_key, 0, -RECENT_MAX - 1)
for _, key in ipairs({ forecast_key(room), reserved_key(room), recent_key }) do
  redis.call('PEXPIRE', key, RESERVE_MS)
end
redis.call('SET', last_key, best.name, 'PX', LAST_MS)
return { room, best.spec }
