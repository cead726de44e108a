-- Each account has one base: the persistent room "base-ACCOUNT".
local bases = {}

-- The account whose base has this name, or nil if it is no base's name.
function bases.account(name)
  return name:match("^base%-(.+)$")
end

-- With `kind`, the first message to a base creates it.
function bases.send(account, command, args)
  room.send("base-" .. account, command, args, { kind = "base" })
end

return bases
