"""The time of day at a site. It moves only when the story does, so that a story replays."""

from datetime import UTC, datetime

HOUR = 3600
DAY = 24 * HOUR


class Clock:
    def __init__(self):
        self._now = datetime(2026, 3, 2, tzinfo=UTC).timestamp()

    def read(self):
        """Stands in for time.time. No two readings are alike, so the journal's entries have an order."""
        return self.advance(0.001)

    def advance(self, seconds):
        self._now += seconds
        return self._now


def as_timestamp(seconds):
    """As Ironic gives it from MySQL, in whole seconds."""
    return datetime.fromtimestamp(int(seconds), UTC).isoformat()
