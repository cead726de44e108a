# A room for two, with commands that reply, reject, raise an event and carry every type of value.
format: 1
name: parlour

events: [said]

prefabs:
  guest:
    properties:
      coins: {type: int, initial: 10, visible: owner}
      mood: unit
      size: float
      aim: vec3
      tint: color
      friend: entity
      motto: text
      bag: list

rooms:
  parlour:
    seats: 2
    player: {prefab: guest}
    commands:
      say:
        args:
          text: text
        do:
          - event: {name: said, value: $text}
          - reply: $text
      pay:
        args:
          amount: {type: int, default: 1}
        do:
          - require: {value: $amount, min: 1, else: a payment must be positive}
          - add: {coins: $amount}
          - reply: $coins
      dress:
        args:
          mood: unit
          size: float
          aim: vec3
          tint: color
          friend: entity
          motto: text
          bag: list
        do:
          - set: {mood: $mood, size: $size, aim: $aim, tint: $tint, friend: $friend}
          - set: {motto: $motto, bag: $bag}
