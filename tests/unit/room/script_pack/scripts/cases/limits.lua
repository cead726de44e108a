local KEPT, BLOCK = {}, ("x"):rep(15000)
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

return cases
