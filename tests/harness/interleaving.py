"""Two runs at once, request by request, in an order that the test decides."""

import threading
from functools import cached_property
from types import SimpleNamespace

import pytest

from ansible_collections.rackwire.fabric.plugins.plugin_utils.switch import errors
from tests.harness.rack import DirectTransport


class _Interleaving:
    """Each run has a thread, and only one is ever awake. One that sleeps lets the other go on, and no time passes."""

    def __init__(self, whose_turn):
        self.whose_turn = whose_turn
        self.sent = [0, 0]
        self.awake = [threading.Semaphore(0), threading.Semaphore(0)]
        self.done = [False, False]
        self.clocks = [0.0, 0.0]
        self.local = threading.local()

    def hand_over(self):
        me = self.local.index
        if not self.done[1 - me]:
            self.awake[1 - me].release()
            self.awake[me].acquire()

    def before_request(self):
        if self.whose_turn(*self.sent) != self.local.index:
            self.hand_over()
        self.sent[self.local.index] += 1

    def sleep(self, seconds):
        self.clocks[self.local.index] += seconds
        self.hand_over()

    def run(self, index, work, results):
        self.local.index = index
        self.awake[index].acquire()
        try:
            results[index] = work()
        finally:
            self.done[index] = True
            self.awake[1 - index].release()


def _cached_without_a_lock(descriptor, instance, owner=None):
    """Before Python 3.12 all instances share one lock, which a run would hold while it waits for its turn."""
    if instance is None:
        return descriptor
    return instance.__dict__.setdefault(descriptor.attrname, descriptor.func(instance))


def at_once(first, second, whose_turn):
    """Give both results, and how many requests each run sent. `whose_turn(sent_by_0, sent_by_1)` gives 0 or 1."""
    order, results, ask = _Interleaving(whose_turn), [None, None], DirectTransport._ask

    def ask_in_turn(transport, question):
        order.before_request()
        return ask(transport, question)

    clock = SimpleNamespace(sleep=order.sleep, monotonic=lambda: order.clocks[order.local.index])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(DirectTransport, "_ask", ask_in_turn)
        patch.setattr(errors, "time", clock)
        patch.setattr(cached_property, "__get__", _cached_without_a_lock)
        threads = [threading.Thread(target=order.run, args=(*each, results)) for each in enumerate((first, second))]
        for thread in threads:
            thread.start()
        order.awake[0].release()
        for thread in threads:
            thread.join()
    return results, order.sent
