# One player, and a wide window of chunks that are costly to make.
format: 1
name: workers

terrain:
  seed: 7
  grid: 513
  height_scale: 400
  noise_scale: 2048
  octaves: 16
  gain: 0.4
  ridges: 0.5
  ridge_scale: 2048
  ridge_octaves: 16
  warp: 100
  warp_scale: 1024
  erosion: 0.5
  erosion_scale: 256
  window_radius: 6
  chunks_per_flush: 64

prefabs:
  player: {}

rooms:
  workers:
    player: {prefab: player}
