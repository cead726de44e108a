local rules = { commands = {} }

function rules.admit(request)
  if request.name == "banned" then room.reject("you are banned") end
end

function rules.migrate(old)
  room.object("board").count = #old.entities("box")
end

function rules.commands.jump(args, player)
  player.entity.position = args.to
  room.spawn("box", { goal = args.to })
end

function rules.commands.post(args, player)
  room.webhook("results", { name = player.name, items = args.items })
  room.send(args.to, "gift", { items = args.items }, { kind = "lobby" })
end

return rules
