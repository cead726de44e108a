# The game that the simulator plays. Each room notes all that happens to it in its book's journal,
# which the checks read from the checkpoints. game/versions.c makes later versions of this file.
format: 1
name: sim
version: 1

webhooks:
  reports: http://receiver.invalid/reports

terrain:
  seed: 1
  grid: 5
  cell_size: 4
  octaves: 1
  window_radius: 1

prefabs:
  walker:
    properties:
      x: {type: float, min: -1, max: 1, control: true}
      z: {type: float, min: -1, max: 1, control: true}
      last_deed: {type: int, visible: owner}
    behaviours:
      walk: {speed: 6, x: x, z: z}

  book:
    global: true
    script: book
    properties:
      journal: {type: list, visible: server}
      entries: int
      beats: int
      counted: int
      added_in_1: {type: int, initial: 7}
    outputs:
      rung: int
      struck: {type: bool, pulse: true}
    inputs:
      heard: int
      echoed: int
      counted:
        type: int
        do:
          - set: {counted: $value}

  spark:
    pool: {prewarm: 2, room_quota: 12, game_quota: 24}
    properties:
      deed: int
    behaviours:
      lifetime: {after: 500ms}

  mine:
    pool: {}
    client_spawn: {limit: 3}

rooms:
  farm: &farm
    persistent: true
    flush: 100ms
    tick: 100ms
    seat_grace: 3s
    interest: 12
    script: room
    graph: bell
    player: {prefab: walker, spread: [8, 0, 8]}
    objects: [{name: book, prefab: book}]
    commands:
      deposit: {args: {deed: int}}
      plant: {args: {deed: int, after_ms: int}}
      plant_utc: {args: {deed: int, after_ms: int}}
      uproot: {args: {deed: int, plant: int}}
      ring: {args: {deed: int}}
      mail: {args: {deed: int, farm: int}}
      report: {args: {deed: int}}
      scatter: {args: {deed: int, count: int}}
      finish: {args: {deed: int}}
      wave: {do: [{reply: true}]}
      order: {by: server, args: {deed: int}}
      receive: {by: server, args: {deed: int}}
    jobs:
      ripen: {args: {deed: int, utc: bool}}
      poke: {args: {deed: int, spark: int}}
      beat: {}

  match:
    <<: *farm
    persistent: false
    interest: 0
