"""The locks that one session holds, and those of others."""

from ...switch.errors import Busy
from ..netconf import Rpc, RpcRejected
from .device import get
from .models import Module, entries, node, operation, text_at

# RFC 6241 has only the first for a lock that is taken. For a candidate with changes, servers give any of them.
_TAKEN = frozenset({"lock-denied", "in-use", "resource-denied", "operation-failed"})


class Locks:
    def __init__(self, rpc: Rpc) -> None:
        self._rpc = rpc
        self.held: list[str] = []

    def take(self, target: str) -> None:
        """A candidate with someone's changes cannot be locked, and nor can running while someone's timer runs."""
        for datastore in dict.fromkeys([target, "running"]):
            try:
                self._rpc(operation("lock", node(f"target/{datastore}")))
                self.held.append(datastore)
            except RpcRejected as rejected:
                # Some devices with a candidate lock nothing else.
                if datastore != target and "operation-not-supported" in rejected.tags:
                    continue
                self.release_all()
                if rejected.tags & _TAKEN:
                    raise Busy(f"someone else is changing it, and we discard nothing ({rejected.reason})") from None
                raise

    def release(self, datastore: str) -> None:
        if datastore in self.held:
            self._rpc(operation("unlock", node(f"target/{datastore}")))
            self.held.remove(datastore)

    def release_all(self) -> None:
        while self.held:
            self.release(self.held[-1])


def require_unlocked(rpc: Rpc) -> None:
    """Raises Busy if some session has a lock, as far as the device tells."""
    path = "netconf-state/datastores/datastore"
    for store in entries(get(rpc, node(path, module=Module.MONITORING)), path):
        holder, name = text_at(store, "locks/global-lock/locked-by-session"), text_at(store, "name")
        if holder and name != "startup":
            raise Busy(f"session {holder} has locked its {name} datastore, so what it shows may not be final")
