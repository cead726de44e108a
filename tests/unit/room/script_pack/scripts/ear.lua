local ear = { inputs = {} }

ear.inputs["in"] = function(self, value, cause)
  if value == 13 then room.reject("unlucky") end
  print("in", self.last, value, cause.source.prefab, cause.instigator.prefab, cause.position.x)
end

return ear
