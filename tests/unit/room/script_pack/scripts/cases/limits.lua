local KEPT = {}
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
  for i = 1, 100 do hoard[i] = ("x"):rep(40000) .. i end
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

local SPARK = { position = vec(1, 0, 2) }

function cases.sparks()
  for _ = 1, 4 do room.spawn("spark", SPARK):release() end
end

return cases
