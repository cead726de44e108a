return {
  tick = function()
    while true do end
  end,
}
