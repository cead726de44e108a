"""The rule by which a soak calls a measure flat."""

from dataclasses import dataclass
from statistics import median


@dataclass(frozen=True)
class Trend:
    early: float
    late: float
    allowance: float

    @property
    def flat(self):
        return self.late - self.early <= self.allowance


def trend(samples, allowance):
    """Holds the last quarter of evenly spaced samples against the second. The first is warm-up.

    Medians leave out the ups and downs of a load that comes and goes.
    """
    quarter = len(samples) // 4
    return Trend(median(samples[quarter : 2 * quarter]), median(samples[-quarter:]), allowance)
