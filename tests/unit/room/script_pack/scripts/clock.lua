return { tick = function(self, dt) self.age = self.age + dt end }
