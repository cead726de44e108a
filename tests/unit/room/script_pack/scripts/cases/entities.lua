local check = require("check")
local equal, fails, set = check.equal, check.fails, check.set
local cases = {}

function cases.values(_, board)
  board.level, board.share, board.speed, board.count = 50, 2, 1.5, 2.6
  check.list({ board.level, board.share, board.speed, board.count }, { 9, 1, 1.5, 3 })
  board.count = math.maxinteger
  equal(board.count, math.maxinteger)
  board.spot = { x = 1, z = 3 }
  equal(board.spot, vec(1, 0, 3))
  board.tint = "#FF8000"
  equal(board.tint, "#ff8000ff")
  board.who, board.motto = board, "안녕"
  check.list({ board.who, board.motto }, { board, "안녕" })
  board.who = nil
  equal(board.who, nil)
  board.items = { 1, "two", true, vec(1, 2, 3), board }
  board.items[1] = 5
  check.list(board.items, { 1, "two", true, vec(1, 2, 3), board })
end

function cases.wrong_values(player, board)
  fails("count must be a number, not a string", set, board, "count", "1")
  fails("speed must be finite", set, board, "speed", 0 / 0)
  fails("position must be finite", set, board, "position", { 1 / 0, 0, 0 })
  fails("ticking must be a boolean, not nil", set, board, "ticking", nil)
  fails('"#rrggbb"', set, board, "tint", "#12345")
  fails("who must be an entity, not a player", set, board, "who", player)
  fails("owner must be a player, not an entity", set, board, "owner", board)
  fails("UTF-8", set, board, "motto", "\xff")
  fails("UTF-8", set, board, "motto", "a\0b")
  fails("at most 16384 bytes", set, board, "motto", ("x"):rep(16385))
  fails("cannot hold a table", set, board, "items", { {} })
  fails("1 to n", set, board, "items", { 1, nil, 3 })
  local long = {}
  for i = 1, 4097 do long[i] = i end
  fails("at most 4096 items", set, board, "items", long)
  fails('did you mean "count"', set, board, "coumt", 1)
  fails('did you mean "position"', function() return board.positon end)
  fails("id cannot be set", set, board, "id", 1)
  fails('unknown team "green"', set, board, "team", "green")
  fails("no behaviour that takes a target", set, board, "target", board)
  fails("only with their seat", board.release, player.entity)
  fails("with a colon", board.release)
  fails("cannot be set", set, player, "name", "x")
end

function cases.spawning(player, board)
  local rock = room.spawn("rock",
    { mass = 5, name = "flint", position = { 1, 2, 3 }, yaw = 1, pitch = 0.5, owner = player })
  check.list({ rock.mass, rock.name, rock.position, rock.yaw, rock.pitch, rock.owner, rock.team },
    { 5, "flint", vec(1, 2, 3), 1, 0.5, player, "red" })
  check.list({ rock.prefab, rock.alive, rock.active, board.name }, { "rock", true, true, "board" })
  equal(room.entity(rock.id), rock)
  equal(room.entity(tostring(rock.id)), rock)
  equal(room.entity(1) or room.entity(rock.id + 0.25), nil)
  equal(room.spawn("rock", { owner = player, team = "blue" }).team, "blue")
  rock.owner, rock.team, rock.yaw, rock.pitch = nil, "blue", 2, 0
  equal(rock.owner, nil)
  check.list({ rock.team, rock.yaw, rock.pitch }, { "blue", 2, 0 })
  fails('did you mean "rock"', room.spawn, "rokc")
  fails("mass must be a number", room.spawn, "rock", { mass = "heavy" })
  fails("until the entity has been spawned", room.spawn, "rock", { target = board })
  equal(room.count("rock"), 2)
  assert(room.spawn("rare"))
  equal(room.spawn("rare"), nil)
  fails('did you mean "board"', room.object, "baord")
end

function cases.release(_, board)
  local rock = room.spawn("rock", { mass = 5 })
  board.who, board.items = rock, { rock }
  rock:release()
  rock:release()
  check.list({ rock.alive, rock.mass, room.count("rock") }, { false, 5, 0 })
  equal(board.who, nil)
  equal(room.entity(rock.id), nil)
  room.object("ear"):release()
end

function cases.released(_, board)
  local gone, heir = board.items[1], room.spawn("rock", { mass = 1 })
  gone.mass, gone.position = 9, vec(9, 9, 9)
  check.list({ gone.alive, math.type(gone.id), heir.mass }, { false, "integer", 1 })
  equal(gone.mass or gone.position or gone.prefab or gone.active or room.object("ear"), nil)
  equal(gone:release() or gone:is("rock") or gone:emit("out", 1) or gone:attach(board), nil)
  equal(gone:detach() or gone:damage(1) or gone:heal(1) or gone:fire("arrow"), nil)
  equal(gone:go_to(vec(0, 0, 0)) or gone:friendly(board) or gone:distance(board), nil)
  equal(heir:attach(gone) or heir:distance(gone) or heir:fire("arrow", gone) or heir.parent, nil)
  equal(room.count("rock", { enemy_of = gone }), 0)
  assert(heir.alive)
end

function cases.methods(player, board)
  local a = room.spawn("talker", { position = { 3, 7, 4 }, owner = player })
  local b = room.spawn("rock", { team = "red" })
  check.list({ a:is("thing"), a:is("talker"), a:is("rock") }, { true, true, false })
  check.list({ a:friendly(b), a:friendly(board) }, { true, false })
  check.list({ a:distance(b), a:distance({ 3, 0, 0 }) }, { 5, 4 })
  b:attach(a, vec(1, 0, 0))
  check.list({ b.parent, b.position }, { a, vec(4, 7, 4) })
  fails("cannot carry itself", a.attach, a, b)
  b:detach()
  equal(b.parent, nil)
  a:damage(5)
  a:heal(2)
  equal(a.hp, 7)
  a.target = b
  equal(a.target, b)
  equal(a:fire("arrow", vec(0, 0, 1)).yaw, math.pi / 2)
  equal(a:fire("arrow").owner, player)
  fails("must not be negative", a.damage, a, -1)
  fails("no `health`", b.damage, b, 1)
  fails("no `chase`", b.go_to, b, vec(0, 0, 0))
  fails('unknown output "up"', a.emit, a, "up", 1)
end

function cases.queries(player)
  local function rock(x, fields)
    fields.position = vec(x, 50, 100)
    return room.spawn("rock", fields)
  end
  local far, near, mid = rock(9, { owner = player }), rock(1, { team = "blue" }), rock(-5, {})
  local body = room.spawn("talker", { position = { 0, 0, 107 } })
  local centre = vec(0, 0, 100)
  check.list(room.find("thing"), { far, near, mid, body })
  check.list(room.find("thing", { tag = "talker" }), { body })
  check.list(room.find("rock", { team = "blue" }), { near })
  check.list(room.find("rock", { owner = player }), { far })
  check.list(room.find("rock", { enemy_of = player.entity }), { near, mid })
  check.list(room.near(centre, 8), { near, mid, body })
  check.list(room.near(centre, 1e300, { tag = "rock" }), { near, mid, far })
  fails('did you mean "team"', room.find, "rock", { taem = "red" })
  fails('unknown tag "pebble"', room.count, "pebble")
  equal(room.height(3, 4), 0)
end

function cases.rays()
  local body, from, to = room.find("talker")[1], vec(0, 0, 100), vec(0, 0, 120)
  local hit = room.ray(from, to)
  equal(hit.entity, body)
  assert(math.abs(hit.distance - 6) < 1e-9 and hit.position:distance(vec(0, 0, 106)) < 1e-9)
  equal(room.ray(from, to, { ignore = body }) or room.ray(from, to, { tag = "rock" }), nil)
end

function cases.terrain()
  local height, hit = room.height(30, 40), room.ray(vec(30, 500, 40), vec(30, -500, 40))
  assert(height ~= 0 and hit.entity == nil and math.abs(hit.position.y - height) < 0.1)
end

function cases.many_rays()
  for _ = 1, 20 do room.ray(vec(0, 500, 0), vec(100, 500, 0)) end
end

function cases.many_heights()
  for x = 1, 1500 do room.height(x, 0) end
end

function cases.shoot(player)
  local victim = room.spawn("talker", { position = { 10, 0, 0 }, hp = 4 })
  player.entity:fire("arrow", victim)
  print("fired")
end

function cases.walk() room.spawn("talker"):go_to(vec(1, 0, 0)) end

function cases.nest()
  room.spawn("trap")
  room.spawn("nest")
end

function cases.move_rock() room.find("rock")[1].position = vec(50, 0, 0) end

function cases.emit(player)
  local talker = room.spawn("talker", { position = { 8, 0, 0 } })
  for _, value in ipairs({ 5, 0, 6, 13 }) do talker:emit("out", value, player.entity) end
end

function cases.tick(_, board)
  room.spawn("clock")
  board.ticking = true
end

function cases.relics(player, board)
  board.count = 42
  for i = 1, 2 do
    room.spawn("relic", { mass = i, position = { i, 0, 0 }, yaw = 1, owner = player })
  end
end

function cases.stay(_, board) board.motto = "stay" end

return cases
