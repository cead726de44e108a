local check, KEPT, BLOCK = require("check"), {}, ("x"):rep(15000)
local cases = {}

function cases.fail(_, board)
  board.count = 5
  error("a secret")
end

function cases.reject()
  math.random()
  pcall(room.reject, "not today")
  error("pcall caught it")
end

function cases.reject_late(_, board)
  board.count = 5
  room.reject("too late")
end

function cases.draw() math.random() end

function cases.keep() table.insert(KEPT, 1) end

function cases.bad_reply() return { gold = 1 } end

function cases.spin()
  while true do pcall(room.count, "rock") end
end

function cases.hoard()
  local hoard = {}
  for i = 1, 200 do hoard[i] = BLOCK .. i end
end

function cases.work()
  for _ = 1, 350000 do end
end

function cases.heavy_jobs()
  for n = 1, 10 do room.schedule("heavy", { with = { n = n } }) end
end

function cases.weed() room.spawn("weed") end

function cases.chatter()
  for i = 1, 30 do print("line", i) end
end

function cases.stuck()
  room.spawn("clock")
  for _ = 1, 5 do room.spawn("stuck") end
  room.schedule("spin", { every = "50ms" })
end

function cases.flood()
  for _ = 1, 100 do room.event("ping", BLOCK) end
end

function cases.crowd()
  for _ = 1, 5 do room.spawn("slow") end
end

function cases.fill(_, board)
  board.motto = "12345"
  check.fails("more than 128 MiB", check.set, board, "motto", "123456")
  check.equal(room.spawn("rock"), nil)
end

function cases.edges(_, board)
  local deep, items = {}, {}
  for _ = 2, 32 do deep = { deep } end
  room.webhook("results", deep)
  check.fails("nest only 32", room.webhook, "results", { deep })
  room.webhook("results", { ("x"):rep(262144 - 4) })
  check.fails("more than 262144 bytes", room.webhook, "results", { ("x"):rep(262144 - 3) })
  room.send(("r"):rep(128), "gift", { gold = 5, tint = "#010203", at = { 1, 2, 3 } })
  check.fails("128 bytes", room.send, ("r"):rep(129), "gift", { gold = 5 })
  room.remember(("a"):rep(256))
  check.fails("256 bytes", room.remember, ("a"):rep(257))
  board.motto = ("x"):rep(16384)
  check.fails("16", check.set, board, "motto", ("x"):rep(16385))
  for i = 1, 4096 do items[i] = i end
  board.items = items
  items[4097] = 0
  check.fails("4096", check.set, board, "items", items)
end

return cases
