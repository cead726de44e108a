local check = require("check")
local equal, fails = check.equal, check.fails
local cases = {}

function cases.players(ann)
  local bob = room.player("bob")
  check.list(room.players(), { ann, bob })
  check.list({ ann.number, ann.account, ann.name, ann.team, ann.entity.team },
    { 1, "ann", "ann", "red", "red" })
  check.list({ ann.seated, ann.connected, ann.host }, { true, true, true })
  check.list({ bob.seated, bob.connected, bob.host }, { true, false, false })
  equal(room.player(2), bob)
  equal(room.player(99) or room.player("nobody"), nil)
  check.list(room.teams(), { "red", "blue" })
  fails('did you mean "account"', function() return ann.acount end)
  return bob
end

function cases.remember(ann)
  local zoe = room.remember("zoe")
  equal(room.remember("ann"), ann)
  equal(zoe.seated or zoe.team or zoe.entity, nil)
  room.spawn("rock", { owner = zoe })
  room.remember("idle")
  fails("an account is", room.remember, "")
end

function cases.remembered()
  equal(room.player("idle"), nil)
  equal(room.find("rock")[1].owner.account, "zoe")
  room.find("rock")[1]:release()
end

function cases.forgotten() equal(room.player("zoe"), nil) end

function cases.errand()
  room.schedule("note", { after = "5s", with = { n = 1 }, player = room.remember("zoe") })
end

function cases.kick()
  room.kick(room.player("bob"))
  print("kicked", room.player("bob").seated)
end

function cases.unlock() room.lock(false) end

function cases.events(player, board)
  room.event("ping", 1)
  room.event("ping", 2, { to = player, entity = board })
  room.event("ping", 3, { to = room.remember("zoe") })
  fails('did you mean "ping"', room.event, "pign")
end

function cases.finish(_, board)
  room.finish(7)
  room.spawn("talker")
  board.count = 1
end

function cases.commit() room.commit() end

function cases.facts()
  equal(room.name(), "a")
  assert(room.time() > 0 and room.time() < 1 and math.abs(room.utc() - 1800000000) < 1)
  equal(room.random(4, 4), 4)
end

function cases.schedule(player)
  room.schedule("note", { after = 0.2, with = { n = 1 }, player = player })
  room.schedule("note", { every = "300ms", name = "beat", with = { n = 2, word = "ho" } })
  room.schedule("note", { after = "8h", clock = "utc", name = "far", with = { n = 3 } })
  room.schedule("note", { name = "never", with = { n = 4 } })
  equal(room.remaining("far"), 8 * 3600)
  check.list({ room.reschedule("far", 0.4), room.reschedule("none", 1) }, { true, false })
  check.list({ room.cancel("never"), room.cancel("never") }, { true, false })
  equal(room.remaining("never"), nil)
  fails("needs the argument n", room.schedule, "note")
  fails("n must be from", room.schedule, "note", { with = { n = 100 } })
  fails('unknown argument "zzz"', room.schedule, "note", { with = { n = 1, zzz = 1 } })
  fails("with its unit", room.schedule, "wander", { after = "soon" })
  fails("after must be from", room.schedule, "wander", { after = -1 })
  fails("every must be from", room.schedule, "wander", { every = 0 })
  fails('did you mean "after"', room.schedule, "wander", { aftr = 1 })
end

function cases.wander() room.schedule("wander", { name = "wander", every = "100ms" }) end

function cases.webhook(player, board)
  local loop = {}
  loop.again = loop
  fails("nest only 32", room.webhook, "results", loop)
  fails("1 to n, or all strings", room.webhook, "results", { 1, a = 2 })
  fails("cannot hold a function", room.webhook, "results", { print })
  fails("finite", room.webhook, "results", { 1 / 0 })
  fails("UTF-8", room.webhook, "results", { "\xff" })
  fails('did you mean "results"', room.webhook, "result", {})
  room.webhook("results",
    { z = { 1, 0.1, true }, a = 'é"\\\n', empty = {}, at = vec(1, 2, 3.5), by = player, on = board })
end

function cases.large_webhook() room.webhook("results", { ("x"):rep(300000) }) end

function cases.send()
  fails("no kind of room has a command", room.send, "a", "gfit")
  fails("gold must be a number", room.send, "a", "gift", { gold = "much" })
  room.send("a", "gift", { gold = 5, tint = "#010203", at = { 1, 2, 3 } }, { kind = "r" })
end

return cases
