-- Ends a reservation of room_match.lua: its session has been seated or refused, or has gone.
-- (room, session) -> 1, or 0 if it had expired
return redis.call('ZREM', reserved_key(args[1]), args[2])
