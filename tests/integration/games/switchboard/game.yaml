# Sends signals through a counter and a delay, and counts what arrives.
format: 1
name: switchboard

prefabs:
  player:
    outputs:
      click: {type: bool, pulse: true}
      note: int
  meter:
    properties: {total: int, readings: int, sent: int, late: int, arrivals: int}
    inputs:
      total: {type: int, do: [set: {total: $value}, add: {readings: 1}]}
      sent: {type: int, do: [set: {sent: $value}]}
      late: {type: int, do: [set: {late: $value}, add: {arrivals: 1}]}

rooms:
  switchboard:
    persistent: true
    player: player
    objects: [{name: meter, prefab: meter}]
    graph: board
    commands:
      clicks:
        args: {tens: int}
        do: [schedule: {job: ten_clicks, count: $tens}]
      note:
        args: {value: int}
        do: [emit: {note: $value}]
    jobs:
      ten_clicks:
        do: [&click {emit: {click: true}}, *click, *click, *click, *click, *click, *click, *click, *click, *click]
