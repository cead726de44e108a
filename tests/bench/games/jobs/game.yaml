# Schedules UTC jobs on demand, and counts those that fire.
format: 1
name: jobs

prefabs:
  tally:
    properties:
      fired: int

rooms:
  jobs:
    objects:
      - {name: tally, prefab: tally}
    commands:
      one:
        args: {after: int}
        do:
          - schedule: {job: count, after: $after, clock: utc}
      # Durable, so the jobs are in the checkpoint that follows the flush which schedules them.
      many:
        durable: true
        args: {each: int}
        do:
          - schedule: {job: count, after: 200ms, clock: utc, count: $each}
          - schedule: {job: count, after: 213ms, clock: utc, count: $each}
          - schedule: {job: count, after: 226ms, clock: utc, count: $each}
          - schedule: {job: count, after: 239ms, clock: utc, count: $each}
    jobs:
      count:
        do:
          - add: {tally.fired: 1}
