"""Writes the examples' models: python3 tools/models/make.py

A model named *-team is white, so that look.yaml can give it a team's colour.
"""

import math
import random
from pathlib import Path

from solids import (
    Solid,
    ahead,
    around,
    ball,
    box,
    lathe,
    lump,
    move,
    pair,
    patch,
    turn,
    write,
)

ARROW = ahead(
    lathe("wood", 4, (0.035, -0.55), (0.035, 0.3))
    + lathe("steel", 4, (0.11, 0.28), (0, 0.58))
    + around(box("red", (0.08, -0.42, 0), (0.14, 0.24, 0.02)), 3)
)
HEAD = ball("skin", (0, 1.4, 0), 0.62) + pair(box("black", (0.28, 1.42, 0.11), (0.04, 0.11, 0.06)))
TORSO = lathe("white", 8, (0.33, 0.5), (0.27, 1.02), (0.12, 1.14))
ARMS = pair(move(turn(lathe("shade", 5, (0.08, -0.42), (0.11, 0)), "z", 55), 0, 1, 0.33))
HANDS = pair(ball("skin", (0.38, 0.74, 0.33), 0.19, 5))
# It hangs from its origin, the hip.
LEG = box("navy", (0, -0.2, 0), (0.18, 0.44, 0.18)) + box(
    "bark", (0.05, -0.47, 0), (0.3, 0.16, 0.2)
)


def turret(radius: float, height: float) -> Solid:
    wall = (radius, 0), (radius * 0.88, height - 0.7), (radius * 1.12, height - 0.45)
    slit = box("black", (radius * 0.83, height * 0.6, 0), (0.1, 0.55, 0.18))
    foot = lathe("rock", 8, (radius * 1.16, -0.6), (radius * 1.08, 0.45))
    return lathe("stone", 8, *wall, (radius * 1.12, height)) + foot + around(slit, 4)


def roof(color: str, radius: float, height: float) -> Solid:
    return lathe(color, 8, (radius * 1.35, 0), (radius * 0.6, height * 0.42), (0, height))


def pennant(color: str, size: float) -> Solid:
    """It flies from the origin."""
    cloth = move(ahead(lathe(color, 4, (0.42, 0), (0, 1.4))), 0, 0, 0, (size, size, size * 0.12))
    return turn(cloth, "y", 60)


def meadow() -> dict[str, Solid]:
    coils = [move(lathe("cyan", 6, (0.13, 0), (0.13, 0.05)), 0, y, 0) for y in (0.2, 0.32)]
    gun = lathe("navy", 6, (0.09, -0.15), (0.07, 0.45), (0.2, 0.6)) + coils[0] + coils[1]
    petal = ball("pink", (0.36, 0, 0), (0.48, 0.09, 0.28), 6)
    bloom = around(petal, 8) + ball("gold", (0, 0.04, 0), (0.36, 0.2, 0.36))
    leaf = turn(ball("leaf", (0.33, 0, 0), (0.66, 0.07, 0.28), 6), "z", 35)
    ear = ball("cream", (0, 0.3, 0), (0.13, 0.68, 0.2), 6)
    ear += ball("pink", (0.04, 0.3, 0), (0.08, 0.48, 0.12), 6)
    speaker = ahead(lathe("navy", 10, (0.17, 0), (0.17, 0.03)))
    return {
        "player": HEAD
        + HANDS
        + box("wood", (-0.35, 0.85, 0), (0.26, 0.46, 0.44))
        + move(turn(lathe("cream", 6, (0.11, -0.28), (0.11, 0.28)), "x", 90), -0.36, 1.16, 0)
        + move(ahead(gun), 0.38, 0.84, 0.33),
        "player-team": TORSO
        + ARMS
        + lathe("white", 8, (0.34, 1.52), (0.28, 1.7), (0, 1.79))
        + box("shade", (0.36, 1.55, 0), (0.26, 0.04, 0.38)),
        "leg": LEG,
        "tower": turret(0.95, 3.5)
        + move(roof("red", 1, 1.7), 0, 3.5, 0)
        + lathe("bark", 4, (0.04, 5), (0.04, 5.9))
        + move(pennant("gold", 0.55), 0, 5.68, 0)
        + box("bark", (0.88, 0.6, 0), (0.26, 1.2, 0.55)),
        "arrow": ARROW,
        "flower": lathe("leaf", 5, (0.06, -0.2), (0.04, 1.6))
        + move(turn(around(leaf, 2), "y", 90), 0, 0.35, 0)
        + move(turn(bloom, "z", -40), 0, 1.62, 0),
        "rabbit": ball("cream", (-0.05, 0.38, 0), (0.95, 0.74, 0.7))
        + ball("cream", (0.42, 0.74, 0), (0.56, 0.48, 0.48))
        + ball("white", (-0.56, 0.42, 0), 0.28, 6)
        + ball("pink", (0.7, 0.74, 0), 0.09, 5)
        + pair(
            move(turn(turn(ear, "x", 14), "z", 14), 0.34, 0.88, 0.1)
            + ball("black", (0.56, 0.82, 0.17), 0.09, 5)
            + ball("fur", (-0.15, 0.24, 0.27), (0.5, 0.46, 0.24), 6)
            + ball("fur", (0.3, 0.07, 0.17), (0.3, 0.16, 0.16), 6)
        ),
        "radio": lathe("bark", 8, (0.75, -0.3), (0.56, 0.15), (0.54, 0.45))
        + lathe("fur", 8, (0.48, 0.45), (0.48, 0.46))
        + box("teal", (0, 0.78, 0), (0.4, 0.64, 1.05))
        + box("cream", (0, 0.78, 0), (0.43, 0.52, 0.93))
        + around(pair(move(speaker, 0.21, 0.72, 0.25)), 2)
        + box("bark", (0, 1.24, 0), (0.07, 0.06, 0.56))
        + pair(box("bark", (0, 1.16, 0.25), (0.07, 0.14, 0.06)))
        + move(turn(lathe("steel", 4, (0.025, 0), (0.015, 0.8)), "x", 22), 0, 1.1, 0.42),
        "note": ball("white", (0.6, 0, 0), (0.22, 0.17, 0.17), 6)
        + box("white", (0.69, 0.2, 0), (0.04, 0.4, 0.05))
        + box("white", (0.77, 0.36, 0), (0.17, 0.09, 0.05)),
    }


def corners(solid: Solid) -> Solid:
    return around(move(solid, 2.3, 0, 2.3), 4)


def castle() -> dict[str, Solid]:
    wall = box("stone", (2.3, 1.2, 0), (0.6, 2.4, 4)) + box("rock", (2.3, 0.2, 0), (0.75, 0.4, 4))
    for z in (-1.05, -0.35, 0.35, 1.05):
        wall += box("stone", (2.45, 2.6, z), (0.3, 0.4, 0.4))
    gate = box("bark", (2.6, 0.6, 0), (0.24, 1.2, 1.2))
    gate += move(ahead(lathe("bark", 12, (0.62, -0.11), (0.62, 0.11))), 2.6, 1.15, 0)
    hanging = box("white", (2.62, 1.6, 0), (0.06, 1.3, 0.8))
    ruin = patch("soil", 9, (0, 0.08, 0), 4)
    chance = random.Random(3)
    for side, height in enumerate((2.6, 1, 1.8, 0.7)):
        stump = lathe("rock", 8, (0.95, 0), (0.85, height), (0.6, height), (0.6, height - 0.3))
        broken = move(turn(stump, "x", 7), 2.3, -0.1, 2.3)
        broken += box("rock", (2.3, height / 4, 0.8), (0.6, height / 2, 1.8))
        ruin += turn(broken, "y", 90 * side)
    for _ in range(18):
        at = chance.uniform(-3.3, 3.3), 0.2, chance.uniform(-3.3, 3.3)
        ruin += lump(chance.choice(("stone", "rock")), at, chance.uniform(0.5, 1.4))
    return {
        "castle": around(wall, 4)
        + corners(turret(0.9, 3.7))
        + turret(1.4, 5.6)
        + gate
        + box("wood", (3.4, 0.08, 0), (1.6, 0.16, 1.3))
        + lathe("bark", 4, (0.06, 7.6), (0.06, 9.3)),
        "castle-team": corners(move(roof("white", 0.9, 1.7), 0, 3.7, 0))
        + move(roof("white", 1.4, 2.4), 0, 5.6, 0)
        + move(pennant("white", 1.2), 0, 8.9, 0)
        + [face for side in (90, 180, 270) for face in turn(hanging, "y", side)],
        "ruin": ruin,
    }


def woods(inner: float, outer: float, count: int) -> Solid:
    """A ring of trees, bushes and rocks, about a clearing."""
    chance = random.Random(7)
    trunk = lathe("bark", 4, (0.3, 0), (0.22, 1.6))
    kinds = [
        trunk + lathe("pine", 6, (1.6, 1), (0.6, 2.8), (1.15, 2.7), (0, 5)),
        trunk + lathe("pine", 6, (1.6, 1), (0.6, 2.8), (1.15, 2.7), (0, 5)),
        trunk + lump("leaf", (0, 2.7, 0), 3),
        trunk + lump("lime", (0, 2.6, 0), (2.6, 3, 2.6)),
        lump("rock", (0, 0.3, 0), (1.8, 1.3, 1.5)),
    ]
    solid: Solid = []
    for n in range(count):
        angle, reach = n * 2.4, inner + (outer - inner) * chance.random() ** 1.5
        # A rounded square, which leaves room at the corners.
        reach /= (math.cos(angle) ** 4 + math.sin(angle) ** 4) ** 0.25
        tree = turn(chance.choice(kinds), "y", 40 * n)
        size = chance.uniform(0.8, 1.45)
        solid += move(tree, reach * math.cos(angle), 0, reach * math.sin(angle), size)
    return solid


def field() -> Solid:
    road = patch("sand", 4, (14, 0.04, 0), 20, 0.09) + patch("sand", 12, (28.28, 0.04, 0), 5.8)
    solid = turn(around(road, 4), "y", 45) + patch("sand", 14, (0, 0.04, 0), 5.4)
    # Armies march along the sides and the diagonals, so the shrubs stand between them.
    shrubs = lump("leaf", (12, 0.4, 1), 1.7) + lump("lime", (13, 0.3, 0), 1.2)
    shrubs += lump("rock", (11.6, 0.2, -0.7), 1) + lump("leaf", (27, 0.4, 8), 1.6)
    for x, z, radius in ((-3, 26.5, 3.2), (1.5, 27, 2.4), (3, -27, 3.4)):
        solid += patch("sand", 9, (x, 0.03, z), radius * 1.5 + 0.5, 0.68)
        solid += patch("water", 9, (x, 0.06, z), radius * 1.5, 0.64)
        for dx, dz in ((1.5, 0.4), (2.3, -0.4), (-1.4, -0.7)):
            solid += patch("leaf", 6, (x + dx, 0.1, z + dz), 0.42)
    chance = random.Random(5)
    for _ in range(110):
        bloom = lathe(chance.choice(("cream", "gold", "pink", "lime")), 4, (0.2, 0.05), (0, 0.3))
        solid += move(bloom, chance.uniform(-30, 30), 0, chance.uniform(-23, 23))
    return solid + around(shrubs, 4) + woods(31, 60, 260)


def fortress() -> dict[str, Solid]:
    bow: Solid = []
    for angle in (-40, 0, 40):
        bow += turn(box("bark", (0.55, 0, 0), (0.07, 0.43, 0.07)), "z", angle)
    wheel = turn(lathe("bark", 8, (0.42, -0.08), (0.42, 0.08), (0.1, 0.1)), "x", 90)
    arm = box("wood", (0, 1, 0), (0.16, 2.2, 0.16)) + box("bark", (0, 2.1, 0), (0.2, 0.55, 0.55))
    arm += lump("rock", (0.25, 2.1, 0), 0.5)
    portal = box("black", (1.75, 0.7, 0), (0.9, 1.4, 1.1)) + box(
        "wood", (2.2, 1.5, 0), (0.4, 0.28, 1.8)
    )
    portal += pair(box("wood", (2.2, 0.7, 0.65), (0.26, 1.4, 0.26)))
    portal += pair(box("navy", (3, 0.08, 0.3), (2, 0.08, 0.08)))
    cart = box("bark", (3.3, 0.45, 0), (0.9, 0.5, 0.7)) + lump("gold", (3.3, 0.75, 0), 0.7)
    ore = move(turn(lathe("gold", 5, (0.2, 0), (0.34, 0.9), (0, 1.35)), "z", -28), 0.9, 1.3, 0.6)
    return castle() | {
        "soldier": HEAD
        + HANDS
        + lathe("steel", 8, (0.37, 1.5), (0.31, 1.57))
        + lathe("bark", 8, (0.34, 0.6), (0.33, 0.7))
        + move(bow + box("cream", (0.3, 0, 0), (0.02, 1, 0.02)), -0.1, 0.85, -0.33),
        "soldier-team": TORSO + ARMS + lathe("white", 8, (0.32, 1.55), (0.25, 1.76), (0, 1.95)),
        "leg": LEG,
        "catapult": pair(
            box("wood", (0, 0.5, 0.5), (2.3, 0.2, 0.18))
            + box("wood", (0.45, 1.05, 0.5), (0.18, 1.1, 0.18))
            + move(wheel, 0.75, 0.42, 0.7)
            + move(wheel, -0.75, 0.42, 0.7)
        )
        + move(turn(arm, "z", 52), 0.45, 0.55, 0),
        "catapult-team": box("white", (0.45, 1.6, 0), (0.34, 0.3, 1.3))
        + box("white", (1.1, 0.75, 0), (0.1, 0.7, 1.1))
        + box("shade", (0, 0.5, 0), (2, 0.1, 0.85)),
        "arrow": ARROW,
        "boulder": lump("black", (0, 0, 0), 1),
        "mine": lump("rock", (0, 1, 0), (3.9, 3.4, 3.9))
        + around(ore, 5)
        + around(pair(lump("stone", (1.9, 0.3, 0.9), 1.3)), 2)
        + turn(around(portal + cart, 2), "y", -90),
        "flag": lathe("bark", 5, (0.07, 0), (0.06, 3.6)) + ball("gold", (0, 3.7, 0), 0.28, 6),
        "flag-team": move(pennant("white", 1.4), 0, 3.1, 0),
        "field": field(),
        "yard": patch("sand", 14, (0, 0.04, 0), 9) + woods(13, 28, 70),
        "tower": move(turret(1, 4.4) + move(roof("gold", 1, 2), 0, 4.4, 0), 7, 0, 0),
    }


def arena() -> dict[str, Solid]:
    wing = move(ahead(lathe("white", 4, (1.9, -0.9), (0.3, 0.8))), 0, 0, 0, (1, 0.06, 1))
    fin = move(ahead(lathe("shade", 4, (0.6, -1), (0, 0))), 0, 0.3, 0, (1, 1, 0.1))
    hull = ahead(lathe("cream", 6, (0.2, -1.1), (0.36, -0.3), (0.3, 0.7), (0, 1.6)))
    return {
        "plane": hull + ball("navy", (0.45, 0.26, 0), (0.9, 0.4, 0.4), 6),
        "plane-team": wing + fin,
    }


if __name__ == "__main__":
    for game in (meadow, fortress, arena):
        write(Path(__file__).parents[2] / "examples" / game.__name__ / "assets", game())
