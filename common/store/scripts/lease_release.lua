#!lua flags=allow-oom
-- Gives a lease up. (instance) -> 1 if it was held, else 0
return redis.call('HDEL', MEMBERS, args[1])
