#!lua
-- Stores a pack, and makes it its game's current version. Each autostart room that does not exist
-- is recorded as asleep and overdue, so that a timer wakes it.
-- (game, hash, the pack's bytes or "" if they are stored, its `version`,
--  the source and a further line "REVISION NAME" for each graph,
--  "" or else "force" and a further line for each loss that it accepts,
--  the hash that it must replace or "none" or "" for any, then for each autostart kind: its name,
--  its RoomSpec)
--   -> {"published" | "unchanged" | "outdated" | "conflict" | "no_pack", game, the current hash}
--   or {"edited", game, the current hash, the edited graphs that it lacks...}
-- The source is "folder" for a gateway that starts, or else "watch", "deploy", "rollback" or
-- "editor". After it, " discard" lets edited graphs go, and "published" then ends with their names.
-- The editor lists only its graph, before and after, and a rollback lists none.
local VERSIONS_MAX, VERSIONS_MIN, VERSIONS_BYTES_MAX, FOLDERS_MAX = 10, 2, 256 * 2 ^ 20, 256
local EDITOR_VERSIONS_MAX, OLDER_MAX = 5, 64
local LOSSES_MAX = 1024
local game, hash, bytes, expected = args[1], args[2], args[3], args[7]
local source, discard = string.match(args[5], '^%a+'), string.find(args[5], '^%a+ discard')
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
  local origin = current.origin or current.source
  if origin ~= 'deploy' and origin ~= 'rollback' then return false end
  for _, version in ipairs(versions) do
    if version.pack == hash then return true end
  end
  return redis.call('ZSCORE', folders, hash) or tonumber(new.version) < tonumber(current.version)
end

-- A version's `edits` are its graphs that no folder has published, by name. Each has its
-- `revision`, whether that has been `pulled` into a folder, and `older`: the revision that the last
-- folder gave it, and then those that were pulled before.
local edits = current.edits or {}

local function add_edit()
  local before, name, after = string.match(args[5], '\n(%w+) ([^\n]+)\n(%w+) ')
  local edit = edits[name] or { older = { before } }
  local older = { unpack(edit.older) }
  if edit.pulled then table.insert(older, before) end
  if #older > OLDER_MAX then table.remove(older, 2) end
  new.origin, new.edits = current.origin or current.source, {}
  for other, kept in pairs(edits) do new.edits[other] = kept end
  local undone = #older == 1 and after == older[1]
  new.edits[name] = not undone and { revision = after, older = older } or nil
end

-- A graph that has been changed again since its edit was pulled is taken to be built on that.
local function has_edit(edit, revision)
  if revision == edit.revision then return true end
  for _, older in ipairs(edit.older) do
    if revision == older then return false end
  end
  return edit.pulled
end

-- Also sets the new version's edits.
local function lacking_edits()
  if source == 'editor' then
    add_edit()
    return {}
  end
  local revisions, lacking = {}, {}
  for revision, name in string.gmatch(args[5], '\n(%w+) ([^\n]+)') do revisions[name] = revision end
  for _, version in ipairs(source == 'rollback' and versions or {}) do
    if version.pack == hash then new.edits = version.edits end
  end
  for _, name in ipairs(sorted_names(edits)) do
    local kept = has_edit(edits[name], revisions[name] or 'none')
    if source == 'rollback' then
      kept = ((new.edits or {})[name] or {}).revision == edits[name].revision
    end
    if not kept then lacking[#lacking + 1] = name end
  end
  return lacking
end

local lacking = lacking_edits()

local function judge()
  local replaces = running or 'none'
  if expected ~= '' and expected ~= replaces and running ~= hash then return 'conflict' end
  if bytes == '' and redis.call('EXISTS', pack_key(hash)) == 0 then return 'no_pack' end
  if running == hash and not new.forced then return 'unchanged' end
  if running and #lacking > 0 and not discard then return 'edited' end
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
  -- The editor's versions get only a part of the history, so that there is a deploy to go back to.
  local count, total, edited = 1, new.bytes, source == 'editor' and 1 or 0
  for _, version in ipairs(versions) do
    if version.pack ~= hash then
      if version.source == 'editor' then edited = edited + 1 end
      local spare = version.source == 'editor' and edited > EDITOR_VERSIONS_MAX
      if not spare then count, total = count + 1, total + version.bytes end
      local fits = count <= VERSIONS_MIN or (count <= VERSIONS_MAX and total <= VERSIONS_BYTES_MAX)
      if fits and not spare then
        redis.call('RPUSH', versions_key(game), cjson.encode(version))
      else
        collect_pack(game, version.pack)
      end
    end
  end
end

local verdict = judge()
if verdict == 'edited' then return { verdict, game, running, unpack(lacking) } end
if verdict == 'unchanged' and current.edits and source ~= 'editor' and source ~= 'rollback' then
  current.edits = nil
  redis.call('LSET', versions_key(game), 0, cjson.encode(current))
end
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
    redis.call('HSET', room_key(room), 'spec', args[i + 1], 'state', 'hibernating', 'unused', 1)
    redis.call('ZADD', DEADLINES, 0, room)
  end
end
return { verdict, game, hash, unpack(verdict == 'published' and lacking or {}) }
