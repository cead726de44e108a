"""The server's UTC, estimated from round trips."""

import time
from collections import deque

_SAMPLES = 8


class Clock:
    def __init__(self) -> None:
        # Each is a round trip, and the server's time minus the monotonic clock, in seconds.
        self._samples: deque[tuple[float, float]] = deque(maxlen=_SAMPLES)

    def reset(self) -> None:
        self._samples.clear()

    def sample(self, sent_s: float, received_s: float, server_time_us: int) -> None:
        self._samples.append(
            (received_s - sent_s, server_time_us / 1e6 - (sent_s + received_s) / 2)
        )

    def now(self) -> float:
        """This machine's own UTC until there is a sample."""
        # The quickest round trip leaves the least doubt about when the server read its clock.
        return time.monotonic() + min(self._samples)[1] if self._samples else time.time()
