#!lua
-- Stores a pack, and makes it its game's current version. Each autostart room that does not exist
-- is recorded as asleep and overdue, so that a timer wakes it.
-- (game, hash, the pack's bytes or "" if they are stored, its `version`, source,
--  "" or else "force" and a further line for each loss that it accepts,
--  the hash that it must replace or "none" or "" for any, then for each autostart kind: its name,
--  its RoomSpec)
--   -> {"published" | "unchanged" | "outdated" | "conflict" | "no_pack", game, the current hash}
-- The source is "folder" for a gateway that starts, or else "watch", "deploy" or "rollback".
local VERSIONS_MAX, VERSIONS_MIN, VERSIONS_BYTES_MAX, FOLDERS_MAX = 10, 2, 256 * 2 ^ 20, 256
local LOSSES_MAX = 1024
local game, hash, bytes, source, expected = args[1], args[2], args[3], args[5], args[7]
local folders = 'rw:folders:' .. game
local new = { pack = hash, version = args[4], source = source, forced = args[6] ~= '',
  at_ms = now_ms() }

local versions = versions_of(game)
local current = versions[1] or { serial = 0 }
local running = redis.call('HGET', GAMES, game)
if running and redis.call('EXISTS', pack_key(running)) == 0 then running = false end

-- A folder does not replace a deploy if it is known to be older: it has been mounted or published
-- before, or its `version` is lower.
local function outdated()
  if current.source ~= 'deploy' and current.source ~= 'rollback' then return false end
  for _, version in ipairs(versions) do
    if version.pack == hash then return true end
  end
  return redis.call('ZSCORE', folders, hash) or tonumber(new.version) < tonumber(current.version)
end

local function judge()
  local replaces = running or 'none'
  if expected ~= '' and expected ~= replaces and running ~= hash then return 'conflict' end
  if bytes == '' and redis.call('EXISTS', pack_key(hash)) == 0 then return 'no_pack' end
  if running == hash and not new.forced then return 'unchanged' end
  if running and source == 'folder' and outdated() then return 'outdated' end
  return 'published'
end

local function publish()
  if bytes ~= '' then redis.call('SET', pack_key(hash), bytes, 'NX') end
  redis.call('HSET', GAMES, game, hash)
  new.serial, new.bytes = current.serial + 1, redis.call('STRLEN', pack_key(hash))
  for loss in string.gmatch(args[6], '\n([^\n]+)') do
    redis.call('ZADD', losses_key(game), new.serial, loss)
  end
  redis.call('ZREMRANGEBYRANK', losses_key(game), 0, -LOSSES_MAX - 1)
  redis.call('DEL', versions_key(game))
  redis.call('RPUSH', versions_key(game), cjson.encode(new))
  local count, total = 1, new.bytes
  for _, version in ipairs(versions) do
    if version.pack ~= hash then
      count, total = count + 1, total + version.bytes
      if count <= VERSIONS_MIN or (count <= VERSIONS_MAX and total <= VERSIONS_BYTES_MAX) then
        redis.call('RPUSH', versions_key(game), cjson.encode(version))
      else
        collect_pack(game, version.pack)
      end
    end
  end
end

local verdict = judge()
if source == 'folder' or source == 'watch' then
  redis.call('ZADD', folders, digits(new.at_ms), hash)
  redis.call('ZREMRANGEBYRANK', folders, 0, -FOLDERS_MAX - 1)
end
if verdict == 'published' then publish() end
if verdict ~= 'published' and verdict ~= 'unchanged' then return { verdict, game, running or '' } end

-- An upload expires, also one that has put back a current pack that Redis had lost.
redis.call('PERSIST', pack_key(hash))
for i = 8, #args, 2 do
  local room = game .. '/' .. args[i]
  if redis.call('EXISTS', room_key(room)) == 0 then
    redis.call('HSET', room_key(room), 'spec', args[i + 1], 'state', 'hibernating')
    redis.call('ZADD', DEADLINES, 0, room)
  end
end
return { verdict, game, hash }
