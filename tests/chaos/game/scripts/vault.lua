local append = require("chain")
local vault = { commands = {} }

function vault.commands.enter(args)
  append(room.object("copy"), args.amount)
end

return vault
