-- A player's base, where winnings buy upgrades. It sleeps in Redis while nobody is there.
local bases = require("lib.bases")

local UPGRADE_SECONDS = 8 * 60 * 60
local PRICES = { 100, 200, 400, 800, 1600 } -- gold, for each level

local base = { commands = {}, jobs = {} }

-- A deposit may create the room before its owner has ever come, so the name says whose it is.
function base.start()
  local account = bases.account(room.name())
  if account then room.object("vault").owner = room.remember(account) end
end

function base.admit(request)
  local account = bases.account(room.name())
  if not account then room.reject('a base is named "base-" and its account') end
  if request.account ~= account and not request.spectator then
    room.reject("this base is not yours")
  end
end

-- A match that the owner has joined asks what they bring.
function base.commands.muster(_, _, from)
  local level = room.object("vault").level
  if from and level > 0 then room.send(from, "arm", { level = level }) end
end

function base.commands.upgrade()
  local vault = room.object("vault")
  if vault.ready_at > 0 then room.reject("an upgrade is under way") end
  if vault.level == #PRICES then room.reject("there is no higher level") end
  if vault.gold < vault.price then room.reject(("that takes %d gold"):format(vault.price)) end
  vault.gold = vault.gold - vault.price
  vault.ready_at = room.utc() + UPGRADE_SECONDS
  -- A job on the UTC clock runs on while the room sleeps, and wakes it.
  room.schedule("upgraded", { name = "upgrade", after = UPGRADE_SECONDS, clock = "utc" })
  return vault.gold
end

function base.jobs.upgraded()
  local vault = room.object("vault")
  vault.level = vault.level + 1
  vault.price = PRICES[vault.level + 1] or 0
  vault.ready_at = 0
end

return base
