format: 1
nodes:
  gun: {kind: object, tag: hero}
  wait: {kind: delay, ms: 120}
  shots: {kind: counter}
  ears: {kind: object, tag: listener}
wires:
  - gun.out -> wait.in
  - gun.out -> shots.in
  - wait.out -> ears.in
  - shots.out -> ears.in
