# A little of everything, for the fuzz targets. support/store.c makes a second version of it.
format: 1
name: toy
version: 1
events: [rang]
webhooks: {results: "https://backend.test/results"}
lua: {hook_instructions: 20000, flush_instructions: 50000}
terrain:
  grid: 5
  cell_size: 8
  window_radius: 1
  materials: {grass: {color: "#5f8f45"}, rock: {color: "#86735a", min_slope: 17}}
  props: {tree: {density: 20, materials: [grass], color: "#2f5d34"}}
  clearings: [{x: 0, z: 0, radius: 4}]
prefabs:
  hero:
    properties:
      x: {type: float, min: -1, max: 1, control: true}
      z: {type: float, min: -1, max: 1, control: true}
      said: text
      secret: {type: text, visible: owner}
    outputs: {out: unit}
    behaviours: {walk: {speed: 40, x: x, z: z}, ground: {}, collider: {radius: 1, solid: true}}
  board:
    global: true
    tags: [listener]
    properties: {count: int, lit: bool, tint: color, spot: vec3, who: entity, items: list, old_name: float}
    inputs: {in: {type: unit, do: [add: {count: 1}]}}
  box:
    client_spawn: {range: 50, limit: 4}
    pool: {prewarm: 1, room_quota: 6}
    properties: {hp: {type: int, initial: 9}, goal: vec3, secret: {type: text, visible: owner}}
    behaviours: {health: {property: hp}, collider: {radius: 1}, chase: {speed: 3, to: $goal}}
  arrow:
    pool: {prewarm: 2, room_quota: 8}
    behaviours: {homing: {speed: 20}, projectile: {damage: 4}, lifetime: {after: 300ms}}
  tower:
    behaviours:
      target: {tag: box, range: 30}
      turret: {fires: arrow, every: 100ms, range: 30}
      spawner: {spawns: box, every: 150ms, limit: 2, offset: [3, 0, 0]}
  drone:
    properties: {turn: {type: float, initial: 1}, step: int}
    behaviours:
      steer: {speed: 2, turn: turn}
      hover: {height: 5, bank: 2}
      cycle: {property: step, every: 100ms, min: 0, max: 2}
  animal:
    tags: [listener]
    properties: {fleeing: bool, lean: float, push: {type: vec3, initial: [1, 0, 0]}}
    inputs: {in: unit}
    behaviours:
      flee: {on: in, speed: 4, for: 500ms, flag: fleeing}
      sway: {on: in, property: lean, period: 400ms, fade: 1s}
      velocity: {property: push}
  plate:
    graph: plate
    properties: {load: int}
    inputs: {lit: bool}
    outputs: {pressed: bool}
    behaviours:
      zone: {tag: hero, radius: 3, property: load, occupied: pressed}
      path: {points: [[0, 0, 0], [2, 0, 2]], speed: 9, loop: true}
rooms:
  play:
    script: rules
    graph: room
    seats: 2
    spectators: 1
    teams: [red, blue]
    interest: 20
    checkpoint: 200ms
    seat_grace: 1s
    persistent: true
    player: {prefab: hero, spread: [1, 0, 1]}
    objects:
      - {name: board, prefab: board}
      - {prefab: tower, team: red, at: [5, 0, 5]}
      - {prefab: drone}
      - {prefab: animal, at: [2, 0, 0]}
      - {name: plate, prefab: plate}
    jobs:
      ring: {args: {n: int}, do: [add: {board.count: $n}, event: {name: rang, value: $n}]}
    commands:
      count: {durable: true, args: {n: int}, do: [add: {board.count: $n}, reply: $board.count]}
      fire: {args: {power: unit}, do: [emit: {out: $power}]}
      say: {args: {text: text}, do: [set: {said: $text, secret: $text}]}
      paint:
        args: {lit: bool, tint: color, spot: vec3, who: entity, items: list, n: float}
        do: [set: {board.lit: $lit, board.tint: $tint, board.spot: $spot, board.who: $who, board.items: $items, board.old_name: $n}]
      once: {args: {name: text, ms: int}, do: [schedule: {job: ring, name: $name, after: $ms, clock: utc, with: {n: 1}}]}
      every: {args: {ms: int}, do: [schedule: {job: ring, name: beat, every: $ms, with: {n: 1}}]}
      move: {args: {name: text, ms: int}, do: [reschedule: {name: $name, after: $ms}, remaining_ms: $name]}
      jump: {args: {to: vec3}}
      post: {args: {to: text, items: list}}
      gift: {by: server, args: {items: list}, do: [set: {board.items: $items}]}
      lock: {by: host, args: {on: bool}, do: [lock: $on]}
      cancel: {args: {name: text}, do: [cancel: $name]}
      kick: {args: {who: int}, do: [kick: $who]}
      finish: {do: [finish: 7]}
  lobby:
    commands:
      gift: {by: server, args: {items: list}, do: [reply: 1]}
