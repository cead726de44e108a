local commands = {}

-- Who came first, and what their token says.
function commands.first()
  local player = room.players()[1]
  local claims = player.claims
  return { player.account, claims.level, claims.clan.ranks[2], claims.paid, claims.absent == nil }
end

local function admit(request)
  if request.claims.banned then room.reject(request.account .. " is banned") end
end

return { commands = commands, admit = admit }
