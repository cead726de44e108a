return {
  tick = function()
    for _ = 1, 350000 do end
  end,
}
