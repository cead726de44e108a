# yaml-language-server: $schema=../../editor/look.schema.json
format: 1
title: Meadow
about: Walk endless hills, dodge a tower's homing arrows, and see what an EMP does to the neighbours.

prefabs:
  player:
    parts:
      - {model: player.obj}
      - {model: player-team.obj, color: team}
      - {model: leg.obj, at: [0, 0.55, 0.14], swing: 45}
      - {model: leg.obj, at: [0, 0.55, -0.14], swing: -45}
    label: {height: 1.85}

  tower:
    parts: [{model: tower.obj}]

  arrow:
    parts: [{model: arrow.obj, glow: 0.2}]

  flower:
    parts: [{model: flower.obj, size: 1.3, tilt: $sway}]

  animal:
    parts:
      - {model: rabbit.obj, hop: $fleeing}
      # An exclamation mark.
      - {shape: cone, size: [0.2, 0.5, 0.2], at: [0.3, 2.6, 0], turn: [180, 0, 0], color: "#ff5a45", glow: 1, show: $fleeing}
      - {shape: sphere, size: 0.16, at: [0.3, 2.22, 0], color: "#ff5a45", glow: 1, show: $fleeing}

  radio:
    parts:
      - {model: radio.obj}
      # While it plays, its dial is lit and notes dance round it. Then it smokes.
      - {shape: box, size: [0.46, 0.09, 0.7], at: [0, 0.96, 0], color: "#ffb02e", glow: 1, show: $on}
      - {model: note.obj, at: [0, 1.4, 0], color: "#ffd84d", glow: 0.8, spin: 70, hop: $on, grow: $on}
      - {model: note.obj, at: [0, 1.7, 0], turn: [0, 120, 0], color: "#ff8fc0", glow: 0.8, spin: 70, grow: $on}
      - {model: note.obj, at: [0, 1.6, 0], turn: [0, 240, 0], color: "#7fe3ff", glow: 0.8, spin: 70, hop: $on, grow: $on}
      - {shape: box, size: [0.46, 0.09, 0.7], at: [0, 0.96, 0], color: "#24252b", hide: $on}
      - {shape: sphere, size: 0.35, at: [0, 1.4, -0.1], color: "#3c3f47", opacity: 0.8, spin: 60, hide: $on}
      - {shape: sphere, size: 0.5, at: [0.1, 1.75, 0.05], color: "#555963", opacity: 0.65, spin: -40, hide: $on}
      - {shape: sphere, size: 0.7, at: [0.25, 2.25, -0.1], color: "#757a85", opacity: 0.45, spin: 30, hide: $on}

  left_plate: &plate
    parts:
      - {shape: cylinder, size: [2.4, 0.5, 2.4], at: [0, -0.15, 0], color: "#77736d"}
      - {shape: cylinder, size: [1.9, 0.2, 1.9], at: [0, 0.15, 0], color: "#b0563f", hide: $lit}
      - {shape: cylinder, size: [1.9, 0.1, 1.9], at: [0, 0.1, 0], color: "#7dff9b", glow: 0.9, show: $lit}

  right_plate: *plate

  door:
    parts:
      - {shape: box, size: [0.7, 4, 0.6], at: [0, 1.5, 1.4], color: "#8b8680"}
      - {shape: box, size: [0.7, 4, 0.6], at: [0, 1.5, -1.4], color: "#8b8680"}
      - {shape: box, size: [0.9, 0.6, 3.8], at: [0, 3.6, 0], color: "#77736d"}
      # The leaf, shut and swung open.
      - {shape: box, size: [0.2, 3.6, 2.2], at: [0, 1.5, 0], color: "#7a4e2d", hide: $open}
      - {shape: box, size: [2.2, 3.6, 0.2], at: [1.3, 1.5, 1], color: "#7a4e2d", show: $open}
      - {shape: sphere, size: 0.5, at: [0, 4.1, 0], color: "#b0563f", hide: $open}
      - {shape: sphere, size: 0.5, at: [0, 4.1, 0], color: "#7dff9b", glow: 0.9, show: $open}

  lamp:
    parts:
      - {shape: cylinder, size: [0.14, 3, 0.14], at: [0, 1.3, 0], color: "#24252b"}
      - {shape: sphere, size: 0.6, at: [0, 3, 0], color: "#ffd27a", glow: $brightness}
      - {shape: cone, size: [0.8, 0.3, 0.8], at: [0, 3.4, 0], color: "#24252b"}

rooms:
  meadow:
    title: Meadow
    about: Fire the EMP to sway the flower, scare the rabbit and silence the radio. Light both plates to open the door.
    camera: {distance: 12, pitch: 14}
    hud: []
    actions:
      - {key: Space, command: fire_emp, label: Fire the EMP}
      - {key: KeyR, command: reset, label: Put things back}
    events:
      emp: {burst: {color: "#66d9ff", radius: 9}}
