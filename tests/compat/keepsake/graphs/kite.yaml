format: 1
nodes:
  born: {kind: constant, type: bool, value: true}
  wait: {kind: delay, ms: 3600000}
  kite: {kind: self}
wires:
  - born.out -> wait.in
  - wait.out -> kite.old
