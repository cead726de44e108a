# The game of script_*.c. Its command `play` runs a function of scripts/cases/.
format: 1
name: test
version: 7
lua: {hook_instructions: 400000, flush_instructions: 1000000, memory_mib: 2}
events: [ping]
webhooks: {results: "http://127.0.0.1:9/results"}
prefabs:
  hero: {script: hero}
  board:
    properties:
      count: int
      ticks: int
      ticking: bool
      level: {type: int, min: 0, max: 9}
      share: unit
      speed: float
      spot: vec3
      tint: color
      who: entity
      motto: text
      items: list
  rock:
    tags: [thing]
    properties: {mass: int, name: text}
  rare:
    pool: {prewarm: 1, room_quota: 1}
  talker:
    script: talker
    tags: [thing]
    properties:
      hp: {type: int, initial: 10, max: 10}
    outputs: {out: int}
    behaviours:
      health: {property: hp}
      collider: {radius: 1}
      chase: {speed: 20}
  ear:
    script: ear
    tags: [listener]
    properties: {last: int}
    inputs:
      in: {type: int, do: [require: {value: $value, min: 1, else: low}, set: {last: $value}]}
  arrow:
    script: talker
    behaviours: {homing: {speed: 100}, projectile: {damage: 4}}
  trap:
    script: talker
    behaviours: {zone: {radius: 2, tag: rock}}
  nest:
    script: talker
    behaviours: {spawner: {spawns: rock, every: 100ms, limit: 1}}
  clock:
    script: clock
    properties: {age: float}
  weed: {script: weed}
  stuck: {script: stuck}
  slow: {script: slow}
rooms:
  r:
    script: rules
    graph: g
    seats: 4
    spectators: 1
    teams: [red, blue]
    checkpoint: 1h
    seat_grace: 1s
    player: hero
    objects: [{name: board, prefab: board}, {name: ear, prefab: ear, at: [0, 0, 900]}]
    start: [set: {board.level: 3}]
    commands:
      play: {args: {case: text}}
      echo: {args: {n: int, at: vec3, who: entity, items: list}}
      both:
        args: {n: int}
        do: [require: {value: $n, min: 1, else: too low}, add: {board.count: 1}]
      gift: {by: server, args: {gold: int, tint: color, at: vec3}}
    jobs:
      note: {args: {n: {type: int, max: 99}, word: {type: text, default: hi}}}
      heavy: {args: {n: int}}
      wander: {}
      spin: {}
