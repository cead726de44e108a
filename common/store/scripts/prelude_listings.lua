
-- The sessions that a quick join has sent to a room and that have not arrived, by when each expires.
local function reserved_key(room) return 'rw:reserved:' .. room end

-- Whether a room is open to the public and is what a client asks for. The request is the end of
-- `args`, from index `at`: a kind or "", and then the key and the value of each label.
local function listing_matches(listing, at)
  if listing.quarantined or listing.invite_only or listing.finished then return false end
  if args[at] ~= '' and listing.kind ~= args[at] then return false end
  for i = at + 1, #args, 2 do
    if (listing.labels or {})[args[i]] ~= args[i + 1] then return false end
  end
  return true
end
