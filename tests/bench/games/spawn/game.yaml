# The same arrow, with a pool and without.
format: 1
name: spawn

prefabs:
  pooled:
    pool: {}
    properties: {power: int}
    behaviours: {lifetime: {after: 100ms}}
  unpooled:
    properties: {power: int}
    behaviours: {lifetime: {after: 100ms}}

rooms:
  range: {flush: 50ms, tick: 50ms}
