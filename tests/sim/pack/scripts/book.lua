local note = require("note")
local book = { inputs = {} }

function book.inputs.heard(_, deed) note("heard", deed) end

function book.inputs.echoed(_, deed) note("echoed", deed) end

return book
