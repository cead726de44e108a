-- Buying units, and telling them where to go.
local EDGE = 30 -- metres from the middle of the field
local SCATTER = 3 -- metres around the banner
local SQUAD = 3 -- soldiers
local UNITS_MAX = 40 -- a castle with this many can buy no more
local POWER = 4 -- of a castle whose owner has no upgrade

local army = {}

local function scattered(position)
  return position + vec(room.random() * SCATTER, 0, 0):rotated(room.random() * 2 * math.pi)
end

local function inside(coordinate)
  return math.max(-EDGE, math.min(EDGE, coordinate))
end

-- Returns the reason if it cannot be done, and has then changed nothing.
local function buy(castle, price, prefab, count, fields)
  if castle.supplies < price then return ("that takes %d supplies"):format(price) end
  if room.count("unit", { team = castle.team }) >= UNITS_MAX then return "your army is full" end
  castle.supplies = castle.supplies - price
  local gate = castle.position + vec(7, 0, 0):rotated(castle.yaw)
  fields.team, fields.owner, fields.yaw = castle.team, castle.owner, castle.yaw
  for _ = 1, count do
    fields.position = scattered(gate)
    room.spawn(prefab, fields)
  end
end

function army.recruit(castle)
  return buy(castle, room.object("referee").squad_price, "soldier", SQUAD, { power = castle.power })
end

function army.build(castle)
  return buy(castle, room.object("referee").catapult_price, "catapult", 1, {})
end

-- Each level of its owner's base makes a castle's arrows stronger.
function army.arm(castle, level)
  castle.power = POWER + level
end

-- Each unit gets a spot of its own, so that an army does not stand on one point.
function army.follow_banner(unit)
  unit.goal = scattered(room.object(unit.team).banner)
end

local function strike_flag(castle)
  for _, flag in ipairs(room.find("flag", { team = castle.team })) do
    flag:release()
  end
end

function army.march(castle, to)
  castle.banner = vec(inside(to.x), 0, inside(to.z))
  -- A new flag appears in its place, where clients would slide a moved one across the field.
  strike_flag(castle)
  room.spawn("flag", { team = castle.team, position = castle.banner })
  for _, unit in ipairs(room.find("unit", { team = castle.team })) do
    army.follow_banner(unit)
  end
end

function army.disband(castle)
  strike_flag(castle)
  for _, unit in ipairs(room.find("unit", { team = castle.team })) do
    unit:release()
  end
end

return army
