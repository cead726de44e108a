local battle = require("lib.battle")

return { died = battle.fall }
