-- The rules of the field. Values up here are read-only once the script has loaded: whatever
-- changes during a game belongs in a property, where it is saved with the room.
local EDGE = 10 -- metres from the middle
local REACH = 1.5
local COINS_MAX = 16

local field = { commands = {}, jobs = {} }

local function inside(coordinate)
  return math.max(-EDGE, math.min(EDGE, coordinate))
end

local function collect(player, coin)
  local body = player.entity
  coin:release()
  body.coins = body.coins + 1
  room.event("collected", body.coins, { entity = body })
end

-- Runs when the room starts, and after each reload.
function field.setup()
  room.schedule("drop", { name = "drop", every = "250ms" })
end

function field.jobs.drop()
  if room.count("coin") < COINS_MAX then
    room.spawn("coin", { position = vec(room.random(-EDGE, EDGE), 0, room.random(-EDGE, EDGE)) })
  end
end

function field.tick()
  for _, player in ipairs(room.players()) do
    local body = player.entity
    body.position = vec(inside(body.position.x), 0, inside(body.position.z))
    for _, coin in ipairs(room.near(body.position, REACH, { tag = "coin" })) do
      collect(player, coin)
    end
  end
end

function field.commands.home(_, player)
  player.entity.position = vec(0, 0, 0)
end

return field
