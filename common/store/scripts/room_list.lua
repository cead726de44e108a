#!lua flags=no-writes
-- One page of a game's public rooms. The work is bounded, so a page that is not the last may be
-- short or empty. A room may come twice if many are made or ended between pages.
-- (game, cursor or "", kind or "", label key, label value, ...)
--   -> {next cursor or "", {{name, kind, players, seats, locked, label key, label value, ...}, ...}}
local PAGE_ROOMS, SCANS_MAX = 50, 20
local cursor = args[2] == '' and '0' or args[2]

local function row(name, listing)
  local keys = {}
  for key in pairs(listing.labels or {}) do keys[#keys + 1] = key end
  table.sort(keys)
  local fields = { name, listing.kind, listing.players, listing.seats, listing.locked and 1 or 0 }
  for _, key in ipairs(keys) do
    fields[#fields + 1] = key
    fields[#fields + 1] = listing.labels[key]
  end
  return fields
end

local rows = {}
for _ = 1, SCANS_MAX do
  local scan = redis.call('HSCAN', rooms_key(args[1]), cursor, 'COUNT', PAGE_ROOMS)
  local found = scan[2]
  cursor = scan[1]
  for i = 1, #found, 2 do
    local listing = cjson.decode(found[i + 1])
    if listing_matches(listing, 3) then rows[#rows + 1] = row(found[i], listing) end
  end
  if cursor == '0' or #rows >= PAGE_ROOMS then break end
end
table.sort(rows, function(a, b) return a[1] < b[1] end)
return { cursor == '0' and '' or cursor, rows }
