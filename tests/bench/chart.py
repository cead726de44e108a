"""An SVG of bars: the servers' CPU side by side, and each figure against its goal."""

from html import escape

from goals import Goal
from measure import Row
from servers import PARTS, ROOMWIRE

WIDTH, LINE, LEFT, BAR = 1000, 22, 420, 320
PART_COLORS = dict(zip(PARTS, ("#0072b2", "#56b4e9", "#e69f00", "#cc79a7", "#444"), strict=True))
PEER, MET, MISSED = "#aaa", "#009e73", "#d55e00"


class Sheet:
    """Drawn from the top down, a line at a time."""

    def __init__(self) -> None:
        self.shapes: list[str] = []
        self.y = 0

    def text(self, x: float, words: str, style: str = "") -> None:
        self.shapes.append(f'<text x="{x:.1f}" y="{self.y}" {style}>{escape(words)}</text>')

    def box(self, x: float, width: float, color: str, height: int = 14) -> None:
        place = f'x="{x:.1f}" y="{self.y - 5 - height // 2}"'
        self.shapes.append(f'<rect {place} width="{width:.1f}" height="{height}" fill="{color}"/>')

    def heading(self, words: str) -> None:
        self.y += 3 * LINE // 2
        self.text(16, words, 'font-weight="bold" font-size="15"')

    def bar(self, label: str, pieces: list[tuple[float, str]], note: str) -> None:
        """Each piece is a share of the longest bar, and a colour."""
        self.y += LINE
        self.text(LEFT - 10, label, 'text-anchor="end"')
        x = float(LEFT)
        for share, color in pieces:
            self.box(x, share * BAR, color)
            x += share * BAR
        self.text(LEFT + BAR + 10, note)

    def svg(self) -> str:
        size = f'width="{WIDTH}" height="{self.y + LINE}"'
        font = 'font-family="sans-serif" font-size="12"'
        head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} {font}>'
        return "\n".join([head, f'<rect {size} fill="white"/>', *self.shapes, "</svg>\n"])


def draw_servers(sheet: Sheet, rows: list[Row]) -> None:
    sheet.heading("CPU, as a share of one core")
    for number, (part, color) in enumerate(PART_COLORS.items()):
        sheet.box(LEFT + 80 * number, 14, color)
        sheet.text(LEFT + 80 * number + 18, part)
    longest = max(float(row["cpu"]) for row in rows)
    for row in rows:
        colors = {"cpu": PEER}
        if row["server"] == ROOMWIRE:
            colors = {f"cpu_{part}": color for part, color in PART_COLORS.items()}
            sheet.y += LINE // 2
        sheet.bar(
            f"{row['rooms']} rooms of {row['entities']} entities: {row['server']}",
            [(float(row[key]) / longest, color) for key, color in colors.items()],
            f"{row['cpu']:.3f}, or {row['cpu_ratio']:.2f} of the baseline",
        )


def draw_goals(sheet: Sheet, goals: list[Goal]) -> None:
    sheet.heading("Each figure against its goal, which is the black line")
    for goal in goals:
        share = min(max(goal.measured / goal.bound / 2, 0), 1)
        note = f"{goal.measured:.3g}, {goal.wanted}: {goal.verdict}"
        sheet.bar(goal.what, [(share, MET if goal.met else MISSED)], note)
        sheet.box(LEFT + BAR / 2, 1, "black", LINE)


def draw(servers: list[Row], goals: list[Goal]) -> str:
    sheet = Sheet()
    if servers:
        draw_servers(sheet, servers)
    draw_goals(sheet, goals)
    return sheet.svg()
