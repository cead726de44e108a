#!lua flags=allow-oom
-- Takes or renews a lease, and ends those that have run out. It must work when Redis is full.
-- (instance, service, address, draining: 0 or 1, period in ms, at capacity: 0 or 1)
--   -> {Redis's time in us, skipped ms,
--       {{instance, service, address, draining, incarnation, and 1 if it is at capacity}, ...}}
local SILENCE_MS = 1000
local instance, period_ms = args[1], tonumber(args[5])
local time_us = now_us()
local now = math.floor(time_us / 1000)

local function save(id, lease)
  redis.call('HSET', MEMBERS, id, string.format(
    '{"service":"%s","address":"%s","draining":%s,"at_capacity":%s,"deadline_ms":%s,' ..
    '"incarnation":%s}',
    lease.service, lease.address, tostring(lease.draining), tostring(lease.at_capacity == true),
    digits(lease.deadline_ms), digits(lease.incarnation)))
end

-- Nil if it is not a lease, so that one damaged entry cannot stop every renewal.
local function parse(text)
  local ok, lease = pcall(cjson.decode, text)
  if ok and type(lease) == 'table' and type(lease.service) == 'string'
      and type(lease.address) == 'string' and type(lease.draining) == 'boolean'
      and type(lease.deadline_ms) == 'number' and type(lease.incarnation) == 'number' then
    return lease
  end
end

local members = {}
local function list(id, lease)
  members[#members + 1] = { id, lease.service, lease.address, lease.draining and 1 or 0,
    lease.incarnation, lease.at_capacity == true and 1 or nil }
end

-- If nobody has renewed lately, Redis was away or its clock stepped. That says nothing about who
-- is alive, so everyone gets a whole period in which to show it.
local renewed_ms = tonumber(redis.call('HGET', CLOCK, 'renewed_ms')) or 0
local was_silent = math.abs(now - renewed_ms) > SILENCE_MS
redis.call('HSET', CLOCK, 'renewed_ms', digits(now))
if not stored_layout then redis.call('SET', LAYOUT, LAYOUT_VERSION) end

-- An incarnation is the time at which the lease was taken, so one that is taken again differs.
local own = { service = args[2], address = args[3], draining = args[4] == '1',
  at_capacity = args[6] == '1', deadline_ms = now + period_ms, incarnation = now }

local stored = redis.call('HGETALL', MEMBERS)
for i = 1, #stored, 2 do
  local id, lease = stored[i], parse(stored[i + 1])
  if lease and id == instance then
    own.incarnation = lease.incarnation
  elseif lease and was_silent then
    lease.deadline_ms = now + period_ms
    save(id, lease)
    list(id, lease)
  elseif lease and lease.deadline_ms > now then
    list(id, lease)
  else
    redis.call('HDEL', MEMBERS, id)
  end
end
save(instance, own)
list(instance, own)
return { time_us, skipped_ms(), members }
