return {
  activate = function(self) print("hero in", self.owner.account, self.team) end,
  release = function(self) print("hero out", self.owner.account) end,
}
