return {
  activate = function(self)
    room.spawn("weed")
    self:release()
  end,
}
