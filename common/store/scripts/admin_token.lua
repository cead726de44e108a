-- Reads the admin token, after storing the caller's if there is none, or if it is to replace it.
-- (token, "replace" or "") -> token
-- There is no "#!lua" line, so that this still reads when Redis is full.
local token = redis.call('HGET', SECRETS, 'admin_token')
if token and (args[2] == '' or token == args[1]) then return token end
redis.call('HSET', SECRETS, 'admin_token', args[1])
return args[1]
