# For test_security.py: a room whose script reads accounts and claims.
format: 1
name: lodge
prefabs:
  door: {}
rooms:
  lodge:
    script: lodge
    commands:
      first: {durable: true}
