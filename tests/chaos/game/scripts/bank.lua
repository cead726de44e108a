local append = require("chain")
local bank = { commands = {}, jobs = {} }

-- Times are floats of seconds here, and whole milliseconds in the room.
local ROUNDING = 0.001

local function now(utc)
  return utc and room.utc() or room.time()
end

function bank.commands.enter(args)
  local book, amount = room.object("book"), args.amount
  append(book, amount)

  local utc, after = amount % 2 == 0, amount % 5
  room.schedule("mature", {
    after = after,
    clock = utc and "utc" or "room",
    with = { amount = amount, utc = utc, due = now(utc) + after },
  })
  book:emit("click", true)
  book:emit("entered", amount)
  room.send("vault-of-" .. room.name(), "enter", { amount = amount }, { kind = "vault" })
  room.webhook("journal", { bank = room.name(), position = book.entries, amount = amount })
  return book.entries
end

function bank.jobs.mature(args)
  local book = room.object("book")
  book.jobs = book.jobs + 1
  book.job_sum = book.job_sum + args.amount
  if now(args.utc) < args.due - ROUNDING then book.early_jobs = book.early_jobs + 1 end
end

return bank
