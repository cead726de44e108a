# For test_capacity.py: once lit, a room needs all of its process's time.
format: 1
name: furnace
prefabs:
  fire:
    properties: {lit: bool}
rooms:
  hearth:
    script: hearth
    flush: 10ms
    objects: [{name: fire, prefab: fire}]
    commands:
      light: {}
      douse: {}
