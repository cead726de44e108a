# The door opens when both plates are lit. A plate stays lit for 4 s after it is left, so one quick
# player can light both. The door closes 5 s after it opens.
format: 1
nodes:
  left: {kind: object, tag: left_plate, at: [0, 80]}
  right: {kind: object, tag: right_plate, at: [0, 260]}
  left_held: {kind: hold, ms: 4000, at: [260, 80]}
  right_held: {kind: hold, ms: 4000, at: [260, 260]}
  left_light: {kind: object, tag: left_plate, at: [520, 0]}
  both: {kind: and, at: [520, 160]}
  right_light: {kind: object, tag: right_plate, at: [520, 340]}
  opened: {kind: latch, at: [780, 160]}
  door: {kind: self, at: [1040, 80]}
  closer: {kind: delay, ms: 5000, at: [1040, 260]}
wires:
  - left.pressed -> left_held.in
  - right.pressed -> right_held.in
  - left_held.out -> left_light.lit
  - right_held.out -> right_light.lit
  - left_held.out -> both.a
  - right_held.out -> both.b
  - both.out -> opened.set
  - opened.out -> door.open
  - opened.out -> closer.in
  - closer.out -> opened.reset
