local APART = 1000 -- metres, so that no two windows share a chunk
local teleport = { commands = {} }

function teleport.commands.scatter(args)
  local players = room.find("player")
  for i = 1, args.movers do
    players[i].position = vec((i - args.movers / 2) * APART, 0, -10000 - args.row * APART)
  end
end

return teleport
