#!lua flags=no-writes
-- (invite code) -> the room's id, or nil
return redis.call('HGET', INVITES, args[1])
