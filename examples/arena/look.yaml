# yaml-language-server: $schema=../../editor/look.schema.json
format: 1
title: Arena
about: The benchmark's workload. Two hundred aircraft move and turn in every tick.
ground: "#6f9a62"

prefabs:
  drone:
    parts:
      - {model: plane.obj, size: 1.5}
      - {model: plane-team.obj, size: 1.5, color: "#ef7d32"}
    bar: {value: $hp, height: 2, width: 2}

  pilot:
    parts:
      - {model: plane.obj}
      - {model: plane-team.obj, color: team}
    bar: {value: $hp, height: 1.5, width: 1.5}

rooms:
  arena:
    title: Arena
    about: Steer among the drones.
    camera: {distance: 18, pitch: 15}
