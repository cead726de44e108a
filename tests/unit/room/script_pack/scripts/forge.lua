local FIELDS = { position = vec(1, 0, 2) }

return {
  tick = function(self)
    local spark = room.spawn("spark", FIELDS)
    spark.yaw = self.yaw + 1
    spark:release()
  end,
}
