# One durable command sets off a job, two signals, a message and a webhook, and each of those is
# summed where it lands. history.py holds the sums against what the players were told.
format: 1
name: ledger

webhooks:
  journal: http://receiver.invalid/ # Receiver.derive replaces it

terrain: {seed: 1, grid: 9, cell_size: 1, height_scale: 4, noise_scale: 32, octaves: 2}

prefabs:
  walker:
    properties:
      x: {type: float, min: -1, max: 1, control: true}
      z: {type: float, min: -1, max: 1, control: true}
      counter: {type: int, visible: owner}
    behaviours:
      walk: {speed: 4, x: x, z: z}
      ground: {}
  book:
    global: true
    properties:
      entries: int
      chain: int
      jobs: int
      job_sum: int
      early_jobs: int
      clicks: int
      echoes: int
      echo_sum: int
    outputs:
      click: {type: bool, pulse: true}
      entered: int
    inputs:
      clicks: {type: int, do: [set: {clicks: $value}]}
      echo: {type: int, do: [add: {echoes: 1, echo_sum: $value}]}
  copy:
    properties: {entries: int, chain: int}
  spout:
    behaviours:
      spawner: {spawns: drop, every: 200ms, count: 3}
  drop:
    pool: {prewarm: 4, room_quota: 24, game_quota: 120}
    behaviours:
      lifetime: {after: 700ms}

rooms:
  bank:
    persistent: true
    seat_grace: 10m
    flush: 100ms
    player: walker
    objects: [{name: book, prefab: book}, {name: spout, prefab: spout}]
    graph: bank
    script: bank
    commands:
      enter: {durable: true, args: {amount: int}}
    jobs:
      mature: {args: {amount: int, utc: bool, due: float}}

  # Each bank's messages make one, and wake it.
  vault:
    persistent: true
    seats: 0
    flush: 100ms
    objects: [{name: copy, prefab: copy}]
    script: vault
    commands:
      enter: {by: server, args: {amount: int}}

  match: &match
    seats: 3
    spectators: 1
    seat_grace: 1s
    flush: 100ms
    interest: 30
    player: walker
    objects: [{name: spout, prefab: spout}]
    commands:
      count: {durable: true, do: [add: {counter: 1}]}
      finish: {do: [finish]}

  # For `roomwire bots`.
  yard: {<<: *match, seat_grace: 10m}

bots:
  room: yard
  controls: {x: {every: 2s}, z: {every: 3s}}
  durable: {command: count, counter: counter, every: 300ms}
