local commands = {}

function commands.light()
  room.object("fire").lit = true
end

function commands.douse()
  room.object("fire").lit = false
end

local function tick()
  local ash = 0
  for i = 1, room.object("fire").lit and 1500000 or 0 do ash = ash + i end
end

return { commands = commands, tick = tick }
