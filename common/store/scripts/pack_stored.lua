-- (hash) -> 1 if Redis has the pack, or 0
return redis.call('EXISTS', pack_key(args[1]))
