local groups = { require("cases.entities"), require("cases.room"), require("cases.limits") }
local rules = { commands = {}, jobs = {} }

function rules.start() print("start", room.object("board").level) end

function rules.setup() print("setup") end

function rules.admit(request)
  if request.account == "banned" then room.reject("you are banned") end
  if request.account == "unwanted" then return false end
  if request.account == "lost" then return "green" end
  if request.account == "loyal" then return "red" end
  if request.account == "known" then room.remember("known") end
  if request.account == "last" then room.lock(true) end
  if request.account == "curious" then print(request.name, request.team, request.spectator) end
end

function rules.join(player)
  print("join", player.account, player.entity.prefab, #room.players())
end

function rules.leave(player, reason)
  print("leave", player.account, reason, player.team, player.entity.prefab, player.seated,
    #room.players())
end

function rules.tick(dt)
  local board = room.object("board")
  board.ticks = board.ticks + 1
  if board.ticking then print("tick", dt, room.find("clock")[1].age) end
end

function rules.migrate(old)
  local board, relics = old.object("board"), old.entities("relic")
  print("from", old.version, board.name, board.properties.level, board.properties.count,
    board.entity == room.object("board"), old.object("nothing"), #old.entities("nothing"))
  for _, relic in ipairs(relics) do
    print(relic.properties.mass, relic.position.x, relic.yaw, relic.owner.account, relic.entity)
  end
  if board.properties.motto == "stay" then error("not now") end
end

function rules.commands.play(args, player)
  for _, cases in ipairs(groups) do
    if cases[args.case] then return cases[args.case](player, room.object("board")) end
  end
  error("no such case")
end

function rules.commands.echo(args, player, from)
  print(args.n, args.at.z, args.who, args.items[1].alive, args.items[2], player.account, from)
  return args.n + 1
end

function rules.commands.both(args)
  if args.n == 2 then room.reject("not two") end
  return room.object("board").count
end

function rules.commands.gift(args, player, from)
  print("gift", args.gold, args.tint, args.at.y, player, from)
end

function rules.jobs.note(args, job)
  print("note", args.n, args.word, job.name, job.player and job.player.account)
end

function rules.jobs.heavy(args)
  local board = room.object("board")
  assert(board.count == args.n - 1)
  for _ = 1, 300000 do end
  board.count = args.n
end

function rules.jobs.spin()
  while true do end
end

function rules.jobs.wander()
  local board, weights = room.object("board"), {}
  room.spawn("rock", { mass = math.random(1000), name = "r" .. room.random(1000000) })
  for _, rock in ipairs(room.find("rock")) do weights[rock.name] = rock.mass end
  for _, mass in pairs(weights) do board.count = (board.count * 31 + mass) % 1000000007 end
  if room.count("rock") == 20 then room.cancel("wander") end
end

return rules
