# yaml-language-server: $schema=../../editor/game.schema.json
# Up to four castles send armies at one another, and the last one standing wins. See README.md.
format: 1
name: fortress

events: [fallen]

webhooks:
  # Put your backend here. Under Compose, the host is host.docker.internal.
  results: {url: "http://127.0.0.1:8090/fortress/results", give_up: 10m}

prefabs:
  # A match's state and settings. Scripts keep nothing in variables, so this is where they look.
  referee:
    properties:
      phase: {type: text, initial: waiting}  # then countdown, battle, crumbling and over
      phase_ends: float                      # in seconds of room time; 0 if it has no set end
      players_needed: {type: int, initial: 2, min: 1, max: 4}
      countdown: {type: float, initial: 10, min: 0}       # seconds
      crumble_after: {type: float, initial: 180, min: 0}  # seconds
      crumble: {type: int, initial: 30, min: 1}           # damage a second
      income: {type: int, initial: 8}                     # supplies a second
      squad_price: {type: int, initial: 30}
      catapult_price: {type: int, initial: 60}

  castle:
    script: castle
    properties:
      hp: {type: int, initial: 2000, min: 0, max: 2000}
      supplies: {type: int, initial: 60, min: 0, max: 300, visible: owner}
      banner: vec3                    # where its army marches
      power: {type: int, initial: 4}  # the damage of its arrows, and of its soldiers'
      place: int                      # 0 while it stands; 1 for the winner
      prize: int                      # the gold that its place won
      spawn_ms: {type: int, visible: server}  # 0 keeps the spawner idle
    behaviours:
      health: {property: hp, release: false}  # a ruin stays
      collider: {radius: 3, solid: true}
      spawner:
        spawns: soldier
        every: $spawn_ms
        limit: 20
        offset: [5, 0, 0]
        spread: [1, 0, 2]
        copy: [power]
      turret: {fires: arrow, tag: unit, every: 500ms, range: 12, copy: [power]}

  # It shows a castle's banner on the field.
  flag: {}

  # It pays double income to a team that has it to itself.
  mine:
    properties:
      reach: {type: float, initial: 6}
      holder: text  # a team's name, or ""

  # It marches to its goal, and stops to shoot at whatever it meets.
  soldier:
    script: unit
    tags: [unit]
    pool: {prewarm: 64, room_quota: 256}
    properties:
      hp: {type: int, initial: 24, min: 0, max: 24}
      power: {type: int, visible: server}
      goal: {type: vec3, visible: server}
    behaviours:
      health: {property: hp}
      collider: {radius: 0.5}
      target: {tag: unit, range: 10, else: castle, else_range: 14}
      chase: {speed: 4, stop_within: 8, to: $goal}
      turret: {fires: arrow, every: 1s, range: 9, copy: [power]}

  # It outranges a castle, and is helpless against soldiers.
  catapult:
    script: unit
    tags: [unit]
    pool: {prewarm: 8, room_quota: 256}
    properties:
      hp: {type: int, initial: 60, min: 0, max: 60}
      goal: {type: vec3, visible: server}
    behaviours:
      health: {property: hp}
      collider: {radius: 1}
      target: {tag: castle, range: 20}
      chase: {speed: 2.5, stop_within: 17, to: $goal}
      turret: {fires: boulder, every: 3s, range: 18}

  arrow:
    pool: {prewarm: 64}
    properties:
      power: {type: int, visible: server}
    behaviours:
      homing: {speed: 20}
      projectile: {damage: $power}
      lifetime: {after: 1s}

  boulder:
    pool: {prewarm: 8}
    behaviours:
      projectile: {speed: 12, damage: 50, radius: 0.5, hits: castle}
      lifetime: {after: 2s}

  # All that a player keeps between matches.
  vault:
    properties:
      gold: {type: int, min: 0, visible: owner}
      level: {type: int, min: 0, max: 5}
      price: {type: int, initial: 100}  # of the next level; 0 if there is none
      ready_at: float                   # when the upgrade ends, in UTC seconds; 0 if there is none

rooms:
  match:
    script: match
    seats: 4
    spectators: 16
    teams: [red, blue, green, yellow]
    precision: 0.01
    objects:
      - {name: referee, prefab: referee}
      - {name: mine, prefab: mine}
      # Each castle is named after its team, and faces the middle.
      - {name: red, team: red, prefab: castle, at: [-20, 0, -20], yaw: 45}
      - {name: blue, team: blue, prefab: castle, at: [20, 0, 20], yaw: -135}
      - {name: green, team: green, prefab: castle, at: [20, 0, -20], yaw: 135}
      - {name: yellow, team: yellow, prefab: castle, at: [-20, 0, 20], yaw: -45}
    commands:
      begin: {by: host}
      march: {args: {to: vec3}}
      recruit: {}
      build: {}
      arm: {by: server, args: {level: int}}  # a base's answer to `muster`
    jobs:
      begin: {}
      payday: {}
      crumble: {}

  base:
    script: base
    persistent: true
    seats: 1
    spectators: 4
    objects:
      - {name: vault, prefab: vault}
    commands:
      upgrade: {durable: true}
      muster: {by: server}
      deposit:
        by: server
        args: {gold: {type: int, min: 1}}
        do:
          - add: {vault.gold: $gold}
          - reply: $vault.gold
    jobs:
      upgraded: {}

bots:
  commands:
    recruit: {every: 8s}
    build: {every: 3s}
