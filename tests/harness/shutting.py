"""Shutting a port through its dialect alone, without the planner."""

from dataclasses import replace

from ansible_collections.rackwire.fabric.plugins.plugin_utils.switch.plan import plan
from ansible_collections.rackwire.fabric.plugins.plugin_utils.switch.transaction import Transaction
from tests.harness.rack import DirectTransport

DESCRIPTION = "shut for a test"


def assert_shuts_and_comes_back(rack, name):
    """Assert that only the port's link and description change, and that the plan's undo restores the switch."""
    switch, comparable = rack.switch, rack.model.comparable
    ports, config = switch.ports(), comparable(switch.running_config())
    assert ports[name].enabled
    transport = DirectTransport(switch)
    driver = rack.driver(transport)
    state = driver.read()
    shut = state.dialect.shut(name, DESCRIPTION, state.config)
    change = plan(state.config, replace(state.config, interfaces={**state.config.interfaces, name: shut}))
    driver.lock()
    assert Transaction(driver, change).run().outcome == "applied"

    now = switch.ports()
    assert (now[name].enabled, now[name].description) == (False, DESCRIPTION)
    assert (now[name].channel, now[name].routed) == (ports[name].channel, ports[name].routed)
    assert ports[name].channel or now[name].vlans == ports[name].vlans
    assert {each for each in ports if ports[each] != now[each]} == {name}
    again = driver.read()
    assert again.dialect.shut(name, DESCRIPTION, again.config) == again.config.interfaces[name]

    assert Transaction(driver, change.undo(again.config)).run().outcome == "applied"
    assert driver.read().config == state.config
    driver.unlock()
    transport.reconnect()
    assert switch.ports() == ports
    assert {line for line in config if "disable" not in line} <= set(comparable(switch.running_config()))
