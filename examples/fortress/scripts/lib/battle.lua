-- A battle, from the first march to the prizes.
local army = require("lib.army")
local bases = require("lib.bases")

local SPAWN_MS = 2000
local SIEGE_REACH = 10 -- a banner this near to a castle is a siege of it
local PRIZES = { 100, 40, 20, 10 } -- gold, by place

local battle = {}

local function standing()
  local castles = {}
  for _, castle in ipairs(room.find("castle")) do
    if castle.place == 0 then castles[#castles + 1] = castle end
  end
  return castles
end

-- The castles stand in a ring, and each goes for the next, so that none has two attackers.
local function attack_next(castle)
  local ring = standing()
  table.sort(ring, function(a, b) return a.position:yaw() < b.position:yaw() end)
  for index, each in ipairs(ring) do
    if each == castle then army.march(castle, ring[index % #ring + 1].position) end
  end
end

-- The team that has units at the mine, if no other has.
local function holder_of(mine)
  local team = ""
  for _, unit in ipairs(room.near(mine.position, mine.reach, { tag = "unit" })) do
    if team ~= "" and unit.team ~= team then return "" end
    team = unit.team
  end
  return team
end

-- The deposits and the webhook leave only once the finished match is saved. So whichever process
-- dies, there is one result, and each prize is paid once.
local function finish(winner)
  winner.place = 1
  battle.enter("over")
  local castles, players = room.find("castle"), {}
  table.sort(castles, function(a, b) return a.place < b.place end)
  for _, castle in ipairs(castles) do
    if castle.owner then
      local account = castle.owner.account
      castle.prize = PRIZES[castle.place]
      bases.send(account, "deposit", { gold = castle.prize })
      players[#players + 1] =
        { account = account, team = castle.team, place = castle.place, gold = castle.prize }
    end
  end
  room.webhook("results", { match = room.name(), winner = winner.team, players = players })
  room.finish(winner.team)
end

function battle.enter(phase, seconds)
  local referee = room.object("referee")
  referee.phase = phase
  referee.phase_ends = seconds and room.time() + seconds or 0
end

function battle.is_on()
  local phase = room.object("referee").phase
  return phase == "battle" or phase == "crumbling"
end

function battle.begin()
  -- Castles that nobody took go, but for one to face a lone player.
  local needs_rival = #room.players() < 2
  for _, castle in ipairs(room.find("castle")) do
    if not castle.owner then
      if not needs_rival then castle:release() end
      needs_rival = false
    end
  end
  for _, castle in ipairs(standing()) do
    castle.spawn_ms = SPAWN_MS
    attack_next(castle)
  end

  local calm = room.object("referee").crumble_after
  battle.enter("battle", calm)
  room.schedule("payday", { name = "payday", every = "1s" })
  room.schedule("crumble", { name = "crumble", after = calm, every = "1s" })
  room.lock(true)
  room.commit()
end

function battle.payday()
  local income, mine = room.object("referee").income, room.object("mine")
  mine.holder = holder_of(mine)
  for _, castle in ipairs(standing()) do
    castle.supplies = castle.supplies + income * (castle.team == mine.holder and 2 or 1)
    -- The computer shops for a castle that has no player, now and then.
    local played = castle.owner and castle.owner.seated
    if not played and room.random(8) == 1 then
      army.build(castle)
      army.recruit(castle)
    end
  end
end

-- No stalemate lasts. The weakest is hit first, so it is also the first to fall.
function battle.crumble()
  battle.enter("crumbling")
  local castles = standing()
  table.sort(castles, function(a, b) return a.hp < b.hp end)
  for _, castle in ipairs(castles) do
    castle:damage(room.object("referee").crumble)
  end
end

-- Castles that die in one tick come here one by one, so there is always a winner.
function battle.fall(ruin)
  ruin.place = #standing()
  army.disband(ruin)
  room.event("fallen", ruin.team, { entity = ruin })

  local rest = standing()
  if #rest == 1 then return finish(rest[1]) end
  for _, castle in ipairs(rest) do
    if ruin:distance(castle.banner) < SIEGE_REACH then attack_next(castle) end
  end
end

return battle
