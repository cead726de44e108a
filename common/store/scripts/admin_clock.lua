-- Reads the clock, after advancing the test clock. (ms, or 0 only to read)
--   -> {UTC ms, skipped ms} | nil if that would skip too much in all
-- A century, which keeps every time in microseconds exact in a double.
local SKIPPED_MS_MAX = 36500 * 86400000
local skipped = skipped_ms() + args[1]
if args[1] ~= '0' then
  if skipped > SKIPPED_MS_MAX then return false end
  redis.call('HSET', CLOCK, 'skipped_ms', digits(skipped))
end
return { now_ms() + skipped, skipped }
