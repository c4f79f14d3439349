"""The datastores, their locks and the confirmed commit: RFC 6241 sections 7.5, 8.3, 8.4 and 8.7.

All sessions share one candidate. While nobody has changed it, it follows running.

Where the RFC is silent, these are the lab's choices: the tags of the errors for a dirty candidate (`Device.dirty_tag`,
with session 0) and for another session's confirmed commit (`in-use`), and that a follow-up confirmed commit
is persistent only if it has <persist> itself.
"""

from dataclasses import dataclass

from . import checks
from .errors import protocol_error
from .tree import Node

# Each is called with every tree that some switch in this process took to be valid. See `audit`.
AUDITORS = []


@dataclass(frozen=True)
class PendingCommit:
    before: Node
    deadline: float
    session: int
    persist: str | None


class Datastores:
    """A session is known here by its ID."""

    def __init__(self, switch, tree):
        self.switch = switch
        self.device = switch.device
        self.running = self.startup = tree
        self.edited = None  # the candidate, if it has changes
        self.pending = None
        self.locks = {}  # datastore: session
        self._audit(tree)

    def read(self, name):
        if name == "candidate" and self.edited is not None:
            return self.edited
        return self.startup if name == "startup" else self.running

    @property
    def saved(self):
        if self.device.needs_saving:
            return self.startup
        return self.pending.before if self.pending else self.running

    def _audit(self, tree):
        for auditor in AUDITORS:
            auditor(tree)

    def validate(self, tree):
        if problem := checks.first_problem(tree, self.device):
            raise problem
        self._audit(tree)

    def write(self, name, tree):
        """Only the candidate may be given a tree that is not valid."""
        if name == "candidate":
            if tree != self.read("candidate"):
                self.edited = tree
                if AUDITORS and not checks.first_problem(tree, self.device):
                    self._audit(tree)
            return
        self._audit(tree)
        if name == "startup":
            self.startup = tree
            self.switch.saves += 1
        else:
            self.running = tree
            self.switch.notify()

    def count_change(self):
        """Without a startup datastore, a change to running that no timer will undo is saved."""
        if not self.device.needs_saving and not self.pending:
            self.switch.saves += 1

    def require_access(self, session, *names):
        for name in names:
            if self.locks.get(name, session) != session:
                raise protocol_error("in-use", f"{name} is locked by session {self.locks[name]}")

    def lock(self, session, name):
        if name in self.locks:
            holder = self.locks[name]
            raise protocol_error("lock-denied", f"{name} is locked by session {holder}", session_id=holder)
        if name == "candidate" and self.edited is not None:
            raise protocol_error(self.device.dirty_tag, "the candidate has uncommitted changes", session_id=0)
        if name == "running" and self.pending and self.pending.session != session:
            owner = self.pending.session if self.pending.session in self.switch.sessions else 0
            raise protocol_error("lock-denied", "another session's confirmed commit is pending", session_id=owner)
        self.locks[name] = session

    def unlock(self, session, name):
        if self.locks.get(name) != session:
            raise protocol_error("operation-failed", f"this session has no lock on {name}")
        del self.locks[name]
        if name == "candidate":
            self.edited = None

    def leave(self, session):
        if self.pending and self.pending.session == session and self.pending.persist is None:
            self._revert()
        for name in [name for name, holder in self.locks.items() if holder == session]:
            self.unlock(session, name)

    def _require_ownership(self, session, persist_id):
        """A persistent commit belongs to whoever has its token, and any other to its session."""
        token = self.pending.persist if self.pending else None
        if persist_id is not None and persist_id != token:
            raise protocol_error("invalid-value", "no pending commit has this persist-id", bad_element="persist-id")
        if persist_id is None and token is not None:
            raise protocol_error("in-use", "a persistent confirmed commit is pending, which needs its persist-id")
        if self.pending and token is None and self.pending.session != session:
            raise protocol_error("in-use", f"a confirmed commit of session {self.pending.session} is pending")

    def commit(self, session, *, seconds=None, persist=None, persist_id=None):
        """With `seconds` it is a confirmed commit. A series of those reverts to what ran before the first."""
        self.require_access(session, "candidate", "running")
        self._require_ownership(session, persist_id)
        tree = self.read("candidate")
        self.validate(tree)
        before = self.pending.before if self.pending else self.running
        self.pending = PendingCommit(before, self.switch.now() + seconds, session, persist) if seconds else None
        self.edited = None
        self.count_change()
        self.write("running", tree)

    def cancel_commit(self, session, persist_id):
        self._require_ownership(session, persist_id)
        if not self.pending:
            raise protocol_error("operation-failed", "no confirmed commit is pending")
        self.require_access(session, "running")
        self._revert()

    def run_timers(self):
        if self.pending and self.switch.now() >= self.pending.deadline:
            self._revert()

    def _revert(self):
        before, self.pending = self.pending.before, None
        if self.device.reverts_under_lock or "running" not in self.locks:
            self.write("running", before)
