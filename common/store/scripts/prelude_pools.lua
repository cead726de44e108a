
-- Pools. A room's grant is raised only by pool_grant, and lowered only by a checkpoint or by the
-- room's end. So it is never less than what the room could use, even after a rollback.
local POOLS = 'rw:pools'
local PEAKS_KEPT = 9
local GRANT_FIELDS = { 'granted', 'active', 'peak', 'acquired', 'reused', 'epoch', 'serial' }

-- A room's grants by prefab, each a table of numbers; and the room's kind.
local function read_grants(room)
  local flat, grants, kind = redis.call('HGETALL', grants_key(room)), {}, nil
  for i = 1, #flat, 2 do
    local prefab, field = string.match(flat[i], '^(.*):(.-)$')
    if prefab then
      grants[prefab] = grants[prefab] or {}
      grants[prefab][field] = tonumber(flat[i + 1])
    else
      kind = flat[i + 1]
    end
  end
  return grants, kind
end

-- Replaces one grant, and keeps the game's sums in step. `old` or `new` is nil if there is none.
local function change_grant(room, prefab, old, new)
  local game = split_room(room)
  local pool = pool_key(game, prefab)
  local function change(field) return (new and new[field] or 0) - (old and old[field] or 0) end
  local function add(field, amount)
    if amount ~= 0 or not old then redis.call('HINCRBY', pool, field, digits(amount)) end
  end
  if not old then redis.call('SADD', POOLS, game .. '/' .. prefab) end
  add('rooms', (new and 1 or 0) - (old and 1 or 0))
  add('granted', change('granted'))
  add('active', change('active'))
  -- These three outlive the room.
  add('acquired', math.max(change('acquired'), 0))
  add('reused', math.max(change('reused'), 0))
  if not old or change('peak') > 0 then
    local peak = tonumber(redis.call('HGET', pool, 'peak') or 0)
    redis.call('HSET', pool, 'peak', digits(math.max(peak, new.peak or 0)))
  end
  for _, field in ipairs(GRANT_FIELDS) do
    if not new then
      redis.call('HDEL', grants_key(room), prefab .. ':' .. field)
    elseif not old or change(field) ~= 0 then
      redis.call('HSET', grants_key(room), prefab .. ':' .. field, digits(new[field] or 0))
    end
  end
end

-- Brings a room's grants into line with the checkpoint that is being written. `usage` is from
-- rw_pools_usage. A request that the checkpoint has not seen answered keeps its grant.
local function settle_grants(room, epoch, usage)
  local serial, kind, rows = string.match(usage or '', '^(%d+) ([^\n]*)\n(.*)$')
  if not serial then return end
  epoch, serial = tonumber(epoch), tonumber(serial)
  local grants, old_kind = read_grants(room)
  local function newer(grant) return grant.epoch == epoch and grant.serial > serial end
  if rows ~= '' and kind ~= old_kind then redis.call('HSET', grants_key(room), 'kind', kind) end

  for asking, granted, active, peak, acquired, reused, prefab in
    string.gmatch(rows, '(%d) (%d+) (%d+) (%d+) (%d+) (%d+) ([^\n]*)\n')
  do
    local old = grants[prefab] or {}
    local new = { granted = old.granted or 0, active = tonumber(active), peak = tonumber(peak),
      acquired = tonumber(acquired), reused = tonumber(reused), epoch = old.epoch,
      serial = old.serial }
    if asking == '0' and not newer(old) then
      new.granted = math.min(new.granted, tonumber(granted))
      -- So that a late copy of a request cannot take the slots back.
      new.epoch, new.serial = epoch, serial
    end
    change_grant(room, prefab, grants[prefab], new)
    grants[prefab] = nil
  end
  -- Pools that the room's pack no longer has.
  for prefab, grant in pairs(grants) do
    if not newer(grant) then change_grant(room, prefab, grant, nil) end
  end
end

-- The peaks of the last rooms of a kind to end, oldest first.
local function recent_peaks(pool, kind)
  return cjson.decode(redis.call('HGET', pool, 'peaks:' .. kind) or '[]')
end

-- Gives every slot that a room holds back to its game, and records its peaks.
local function reclaim_grants(room)
  local grants, kind = read_grants(room)
  for prefab, grant in pairs(grants) do
    change_grant(room, prefab, grant, nil)
    if kind then
      local pool = pool_key(split_room(room), prefab)
      local peaks = recent_peaks(pool, kind)
      peaks[#peaks + 1] = grant.peak
      if #peaks > PEAKS_KEPT then table.remove(peaks, 1) end
      redis.call('HSET', pool, 'peaks:' .. kind, cjson.encode(peaks))
    end
  end
  redis.call('DEL', grants_key(room))
end
