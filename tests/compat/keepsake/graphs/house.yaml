format: 1
nodes:
  visitor: {kind: object, tag: visitor}
  count: {kind: counter}
  wait: {kind: delay, ms: 3600000}
  chest: {kind: object, name: chest}
wires:
  - visitor.click -> count.in
  - count.out -> chest.clicks
  - visitor.note -> wait.in
  - wait.out -> chest.late
