# The game of the example session in docs/protocol.md.
format: 1
name: pond
events: [splash]
prefabs:
  duck:
    properties:
      x: {type: float, min: -1, max: 1, control: true}
      z: {type: float, min: -1, max: 1, control: true}
      dives: int
    behaviours:
      walk: {speed: 5, x: x, z: z}
rooms:
  pond:
    player: {prefab: duck, at: [1, 0, 2]}
    commands:
      dive:
        args: {times: int}
        do:
          - add: {dives: $times}
          - event: {name: splash, value: $times}
          - reply: $dives
