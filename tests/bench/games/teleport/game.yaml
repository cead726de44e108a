# One command sends the first `movers` players to land that nobody has seen.
format: 1
name: teleport

terrain:
  seed: 7

prefabs:
  player:
    behaviours:
      ground: {}

rooms:
  teleport:
    script: teleport
    flush: 50ms
    seats: 256
    interest: 100
    player: {prefab: player, spread: [5000, 0, 5000]}
    commands:
      scatter:
        args: {movers: int, row: int}
