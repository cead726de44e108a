# Each lamp brightens and dims once in 3 s.
format: 1
nodes:
  wave: {kind: sine, ms: 3000, at: [0, 0]}
  lamp: {kind: self, at: [260, 0]}
wires:
  - wave.out -> lamp.brightness
