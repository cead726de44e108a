# For test_scripts.py: rules in Lua, some of them wrong on purpose.
format: 1
name: dice
prefabs:
  cup:
    properties: {rolls: int, last: int}
rooms:
  table:
    script: table
    objects: [{name: cup, prefab: cup}]
    commands:
      roll: {durable: true}
      peek: {}
      fumble: {}
      spin: {}
      hoard: {}
