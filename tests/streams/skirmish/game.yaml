# For the recorded streams: teams, a change of owner, and every type of value.
format: 1
name: skirmish
events: [told]
prefabs:
  captain:
    properties:
      x: {type: float, min: -1, max: 1, control: true}
      z: {type: float, min: -1, max: 1, control: true}
    behaviours:
      walk: {speed: 8, x: x, z: z}
  keep:
    properties:
      open: bool
      morale: {type: unit, initial: 1}
      heat: float
      gold: {type: int, initial: 5, visible: owner}
      rally: vec3
      banner: {type: color, initial: "#102030"}
      foe: entity
      motto: text
      stores: list
  scout: {}
rooms:
  field:
    script: field
    teams: [red, blue]
    precision: 0.01
    player: captain
    objects: [{name: keep, prefab: keep, at: [-2000000000, 3, 2000000000]}]
    commands: {fill: {}, seize: {}, tell: {}, relieve: {}, leap: {}, win: {}}
