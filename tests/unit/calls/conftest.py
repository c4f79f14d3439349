import pytest

from ansible_collections.rackwire.fabric.plugins.plugin_utils.calls.batch import Batch
from ansible_collections.rackwire.fabric.plugins.plugin_utils.ironic.source import Source
from ansible_collections.rackwire.fabric.plugins.plugin_utils.switch.converge import converge
from tests.harness.fleet import SWITCH_ID
from tests.harness.rack import DirectTransport, MemoryApi, Rack


class Api(MemoryApi):
    name = "Ironic"

    @property
    def session(self):
        return self

    def get(self, path, parameters, tolerate):
        node = next(node for node in self.rack.ironic["nodes"] if path.endswith(node["uuid"]))
        return {"provision_updated_at": "noon", **node}


class CalledRack(Rack):
    """Makes calls as the conductor does."""

    def __init__(self, model):
        super().__init__(model)
        self.source = Source()
        vars(self.source)["api"] = Api(self)

    def answers(self, *calls):
        settings = self.settings()

        def run(intent, settings, ironic_now):
            transport = DirectTransport(self.switch)
            try:
                driver, inventory = self.driver(transport), lambda: self.directory(settings)
                return converge(driver, intent, settings, ironic_now, inventory=inventory, check=False)
            finally:
                transport.reconnect()

        return Batch(settings, self.directory(settings), self.source, run).answer(calls)

    def call(self, *calls):
        """Each call's errors, as one text."""
        return [" ".join(answer.errors) for answer in self.answers(*calls)]

    def update(self, port, switchport, **more):
        named = {"switch_id": SWITCH_ID, "port_name": port["local_link_connection"]["port_id"]}
        return {"method": "update_port", **named, "description": f"Ironic Port {port['uuid']}", **switchport, **more}

    def reset(self, port, vlan):
        named = {"switch_id": SWITCH_ID, "port_name": port["local_link_connection"]["port_id"]}
        return {"method": "reset_port", **named, "native_vlan": vlan, "default_vlan": 909}

    def live(self, number, switchport):
        """An active node that the switch already serves, and its port."""
        node = self.ironic.server(f"web-{number}", self.model.port(number), switchport)
        self.settle()
        return node, self.ironic.ports_of(node)[0]


@pytest.fixture
def rack(model):
    return CalledRack(model)
