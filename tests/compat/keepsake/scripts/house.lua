local house = { commands = {}, jobs = {} }

function house.commands.furnish(_, player)
  local chest = room.object("chest")
  chest.keeper = player.entity
  room.spawn("kite", { owner = player, pitch = 0.5 }):attach(chest, { 0, 2, 1 })
  room.schedule("ring", { name = "room", after = "1h", with = { name = "room" }, player = player })
  room.schedule("ring", { name = "utc", after = "2h", clock = "utc", with = { name = "utc" } })
  room.schedule("ring", { name = "daily", every = "1d", clock = "utc", with = { name = "daily" } })
end

function house.commands.hatch()
  return room.spawn("moth")
end

-- A rejection puts the number back, so this shows the generator's state and leaves it alone.
function house.commands.peek()
  room.reject(tostring(room.random(1, 1000000000)))
end

function house.commands.pay(args)
  room.send(args.to, "deposit", { gold = args.gold }, { kind = "house" })
end

function house.commands.win(_, player)
  room.webhook("results", { winner = player })
  room.finish(player.name)
end

function house.jobs.ring(args)
  local chest = room.object("chest")
  local rings = chest.rings
  rings[#rings + 1] = args.name
  chest.rings = rings
end

return house
