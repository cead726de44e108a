#!lua flags=allow-oom
-- Puts a backup in the place of everything that Roomwire has stored, in one step. Its keys have
-- been written under a prefix, and expire if this never runs.
-- ("check" or "commit", the backup's layout, "replace" or "", the prefix, the number of keys,
--  then the backup's `rw:versions:` keys)
--   -> {"ready"} | {"restored"} | {"newer", this layout} | {"incomplete"}
--    | {"has_rooms", how many, one of them} | {"has_game", one that only a deploy could bring back}
-- Redis undoes nothing if a script fails, so all that can fail comes before the first write.
local prefix = args[4]
local function staged(key) return prefix .. key end
local function is_hash(key) return redis.call('TYPE', key).ok == 'hash' end

if tonumber(args[2]) > LAYOUT_VERSION then return { 'newer', LAYOUT_VERSION } end

if args[3] == '' then
  -- A stack starts its autostart rooms by itself, so they count only once they have been used.
  local count, example = 0, nil
  for _, key in ipairs(redis.call('KEYS', room_key('*'))) do
    if redis.pcall('HEXISTS', key, 'unused') ~= 1 then count, example = count + 1, key end
  end
  if example then return { 'has_rooms', count, string.sub(example, #room_key('') + 1) } end

  local listed = {}
  for i = 6, #args do listed[args[i]] = true end
  for _, game in ipairs(redis.call('HKEYS', GAMES)) do
    local source = current_version(game).source
    if not listed[versions_key(game)] and source ~= 'folder' and source ~= 'watch' then
      return { 'has_game', game }
    end
  end
end
if args[1] == 'check' then return { 'ready' } end

local keys = redis.call('KEYS', staged('*'))
if #keys ~= tonumber(args[5]) then return { 'incomplete' } end

-- Above both histories, so that it fences every owner and no gateway sees an epoch go back.
local function epoch_in(key) return tonumber(redis.call('GET', key) or 0) end
local epoch = digits(math.max(epoch_in(EPOCH), epoch_in(staged(EPOCH))) + 1)
local skipped = math.max(skipped_ms(), tonumber(redis.call('HGET', staged(CLOCK), 'skipped_ms') or 0))
-- Whoever is restoring stays signed in.
local admin_token = redis.call('HGET', SECRETS, 'admin_token')
if admin_token and is_hash(staged(SECRETS)) then
  redis.call('HSET', staged(SECRETS), 'admin_token', admin_token)
end

for _, key in ipairs(redis.call('KEYS', 'rw:*')) do
  local kept = key == MEMBERS or key == CLOCK or key == SECRETS
  if not kept and string.sub(key, 1, #prefix) ~= prefix then redis.call('UNLINK', key) end
end
redis.call('DEL', staged(CLOCK))

for _, from in ipairs(keys) do
  local key = string.sub(from, #prefix + 1)
  if key ~= CLOCK then
    redis.call('RENAME', from, key)
    redis.call('PERSIST', key)
  end
  local room = string.match(key, '^' .. room_key('(.*)$'))
  if room and is_hash(key) then
    local state = redis.call('HGET', key, 'state')
    redis.call('HSET', key, 'epoch', epoch, 'number', 0)
    if state == 'running' or state == 'moving' then
      redis.call('HDEL', key, 'owner', 'failures')
      hand_over(room)
    end
  end
end
redis.call('MSET', EPOCH, epoch, RESTORED_EPOCH, epoch, LAYOUT, LAYOUT_VERSION)
if skipped > 0 then redis.call('HSET', CLOCK, 'skipped_ms', digits(skipped)) end
return { 'restored' }
