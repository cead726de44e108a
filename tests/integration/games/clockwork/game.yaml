# Rooms for the tests of jobs. A job that rings counts on the bell, and sends its name as an event.
format: 1
name: clockwork

events: [rang]

prefabs:
  visitor:
    properties:
      steps: int
  bell:
    properties:
      rings: int
      starts: int

rooms:
  tower: &tower
    persistent: true
    seat_grace: 10m
    player: visitor
    objects: [{name: bell, prefab: bell}]
    start:
      - add: {bell.starts: 1}
    jobs:
      ring:
        args:
          name: {type: text, default: ""}
        do:
          - add: {bell.rings: 1}
          - event: {name: rang, value: $name}
    commands:
      once_room:
        durable: true
        args: &named {name: text, ms: int}
        do:
          - schedule: {job: ring, name: $name, after: $ms, with: {name: $name}}
      once_utc:
        durable: true
        args: *named
        do:
          - schedule: {job: ring, name: $name, after: $ms, clock: utc, with: {name: $name}}
      every_room:
        durable: true
        args: *named
        do:
          - schedule: {job: ring, name: $name, every: $ms, with: {name: $name}}
      every_utc:
        durable: true
        args: *named
        do:
          - schedule: {job: ring, name: $name, every: $ms, clock: utc, with: {name: $name}}
      peal:
        do:
          - schedule: {job: ring, after: 200ms, with: {name: third}}
          - schedule: {job: ring, after: 200ms, with: {name: fourth}}
          - schedule: {job: ring, with: {name: first}}
          - schedule: {job: ring, after: 100ms, with: {name: second}}
      cancel:
        durable: true
        args: {name: text}
        do:
          - cancel: $name
      move:
        durable: true
        args: *named
        do:
          - reschedule: {name: $name, after: $ms}
      remaining:
        args: {name: text}
        do:
          - remaining_ms: $name
      step:
        do:
          - add: {steps: 1}
          - reply: $steps

  # What is not durable here outlives its process only if the room is handed over.
  unsaved: {<<: *tower, checkpoint: 1h}

  calendar:
    seats: 0
    autostart: true
    objects: [{name: bell, prefab: bell}]
    start:
      - add: {bell.starts: 1}
      - schedule: {job: ring, name: day, every: 1s, clock: utc}
    jobs:
      ring:
        do:
          - add: {bell.rings: 1}
