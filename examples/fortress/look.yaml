# yaml-language-server: $schema=../../editor/look.schema.json
format: 1
title: Fortress
about: Up to four castles send armies at one another. The last one standing wins.
teams: {red: "#e0483c", blue: "#3b86e8", green: "#0f9f62", yellow: "#f5c42c"}
ground: "#6c9a4c"

prefabs:
  # It stands in the middle of every match, so it carries the scenery.
  referee:
    parts: [{model: field.obj}]

  castle:
    parts:
      - {model: castle.obj, size: 1.15, show: $hp}
      - {model: castle-team.obj, size: 1.15, color: team, show: $hp}
      - {model: ruin.obj, size: 1.15, hide: $hp}
    bar: {value: $hp, height: 11.5, width: 6}
    label: {height: 11.7}

  mine:
    parts:
      - {model: mine.obj, size: 1.2}
      - {model: flag.obj, at: [0, 2.8, 0], show: $holder}
      - {model: flag-team.obj, at: [0, 2.8, 0], color: $holder, show: $holder}
      - {shape: ring, size: [12, 0.15, 12], color: $holder, glow: 0.4, opacity: 0.6}

  flag:
    parts:
      - {model: flag.obj, size: 1.7}
      - {model: flag-team.obj, size: 1.7, color: team, glow: 0.3}
      - {shape: ring, size: [3, 0.2, 3], color: team, glow: 0.6}

  soldier:
    parts:
      - {model: soldier.obj, size: 1.2}
      - {model: soldier-team.obj, size: 1.2, color: team}
      - {model: leg.obj, size: 1.2, at: [0, 0.66, 0.17], swing: 40}
      - {model: leg.obj, size: 1.2, at: [0, 0.66, -0.17], swing: -40}
    bar: {value: $hp, height: 2.9, width: 1.2}

  catapult:
    parts:
      - {model: catapult.obj, size: 1.3}
      - {model: catapult-team.obj, size: 1.3, color: team}
    bar: {value: $hp, height: 3.4, width: 2}

  arrow:
    parts: [{model: arrow.obj, size: [1.4, 1.8, 1.8], at: [0, 1.3, 0], glow: 0.5}]

  boulder:
    parts:
      - {model: boulder.obj, at: [0, 2.6, 0], spin: 400}
      - {shape: cone, size: [0.9, 2.2, 0.9], at: [-1.2, 2.6, 0], turn: [0, 0, 90], color: "#ff9b30", glow: 1, opacity: 0.7}

  # A tower for each level, and a turning ring while the next is being built.
  vault:
    parts:
      - {model: yard.obj}
      - {model: castle.obj}
      - {model: castle-team.obj, color: "#8a5fd6"}
      - {model: tower.obj, turn: [0, 36, 0], show: $level, threshold: 1}
      - {model: tower.obj, turn: [0, 108, 0], show: $level, threshold: 2}
      - {model: tower.obj, turn: [0, 180, 0], show: $level, threshold: 3}
      - {model: tower.obj, turn: [0, 252, 0], show: $level, threshold: 4}
      - {model: tower.obj, turn: [0, 324, 0], show: $level, threshold: 5}
      - {shape: ring, size: [9, 0.1, 9], at: [0, 2.5, 0], turn: [10, 0, 0], color: "#ffc935", glow: 1, opacity: 0.7, spin: 90, show: $ready_at}
    label: {text: "Level $level", height: 9.6}

rooms:
  match:
    title: Match
    about: Click the ground to send your army there. Hold the mine for double supplies. Alone? Begin now, and face the computer.
    camera: {distance: 62, pitch: 38, at: [0, 0, 0]}
    hud:
      - "Supplies: $supplies"
      - "Phase: $referee.phase"
      - "Time left: $referee.phase_ends|countdown"
      - "The mine pays $mine.holder"
      - "Your prize: $prize|nonzero gold"
    actions:
      - {key: Enter, command: begin, label: Begin now}
      - {key: Digit1, command: recruit, label: "Three soldiers (30)"}
      - {key: Digit2, command: build, label: "A catapult (60)"}
      - {key: KeyM, command: march, label: March here, point: to}
    events:
      fallen: {text: "The $value castle has fallen", burst: {color: team, radius: 12}}
    result: "$result wins"

  base:
    title: Your base
    about: Spend the gold that you win. Each level adds 1 to the damage of your arrows.
    join: own
    camera: {distance: 26, pitch: 28, at: [0, 3, 0]}
    hud:
      - "Gold: $vault.gold"
      - "The next level costs $vault.price|nonzero"
      - "Ready in $vault.ready_at|utc_countdown"
    actions:
      - {key: KeyU, command: upgrade, label: Upgrade}
