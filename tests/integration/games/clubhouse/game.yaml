# Rooms for the tests of seats, of what each player sees, and of durable commands.
format: 1
name: clubhouse

events: [whispered, shouted]

prefabs:
  member:
    properties:
      x: {type: float, min: -1, max: 1, control: true, visible: all}
      z: {type: float, min: -1, max: 1, control: true}
      badge: text
      diary: {type: text, visible: owner}
      dossier: {type: text, visible: server}
    behaviours:
      walk: {speed: 20, x: x, z: z}
  board:
    properties:
      total: int
      north: text
      east: text
      south: text
      west: text
  stone: {}
  beacon: {global: true}

rooms:
  club: &club
    seats: 4
    spectators: 1
    seat_grace: 10m
    player: member
    objects: [{name: board, prefab: board}]
    commands:
      tally:
        durable: true
        args:
          amount: {type: int, default: 1}
        do:
          - require: {value: $amount, min: 1, else: too little}
          - add: {board.total: $amount}
          - reply: $board.total
      write:
        args: {badge: text, diary: text, dossier: text}
        do:
          - set: {badge: $badge, diary: $diary, dossier: $dossier}
      whisper:
        args: {text: text}
        do:
          - event: {name: whispered, value: $text, to: owner}
      shout:
        args: {text: text}
        do:
          - event: {name: shouted, value: $text}
      paint:
        args: {text: text}
        do:
          - set: {board.north: $text, board.east: $text, board.south: $text, board.west: $text}
      lock:
        by: host
        args: {locked: bool}
        do:
          - lock: $locked
      kick:
        by: host
        args: {player: int}
        do:
          - kick: $player
      finish:
        args: {result: text}
        do:
          - finish: $result

  duel: {<<: *club, seats: 2}
  match: {<<: *club, teams: [red, blue]}
  brief: {<<: *club, seat_grace: 500ms}
  lodge: {<<: *club, persistent: true}

  field:
    <<: *club
    interest: 20
    objects:
      - {name: board, prefab: board, at: [-15, 0, 0]}
      - {name: stone, prefab: stone, at: [0, 0, 500]}
      - {name: beacon, prefab: beacon, at: [0, 0, 500]}
