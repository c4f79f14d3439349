"""How a command line's changes take effect, become final, or are taken back."""

from dataclasses import dataclass
from typing import ClassVar, Protocol

from .session import CliSession


class Commit(Protocol):
    """One way to commit, such as a revert timer or a configuration session. A driver picks what its switch has."""

    # Whether another run can have had a turn between the plan and `begin`, unseen by this way to commit.
    may_follow_others: ClassVar[bool]

    @property
    def will_revert(self) -> bool:
        """Whether the switch would now go back, or stay as it was, if we never reached it again."""

    def is_pending(self) -> bool:
        """Whether anyone's change awaits its confirmation."""

    def begin(self, *, provisional: bool) -> None:
        """Get to where configuration lines are taken. Raises Busy only if nothing has been changed."""

    def activate(self) -> None:
        """Make the lines take effect, if they have not yet, so that they can be read back."""

    def confirm(self) -> None:
        """Make the change final. Saving it is the driver's job."""

    def abort(self) -> None:
        """Take the change back by the switch's own means, if it has any."""


@dataclass
class NoCommit:
    """Each line is final at once, so the only way back is our own undo."""

    may_follow_others: ClassVar[bool] = False

    session: CliSession
    will_revert: bool = False

    def is_pending(self) -> bool:
        return False

    def begin(self, *, provisional: bool) -> None:
        if not self.session.is_configuring:
            self.session.enter("configure terminal")

    def activate(self) -> None:
        if not self.session.holds_lock:
            self.session.leave()

    def confirm(self) -> None:
        """There is nothing to confirm."""

    def abort(self) -> None:
        self.session.leave()
