-- Soldiers and catapults, whether a spawner made them or a player bought them.
local army = require("lib.army")

return { activate = army.follow_banner }
