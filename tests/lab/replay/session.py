"""What a login to a captured switch has, whatever it speaks."""

from functools import cached_property

LACKING = "Not in the capture, which holds only what was read"


class Session:
    """A subclass gives `key`, by which a request is looked up, `serve` for SSH, and `send` or `run`."""

    def __init__(self, switch):
        self.switch = switch
        self.closed = False

    @cached_property
    def simulated(self):
        """A session with the switch that answers what the capture lacks, or None."""
        return self.switch.otherwise and self.switch.otherwise.open_session()

    def close(self):
        self.closed = True
        if simulated := vars(self).get("simulated"):
            simulated.close()
