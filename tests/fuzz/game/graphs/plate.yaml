format: 1
nodes:
  me: {kind: self}
  wait: {kind: delay, ms: 300}
wires:
  - me.pressed -> wait.in
  - wait.out -> me.lit
