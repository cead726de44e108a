local SIDES = 1000000000
local commands = {}

function commands.roll()
  local cup = room.object("cup")
  cup.rolls = cup.rolls + 1
  cup.last = math.random(SIDES)
  return { cup.rolls, cup.last }
end

-- A rejection puts the number back, so this tells the next roll.
function commands.peek()
  room.reject(tostring(math.random(SIDES)))
end

function commands.fumble(args)
  return args.missing.field
end

function commands.spin()
  while true do pcall(function() while true do end end) end
end

function commands.hoard()
  local piece, kept = ("a"):rep(4000), {}
  while true do kept[#kept + 1] = piece .. #kept end
end

return { commands = commands }
