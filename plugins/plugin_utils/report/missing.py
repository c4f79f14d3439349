"""What to say when a collection is not installed.

Ansible sets a host's connection up before any code of ours runs, so all that we get is its own message.
"""

import re

from ..drivers.families import collection_for, family_of
from ..switch.transport import TransportKind

_NO_CONNECTION = re.compile(r"connection plugin '(?:ansible\.netcommon\.)?(?:network_cli|netconf)' was not found")
_NO_MODULE = re.compile(r"No module named 'ansible_collections\.(\w+\.\w+)'")
_NO_TERMINAL = re.compile(r"network os (\S+) is not supported")


def not_installed(collection: str) -> tuple[str, str]:
    """A problem's message and hint."""
    return f"the collection {collection} is not installed", f"Run `ansible-galaxy collection install {collection}`."


def diagnosis(failure: str) -> tuple[str, str] | None:
    """The message and the hint for a failure of Ansible's that comes of a missing collection, else None."""
    if _NO_CONNECTION.search(failure):
        return not_installed("ansible.netcommon")
    if found := _NO_MODULE.search(failure):
        return not_installed(found[1])
    if not ((found := _NO_TERMINAL.search(failure)) and (family := family_of(found[1]))):
        return None
    if family.transport is TransportKind.TERMINAL:
        return not_installed(collection_for(found[1]))
    # To install the collection would only lead to this.
    return family.unsuited(TransportKind.TERMINAL.value[0])


def explained(failure: object) -> str:
    """A failed task's message, with the fix if a collection is missing."""
    return ". ".join(diagnosis(str(failure)) or [str(failure)])
