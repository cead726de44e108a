# Players walk on endless hills. A tower shoots homing arrows at them, and each carries an EMP gun,
# which graphs/emp.yaml wires to a flower, an animal and a radio. Two pressure plates open a door
# (graphs/puzzle.yaml), beside which a lamp glows and fades (graphs/lamp.yaml).
format: 1
name: meadow

events: [emp]

terrain:
  seed: 1
  grid: 65
  cell_size: 1
  height_scale: 20
  noise_scale: 160
  octaves: 4
  gain: 0.38
  ridges: 0.25
  ridge_scale: 400
  ridge_octaves: 3
  warp: 24
  erosion: 0.7
  erosion_scale: 48
  materials:
    grass: {color: "#5f8f45"}
    lush: {color: "#4c7f3e", max_height: -6}
    heath: {color: "#8a9455", min_height: 6}
    earth: {color: "#86735a", min_slope: 17}
  props:
    tree: {density: 70, cluster_size: 50, materials: [grass, lush], min_size: 0.7, max_size: 1.4, color: "#2f5d34"}
    boulder: {density: 12, min_size: 0.4, max_size: 1.6, color: "#8b8680"}
  clearings:
    - {x: 0, z: 0, radius: 20} # round the tower
  window_radius: 1 # 3 x 3 chunks follow each player

prefabs:
  player:
    properties:
      move_x: {type: float, min: -1, max: 1, control: true}
      move_z: {type: float, min: -1, max: 1, control: true}
      counter: {type: int, visible: owner}
      power: {type: unit, initial: 0.6, visible: server}
    outputs:
      emp: unit
    behaviours:
      walk: {speed: 6, x: move_x, z: move_z}
      ground: {}

  tower:
    behaviours:
      ground: {}
      turret: {fires: arrow, tag: player, every: 400ms, range: 150, muzzle: [0, 2, 0]}

  arrow:
    pool: {prewarm: 8, room_quota: 64}
    behaviours:
      homing: {speed: 5, stop_within: 0.05}
      lifetime: {after: 1.3s}

  flower:
    properties:
      sway: float  # degrees
    inputs:
      sway: unit
    behaviours:
      ground: {}
      sway: {on: sway, property: sway, scale: 60, period: 1.2s, fade: 4s}

  animal:
    properties:
      fleeing: bool
      homeward: {type: float, visible: server} # its speed on the way home
    inputs:
      scare:
        type: bool
        do:
          - set: {homeward: 0}
    behaviours:
      chase: {speed: $homeward, to: [6, 0, 6]}
      flee: {on: scare, speed: 4, for: 1.5s, flag: fleeing}
      ground: {}

  radio:
    properties:
      on: {type: bool, initial: true}
    inputs:
      power:
        type: bool
        do:
          - set: {on: $value}
    behaviours:
      ground: {}

  left_plate: &plate
    properties:
      load: int # how many stand on it
      lit: bool
    inputs:
      lit:
        type: bool
        do:
          - set: {lit: $value}
    outputs:
      pressed: bool
    behaviours:
      ground: {}
      zone: {tag: player, radius: 1.2, property: load, occupied: pressed}

  right_plate: *plate

  door:
    graph: puzzle
    properties:
      open: bool
    inputs:
      open:
        type: bool
        do:
          - set: {open: $value}
    behaviours:
      ground: {}

  lamp:
    graph: lamp
    properties:
      brightness: unit
    inputs:
      brightness:
        type: unit
        do:
          - set: {brightness: $value}
    behaviours:
      ground: {}

rooms:
  meadow:
    seats: 16
    spectators: 8
    interest: 200
    # Four chunks meet at the origin, so a short walk crosses a border.
    player: {prefab: player, at: [2, 0, 2], spread: [1, 0, 1]}
    objects:
      - {name: tower, prefab: tower, at: [0, 0, 0]}
      - {name: flower, prefab: flower, at: [5, 0, 1], yaw: 100}
      - {name: animal, prefab: animal, at: [6, 0, 6], yaw: 150}
      - {name: radio, prefab: radio, at: [1, 0, 5], yaw: 70}
      - {name: left_plate, prefab: left_plate, at: [8.5, 0, -4]}
      - {name: right_plate, prefab: right_plate, at: [14, 0, -4]}
      - {name: door, prefab: door, at: [12, 0, -9], yaw: -90}
      - {name: lamp, prefab: lamp, at: [8.5, 0, -9]}
    graph: emp
    commands:
      fire_emp:
        do:
          - emit: {emp: $power}
          - event: {name: emp, value: $power}
      reset: # The flower comes to rest by itself.
        do:
          - set: {radio.on: true, animal.homeward: 5}
      count:
        durable: true
        do:
          - add: {counter: 1}
          - reply: $counter

bots:
  controls:
    move_x: {every: 2s}
    move_z: {every: 3s}
  commands:
    fire_emp: {every: 2s}
  durable: {command: count, counter: counter}
