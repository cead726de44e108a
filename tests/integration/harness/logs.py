"""The output of processes, as parsed records."""

import contextlib
import json
import threading

from .system import TIMEOUT_S, eventually


class Record(dict):
    """A JSON log line. `source` is the id of its container, if it came from one."""

    source = None


class Logs:
    def __init__(self):
        self.lines = []
        self.records = []
        #: The lines that are not JSON objects.
        self.strays = []
        self._reading = threading.Event()
        self._reading.set()

    @contextlib.contextmanager
    def unread(self):
        """Within the block, whoever brings a line is kept waiting."""
        self._reading.clear()
        try:
            yield
        finally:
            self._reading.set()

    def add(self, line, source=None):
        self._reading.wait()
        line = line.rstrip("\n")
        self.lines.append(line)
        try:
            fields = json.loads(line)
        except ValueError:
            fields = None
        if isinstance(fields, dict):
            record = Record(fields)
            record.source = source
            self.records.append(record)
        else:
            self.strays.append(line)

    def follow(self, stream):
        """Reads a text stream to its end, on a thread that it returns."""

        def read():
            with stream:
                for line in stream:
                    self.add(line)

        thread = threading.Thread(target=read, daemon=True)
        thread.start()
        return thread

    def mark(self):
        """A value for `since` that leaves out everything read so far."""
        return len(self.records)

    def find(self, event=None, *, since=0, where=None, **fields):
        wanted = fields | ({"event": event} if event else {})
        return [
            record
            for record in self.records[since:]
            if all(record.get(key) == value for key, value in wanted.items())
            and (where is None or where(record))
        ]

    async def wait(self, event=None, *, count=1, timeout_s=TIMEOUT_S, **query):
        """Waits until `find` gives at least `count` records, and returns them."""

        def enough():
            found = self.find(event, **query)
            return found if len(found) >= count else None

        return await eventually(enough, f"{count} log records {event} {query}", timeout_s)

    def digest(self, limit=60):
        """The last lines that might explain a failure."""
        telling = [line for line in self.lines if '"summary"' not in line]
        return "\n".join(telling[-limit:])
