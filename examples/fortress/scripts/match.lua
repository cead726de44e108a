-- A match: who may join, and what players may ask for. lib/battle.lua runs the battle itself.
local army = require("lib.army")
local bases = require("lib.bases")
local battle = require("lib.battle")

local match = { commands = {}, jobs = {} }

-- The castle of a player who may give orders.
local function castle_of(player)
  if not battle.is_on() then room.reject("the battle has not begun") end
  local castle = room.object(player.team)
  if castle.place > 0 then room.reject("your castle has fallen") end
  return castle
end

function match.admit()
  -- A match with a base's name would stand in the way of that player's winnings.
  if bases.account(room.name()) then room.reject("that name is kept for a base") end
end

function match.join(player)
  room.object(player.team).owner = player
  bases.send(player.account, "muster", {})

  local referee = room.object("referee")
  if referee.phase == "waiting" and #room.players() >= referee.players_needed then
    battle.enter("countdown", referee.countdown)
    room.schedule("begin", { name = "begin", after = referee.countdown })
  end
end

function match.leave(player)
  -- In battle the castle fights on, and its owner still gets the prize.
  if battle.is_on() then return end
  local castle = room.object(player.team)
  castle.owner = nil
  army.arm(castle, 0)
  if #room.players() < room.object("referee").players_needed then
    room.cancel("begin")
    battle.enter("waiting")
  end
end

function match.commands.arm(args, _, from)
  local player = from and room.player(bases.account(from))
  if player and player.team then army.arm(room.object(player.team), args.level) end
end

function match.commands.begin()
  if battle.is_on() then room.reject("the battle has begun") end
  room.cancel("begin")
  battle.begin()
end

function match.commands.march(args, player)
  army.march(castle_of(player), args.to)
end

function match.commands.recruit(_, player)
  local refusal = army.recruit(castle_of(player))
  if refusal then room.reject(refusal) end
end

function match.commands.build(_, player)
  local refusal = army.build(castle_of(player))
  if refusal then room.reject(refusal) end
end

match.jobs.begin = battle.begin
match.jobs.payday = battle.payday
match.jobs.crumble = battle.crumble

return match
