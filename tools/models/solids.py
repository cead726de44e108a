"""Low-poly solids, and how to write them as OBJ. Metres; +Y is up and +X is ahead."""

import math
from itertools import pairwise
from pathlib import Path

Point = tuple[float, float, float]
# Faces, each a colour's name and its corners, anticlockwise from outside.
Solid = list[tuple[str, list[Point]]]

COLORS = {
    "white": "ffffff",
    "shade": "c4c4c4",
    "cream": "f7ecd4",
    "skin": "f5c9a0",
    "pink": "f58fb0",
    "red": "d6503e",
    "gold": "ffc935",
    "teal": "35b0a5",
    "cyan": "8ceeff",
    "leaf": "62ad48",
    "lime": "8fc152",
    "pine": "3a7d4a",
    "sand": "c9b27c",
    "soil": "7d6b52",
    "water": "5fb4d9",
    "fur": "d9b48c",
    "wood": "b07d48",
    "bark": "6e4a2e",
    "stone": "d6d0c2",
    "rock": "9c978f",
    "steel": "c3ccd6",
    "navy": "38425c",
    "black": "24252b",
}


def move(solid: Solid, x: float, y: float, z: float, size: float | Point = 1) -> Solid:
    """Scales, then moves."""
    a, b, c = size if isinstance(size, tuple) else (size, size, size)
    return [(color, [(p * a + x, q * b + y, r * c + z) for p, q, r in ps]) for color, ps in solid]


def turn(solid: Solid, axis: str, degrees: float) -> Solid:
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    i, j = {"x": (1, 2), "y": (2, 0), "z": (0, 1)}[axis]

    def turned(point: Point) -> Point:
        p = list(point)
        p[i], p[j] = p[i] * cos - p[j] * sin, p[i] * sin + p[j] * cos
        return p[0], p[1], p[2]

    return [(color, [turned(p) for p in points]) for color, points in solid]


def around(solid: Solid, count: int, axis: str = "y") -> Solid:
    return [face for n in range(count) for face in turn(solid, axis, 360 * n / count)]


def pair(solid: Solid) -> Solid:
    """With its mirror image on the other side."""
    return solid + [(color, [(x, y, -z) for x, y, z in reversed(ps)]) for color, ps in solid]


def lathe(color: str, sides: int, *profile: tuple[float, float]) -> Solid:
    """Turns (radius, height) points, from the bottom up, about Y, and caps both ends."""
    angles = [2 * math.pi * (n + 0.5) / sides for n in range(sides)]
    rings = [[(r * math.cos(a), y, -r * math.sin(a)) for a in angles] for r, y in profile]
    faces = [rings[0][::-1], rings[-1]]
    for low, high in pairwise(rings):
        faces += [[low[n - 1], low[n], high[n], high[n - 1]] for n in range(sides)]
    distinct = [list(dict.fromkeys(face)) for face in faces]
    return [(color, face) for face in distinct if len(face) > 2]


def box(color: str, at: Point, size: Point) -> Solid:
    return move(lathe(color, 4, (0.5**0.5, -0.5), (0.5**0.5, 0.5)), *at, size)


def ball(color: str, at: Point, size: float | Point, sides: int = 8) -> Solid:
    profile = (0, -0.5), (0.33, -0.38), (0.5, -0.12), (0.5, 0.12), (0.33, 0.38), (0, 0.5)
    return move(lathe(color, sides, *profile), *at, size)


def lump(color: str, at: Point, size: float | Point) -> Solid:
    """A coarser ball, for rocks and leaves."""
    solid = lathe(color, 5, (0.3, -0.45), (0.55, -0.05), (0.38, 0.33), (0, 0.5))
    return move(turn(turn(solid, "z", 12), "y", 97 * (at[0] + at[2])), *at, size)


def patch(color: str, sides: int, at: Point, radius: float, across: float = 1) -> Solid:
    """A flat polygon on the ground. With no underside, it casts no shadow on itself."""
    return move(lathe(color, sides, (radius, 0))[1:], *at, (1, 1, across))


def ahead(solid: Solid) -> Solid:
    """Lays down what pointed up, so that it points ahead."""
    return turn(solid, "z", -90)


def write(folder: Path, models: dict[str, Solid]) -> None:
    """Writes NAME.obj for each model, and the palette.mtl that they share."""
    folder.mkdir(exist_ok=True)
    for name, solid in models.items():
        numbers: dict[str, int] = {}
        faces: dict[str, list[str]] = {}
        for color, points in solid:
            corners = ["v " + " ".join(f"{round(c, 3) + 0.0:g}" for c in p) for p in points]
            face = " ".join(str(numbers.setdefault(v, len(numbers) + 1)) for v in corners)
            faces.setdefault(color, [f"usemtl {color}"]).append(f"f {face}")
        lines = ["mtllib palette.mtl", *numbers, "s off"]
        lines += [line for group in faces.values() for line in group]
        (folder / f"{name}.obj").write_text("\n".join(lines) + "\n")
    used = sorted({color for solid in models.values() for color, _ in solid})
    kd = {c: " ".join(f"{byte / 255:.3f}" for byte in bytes.fromhex(COLORS[c])) for c in used}
    (folder / "palette.mtl").write_text("".join(f"newmtl {c}\nKd {kd[c]}\n" for c in used))
