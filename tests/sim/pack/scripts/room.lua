-- Every command carries the number of a deed, notes it as done, and answers with it.
local note = require("note")
local rules = { commands = {}, jobs = {} }

local function deed(effect, utc)
  return function(args, player)
    note("did", args.deed, utc)
    if player then player.entity.last_deed = args.deed end
    if effect then effect(args) end
    return args.deed
  end
end

local function plant(utc)
  return deed(function(args)
    room.schedule("ripen", {
      name = "plant-" .. args.deed,
      after = args.after_ms .. "ms",
      clock = utc and "utc" or "room",
      with = { deed = args.deed, utc = utc },
    })
  end, utc)
end

function rules.setup() room.schedule("beat", { name = "beat", every = "1s" }) end

function rules.migrate(old) note("migrated", old.version) end

rules.commands.deposit = deed()
rules.commands.order = deed()
rules.commands.plant = plant(false)
rules.commands.plant_utc = plant(true)

rules.commands.uproot = deed(function(args)
  if room.cancel("plant-" .. args.plant) then note("uprooted", args.plant) end
end)

rules.commands.ring = deed(function(args)
  room.object("book"):emit("rung", args.deed)
  room.object("book"):emit("struck", true)
end)

rules.commands.mail = deed(function(args)
  room.send("farm-" .. args.farm, "receive", { deed = args.deed }, { kind = "farm" })
end)

function rules.commands.receive(args) note("received", args.deed) end

rules.commands.report = deed(function(args) room.webhook("reports", { deed = args.deed }) end)

rules.commands.finish = deed(function(args) room.finish(args.deed) end)

rules.commands.scatter = deed(function(args)
  local last
  for i = 1, args.count do
    last = room.spawn("spark", { deed = args.deed, position = { 3 * i, 0, 0 } }) or last
  end
  if last then
    room.schedule("poke", { after = "900ms", with = { deed = args.deed, spark = last.id } })
  end
end)

-- By now the spark has usually gone, and a new one takes its slot.
function rules.jobs.poke(args)
  room.spawn("spark")
  local spark = room.entity(args.spark)
  if not spark then
    note("missed", args.deed)
  elseif spark.deed ~= args.deed then
    note("misled", args.deed)
  end
end

function rules.jobs.ripen(args) note("ripened", args.deed, args.utc) end

function rules.jobs.beat()
  local book = room.object("book")
  book.beats = book.beats + 1
end

return rules
