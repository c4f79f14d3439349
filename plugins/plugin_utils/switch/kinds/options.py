"""Switch-wide settings that a gateway needs, in the driver's words."""

from .kind import ObjectKind, OurWork


class _Options(ObjectKind[str, str]):
    field = "options"
    place = 30
    goes_last = True

    def is_unsaved(self, running: str | None, saved: str | None, key: str, work: OurWork) -> bool:
        """A run sets one only along with a gateway, which is then unsaved too."""
        return False


OPTIONS = _Options()
