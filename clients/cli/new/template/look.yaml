# yaml-language-server: $schema=editor/look.schema.json
# How the Play page draws the game. In place of a shape, `model: FILE.obj` draws a file of assets/.
format: 1
title: "new-game"
about: Walk about a field and pick up coins.
ground: "#79a650"

prefabs:
  # The player is not listed, so it gets the default figure.
  coin:
    parts:
      - shape: cylinder
        size: [0.7, 0.12, 0.7]
        at: [0, 0.7, 0]
        turn: [90, 0, 0]
        color: "#ffc935"
        glow: 0.4
        spin: 180

rooms:
  field:
    camera: {distance: 16, pitch: 35}
    hud: ["Coins: $coins"]
    actions:
      - {key: KeyH, command: home, label: Go home}
    events:
      collected: {burst: {color: "#ffc935", radius: 2}}
