"""Looks at a simulated switch after every line."""

from contextlib import contextmanager


@contextmanager
def watching_vlans(switch, ports_after=None):
    """Yields a list that gets every (port, VLANs) seen that the port has neither before nor after."""
    before, seen, strays = switch.ports(), set(), []

    def look(_):
        aggregates = switch.aggregates()
        seen.update((name, port.vlans) for name, port in switch.ports().items() if name not in aggregates)

    switch.watchers.append(look)
    yield strays
    switch.watchers.remove(look)
    after = ports_after or switch.ports()
    strays += [(name, extra) for name, vlans in seen if (extra := vlans - before[name].vlans - after[name].vlans)]
