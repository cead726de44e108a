#include "games.h"

static const char prefabs[] =
    "format: 1\n"
    "name: test\n"
    "events: [rang]\n"
    "terrain: {grid: 17, cell_size: 4}\n"
    "prefabs:\n"
    "  player:\n"
    "    properties:\n"
    "      x: {type: float, min: -1, max: 1, control: true}\n"
    "      z: {type: float, min: -1, max: 1, control: true}\n"
    "      said: text\n"
    "      secret: {type: text, visible: owner}\n"
    "      hidden: {type: text, visible: server}\n"
    "    outputs: {out: unit}\n"
    "    behaviours: {walk: {speed: 10, x: x, z: z}}\n"
    "  board:\n"
    "    global: true\n"
    "    tags: [listener]\n"
    "    properties: {count: int, rings: int, signals: int}\n"
    "    inputs: {in: {type: unit, do: [add: {signals: 1}]}}\n"
    "  box:\n"
    "    pool: {prewarm: 4, room_quota: 40}\n"
    "    properties: {hp: {type: int, initial: 9}, secret: {type: text, visible: owner}}\n"
    "  rock: {properties: {secret: {type: text, visible: owner}, hp: float}}\n"
    "  arrow:\n"
    "    pool: {prewarm: 4}\n"
    "    behaviours: {homing: {speed: 5, stop_within: 0.05}, lifetime: {after: 1.3s}}\n"
    "  tower:\n"
    "    behaviours: {turret: {fires: arrow, tag: rock, every: 400ms, range: 20}}\n"
    "  drone:\n"
    "    properties: {turn: {type: float, initial: 1}, hp: int}\n"
    "    behaviours:\n"
    "      steer: {speed: 2, turn: turn}\n"
    "      hover: {height: 5, bank: 2}\n"
    "      cycle: {property: hp, every: 100ms, min: 0, max: 2}\n"
    "  animal:\n"
    "    tags: [listener]\n"
    "    properties: {fleeing: bool, lean: float}\n"
    "    inputs: {in: unit}\n"
    "    behaviours:\n"
    "      flee: {on: in, speed: 4, for: 500ms, flag: fleeing}\n"
    "      sway: {on: in, property: lean, scale: 10, period: 400ms, fade: 1s}\n"
    "      ground: {offset: 1}\n";

static const char rules[] =
    "    player: player\n"
    "    objects: [{name: board, prefab: board}, {name: enemy, prefab: box, at: [1, 0, 1]}]\n"
    "    graph: g\n"
    "    jobs:\n"
    "      ring: {args: {n: int}, do: [add: {board.rings: 1}, event: {name: rang, value: $n}]}\n"
    "    commands:\n"
    "      count: {durable: true, do: [add: {board.count: 1}, reply: $board.count]}\n"
    "      fire: {do: [emit: {out: 0.6}]}\n"
    "      once:\n"
    "        args: {name: text, ms: int, n: {type: int, default: 0}}\n"
    "        do: [schedule: {job: ring, name: $name, after: $ms, with: {n: $n}}]\n"
    "      utc:\n"
    "        args: {name: text, ms: int}\n"
    "        do: [schedule: {job: ring, name: $name, after: $ms, clock: utc, with: {n: 0}}]\n"
    "      every:\n"
    "        args: {ms: {type: int, min: 1}}\n"
    "        do: [schedule: {job: ring, name: beat, every: $ms, with: {n: 0}}]\n"
    "      cancel: {args: {name: text}, do: [cancel: $name]}\n"
    "      move: {args: {name: text, ms: int}, do: [reschedule: {name: $name, after: $ms}]}\n"
    "      left: {args: {name: text}, do: [remaining_ms: $name]}\n"
    "      lock: {by: host, do: [lock: true]}\n"
    "      kick: {args: {who: int}, do: [kick: $who]}\n"
    "      finish: {do: [finish: 7]}\n";

static const char graph[] = "format: 1\n"
                            "nodes:\n"
                            "  gun: {kind: object, tag: player}\n"
                            "  ears: {kind: object, tag: listener}\n"
                            "wires: [gun.out -> ears.in]\n";

void start_game(const char *room) {
    rw_buffer game = {0};
    rw_buffer_format(&game, "%srooms:\n  r:\n    <<: {%s}\n%s", prefabs, room, rules);
    rig_start((const char *)game.data, graph);
    rw_buffer_free(&game);
}

const rw_entity *spawn(const char *prefab, double x, double z) {
    rw_scene *scene = rig_scene();
    const rw_entity *entity = rw_pools_acquire(scene, rig_prefab(prefab), 0, 0);
    if (entity) {
        rw_world_move(&scene->world, entity, (rw_vec3){x, 0, z});
        rw_pools_activate(scene, entity);
    }
    return entity;
}

void set_property(const rw_entity *entity, const char *property, rw_value value) {
    rw_world_set(&rig_scene()->world, entity, RW_INDEX_OF(entity->prefab->properties, property),
                 value);
}
