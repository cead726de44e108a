"""A Room of the Python client, in the terms of README.md."""

from typing import Any

from roomwire_client import Entity, Player, Room, Value, Vec3

Json = dict[str, Any]


def plain(value: Value) -> Any:
    if isinstance(value, Vec3):
        return value._asdict()
    return [plain(item) for item in value] if isinstance(value, list) else value


def entity_of(entity: Entity) -> Json:
    return {
        "slot": entity.slot,
        "id": entity.id,
        "prefab": entity.prefab,
        "name": entity.name,
        "owner": entity.owner,
        "team": entity.team,
        "pose": list(entity.wire_pose),
        "properties": {name: plain(value) for name, value in entity.properties.items()},
    }


def player_of(player: Player) -> Json:
    fields = dict(vars(player))
    fields["connected"] = fields.pop("presence") == "CONNECTED"
    return fields


def view_of(room: Room) -> Json:
    chunks = [room.terrain.chunks[at] for at in sorted(room.terrain.chunks)]
    # One point in each of a cell's two triangles.
    points = [
        (
            chunk.x * chunk.side_m + cells * chunk.cell_size,
            chunk.z * chunk.side_m + 2.5 * chunk.cell_size,
        )
        for chunk in chunks
        for cells in (1.25, 1.75)
    ]
    return {
        "epoch": room.epoch,
        "tick": room.tick,
        "time_ms": room.time_ms,
        "hash": room.hash(),
        "player": room.player,
        "players": [player_of(room.players[number]) for number in sorted(room.players)],
        "entities": [entity_of(room.entities[slot]) for slot in sorted(room.entities)],
        "window": [list(at) for at in room.terrain.window],
        "chunks": [{"x": each.x, "z": each.z, "props": len(each.props)} for each in chunks],
        "heights": [[x, z, room.terrain.height(x, z)] for x, z in points],
    }
