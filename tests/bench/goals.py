"""A figure beside the bound that it should keep."""

from dataclasses import dataclass

from measure import Row


@dataclass(frozen=True)
class Goal:
    what: str
    measured: float
    bound: float
    at_least: bool = False
    #: False if the server fell behind. It then looks cheaper than it is, and meets nothing.
    rate_held: bool = True

    @property
    def met(self) -> bool:
        kept = self.measured >= self.bound if self.at_least else self.measured <= self.bound
        return kept and self.rate_held

    @property
    def wanted(self) -> str:
        return f"at {'least' if self.at_least else 'most'} {self.bound:g}"

    @property
    def verdict(self) -> str:
        return "met" if self.met else "missed" if self.rate_held else "missed: fell behind"

    def row(self) -> Row:
        return {
            "figure": self.what,
            "goal": self.wanted,
            "measured": self.measured,
            "verdict": self.verdict,
        }


def at_most(what: str, row: Row, key: str, bound: float) -> Goal:
    return Goal(what, float(row[key]), bound, rate_held=bool(row.get("rate_held", True)))
