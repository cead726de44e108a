format: 1
nodes:
  player: {kind: object, tag: player}
  count: {kind: counter}
  wait: {kind: delay, ms: 3600000}
  meter: {kind: object, name: meter}
wires:
  - player.click -> count.in
  - count.out -> meter.total
  - player.note -> meter.sent
  - player.note -> wait.in
  - wait.out -> meter.late
