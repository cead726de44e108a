local mill = {}

-- It runs past its budget, so that a checkpoint has a resting hook.
function mill.tick()
  while true do end
end

return mill
