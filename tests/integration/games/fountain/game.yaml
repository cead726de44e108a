# Spawns drops as fast as the game's quota lets it, and lets players plant flags.
format: 1
name: fountain

prefabs:
  spout:
    behaviours:
      spawner: {spawns: drop, every: 50ms, count: 400}
  drop:
    pool: {prewarm: 64, room_quota: 700, game_quota: 2000}
    behaviours:
      lifetime: {after: 50ms}
  player: {}
  flag:
    pool: {prewarm: 2}
    client_spawn: {range: 10, limit: 1}

rooms:
  # The drops are out of the players' sight, so that a slow client does not hold the test up.
  basin:
    player: player
    interest: 20
    checkpoint: 200ms
    objects:
      - {name: spout, prefab: spout, at: [1000, 0, 0]}
  lawn:
    player: player
    teams: [red, blue]
