"""Percentiles of the histograms that the services log."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any


def merged(summaries: Iterable[Mapping[str, Any]], field: str) -> Counter[int]:
    buckets: Counter[int] = Counter()
    for summary in summaries:
        buckets.update(dict(summary[field]["buckets"]))
    return buckets


def percentile_ms(buckets: Counter[int], percent: float) -> float:
    """The upper bound of the bucket that it falls in."""
    seen = 0
    for bound_us in sorted(buckets):
        seen += buckets[bound_us]
        if seen * 100 >= buckets.total() * percent:
            break
    return bound_us / 1000
