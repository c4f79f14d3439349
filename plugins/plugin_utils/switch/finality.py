"""What a switch shows counts only while no timer can undo it."""

from .driver import Driver
from .errors import ChangePending, patiently


def await_final_state(driver: Driver, seconds: float | None) -> None:
    """Wait out a pending timer for so long, or with None not at all. Raises ChangePending."""

    def require_none() -> None:
        if driver.has_pending_change():
            raise ChangePending("a timer will undo its last change, unless whoever made that confirms it")

    if seconds is None:
        require_none()
    else:
        patiently(require_none, seconds)
