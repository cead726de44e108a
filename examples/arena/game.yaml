# The benchmark's workload. A full room holds 200 entities that all move and turn in every tick,
# and one of them loses a hit point in each. Every player sees them all.
format: 1
name: arena

prefabs:
  drone:
    properties:
      hp: &hp {type: int, initial: 100, min: 1, max: 100}
      turn: {type: float, visible: server}
    behaviours: &flight
      steer: {speed: 5, turn: turn}
      hover: {height: 10, bank: 1}
      cycle: {property: hp, step: -1, every: 10s}

  pilot:
    properties:
      hp: *hp
      turn: {type: float, min: -1, max: 1, control: true}
      counter: {type: int, visible: owner}
    behaviours: *flight

rooms:
  arena:
    seats: 20
    precision: 0.01
    player: &anywhere
      prefab: pilot
      at: [250, 10, 250]
      spread: [250, 0, 250]
      yaw: random
      set:
        turn: {min: 0.2, max: 0.8}
    objects:
      - <<: *anywhere
        prefab: drone
        count: 180
    commands:
      count:
        durable: true
        do:
          - add: {counter: 1}
          - reply: $counter

bots:
  input_every: 100ms
  controls:
    turn: {min: 0.25, max: 1, every: 100ms}
  durable: {command: count, counter: counter}
