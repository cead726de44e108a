-- (hash) -> the pack's bytes, or nil
return redis.call('GET', pack_key(args[1]))
