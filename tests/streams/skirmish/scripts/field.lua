local commands = {}

function commands.fill(_, player)
  local keep = room.object("keep")
  keep.open, keep.morale, keep.heat, keep.gold = true, 0.25, -1.5e-7, -(1 << 40)
  keep.rally, keep.banner, keep.foe = vec(1.5, -2, 1e9), "#ff8000c0", player.entity
  keep.motto = "Ægir <b>城</b> 🏰"
  keep.stores = { false, -7, 0.1, "rye", vec(1, 2, 3), player.entity }
end

function commands.seize(_, player)
  local keep = room.object("keep")
  keep.owner, keep.team = player, player.team
end

function commands.tell(_, player)
  room.event("told")
  for _, value in ipairs({ true, -3, 2.5, "hé", vec(0, 1, 0), player.entity, { 1, "two" } }) do
    room.event("told", value, { entity = room.object("keep") })
  end
end

function commands.relieve(_, player)
  for _, scout in ipairs(room.find("scout")) do
    scout:release()
  end
  room.spawn("scout", { owner = player, yaw = 6.2, pitch = -0.5 })
end

-- A move of more than 32 bits, and a turn through zero.
function commands.leap()
  local scout = room.find("scout")[1]
  scout.position, scout.yaw, scout.pitch = vec(2e9, -5, -2e9), 0.2, 0.5
end

function commands.win(_, player)
  room.finish(player.team)
end

return { commands = commands }
