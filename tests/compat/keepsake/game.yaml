# The game in the stored data and the sessions. The same checks run on every release's copy of it,
# so add to it, and change nothing that they use. No delay is under an hour: nothing happens until
# a test moves the clock.
format: 1
name: keepsake

events: [rang]

terrain: {seed: 7, grid: 5, cell_size: 8, height_scale: 6, noise_scale: 40}

# A name that never resolves. The tests take its requests as a proxy.
webhooks:
  results: {url: "http://backend.invalid/results", give_up: 30d}

lua: {hook_instructions: 100000}

prefabs:
  visitor:
    properties:
      lean: {type: float, min: -1, max: 1, control: true}
      steps: int
    outputs:
      click: {type: bool, pulse: true}
      note: int
  chest:
    properties:
      open: bool
      glow: unit
      weight: float
      gold: int
      corner: vec3
      paint: color
      keeper: entity
      motto: text
      things: list
      rings: list
      clicks: int
      late: int
    inputs:
      clicks: {type: int, do: [set: {clicks: $value}]}
      late: {type: int, do: [add: {late: $value}]}
  kite:
    pool: {prewarm: 4, game_quota: 100}
    client_spawn: {}
    graph: kite
    properties: {old: bool}
    inputs:
      old: {type: bool, do: [set: {old: $value}]}
    behaviours:
      lifetime: {after: 10d}
  moth:
    pool: {}
  relic: {properties: {age: int}} # A forced deploy takes this away.

rooms:
  house:
    persistent: true
    seat_grace: 5d
    spectators: 2
    teams: [red, blue]
    player: visitor
    objects: [{name: chest, prefab: chest, at: [3, 1, -2], yaw: 90}]
    graph: house
    script: house
    jobs:
      ring: {args: {name: text}}
    commands:
      step: {durable: true, do: [add: {steps: 1}, reply: $steps]}
      click: {do: [emit: {click: true}]}
      note: {args: {value: int}, do: [emit: {note: $value}]}
      lean: {do: [reply: $lean]}
      shout: {args: {words: text}, do: [event: {name: rang, value: $words}]}
      refuse: {do: [require: {value: $steps, min: 1000, else: not yet}]}
      lock: {do: [lock: true]}
      store:
        args: {a: bool, b: unit, c: float, d: int, e: vec3, f: color, g: text, h: list}
        do:
          - set: {chest.open: $a, chest.glow: $b, chest.weight: $c, chest.gold: $d}
          - set: {chest.corner: $e, chest.paint: $f, chest.motto: $g, chest.things: $h}
          - reply: $h
      furnish: {}
      hatch: {}
      peek: {}
      pay: {args: {to: text, gold: int}}
      win: {}
      deposit:
        by: server
        args: {gold: int}
        do: [add: {chest.gold: $gold}, reply: $chest.gold]

  mill:
    seats: 0
    autostart: true
    script: mill
