# yaml-language-server: $schema=editor/game.schema.json
# Players walk about a flat field and pick up coins. The rules are in scripts/field.lua.
format: 1
name: "new-game"

events: [collected]

prefabs:
  player:
    properties:
      # A control is written by the player's inputs.
      move_x: {type: float, min: -1, max: 1, control: true}
      move_z: {type: float, min: -1, max: 1, control: true}
      speed: {type: float, initial: 6}
      coins: int
    behaviours:
      walk: {speed: $speed, x: move_x, z: move_z}

  coin:
    pool: {prewarm: 16}
    behaviours:
      lifetime: {after: 20s}

rooms:
  field:
    script: field
    seats: 8
    player: {prefab: player, spread: [5, 0, 5]}
    commands:
      home: {}
    jobs:
      drop: {}

bots:
  controls:
    move_x: {every: 1s}
    move_z: {every: 1s}
  commands:
    home: {every: 5s}
