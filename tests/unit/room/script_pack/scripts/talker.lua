local function tell(hook)
  return function(self, other) print(self.prefab, hook, other and other.prefab or "-") end
end

return {
  activate = tell("activate"),
  hit = tell("hit"),
  died = tell("died"),
  entered = tell("entered"),
  exited = tell("exited"),
  arrived = tell("arrived"),
  spawned = tell("spawned"),
  damaged = function(self, amount, source)
    print(self.prefab, "damaged", amount, source and source.prefab or "-")
  end,
  release = function(self) print(self.prefab, "release", self.alive) end,
}
