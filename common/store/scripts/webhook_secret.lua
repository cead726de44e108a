-- Reads the webhook secret, after storing the caller's if there is none, or if it is to replace it.
-- (secret, "replace" or "") -> secret
-- There is no "#!lua" line, so that this still reads when Redis is full.
local secret = redis.call('HGET', SECRETS, 'webhook_secret')
if secret and (args[2] == '' or secret == args[1]) then return secret end
redis.call('HSET', SECRETS, 'webhook_secret', args[1])
return args[1]
