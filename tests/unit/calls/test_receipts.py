import pytest

from ansible_collections.rackwire.fabric.plugins.plugin_utils.calls import receipts as module
from ansible_collections.rackwire.fabric.plugins.plugin_utils.calls.call import parse_call
from tests.harness.fleet import access


@pytest.fixture
def node(rack):
    node = rack.ironic.node("web", "deploying", reservation="conductor")
    for number in (1, 2):
        rack.ironic.port(node, rack.model.port(number), access(100))
    return node


@pytest.fixture
def after(rack, monkeypatch):
    """Runs one call, and gives the function that says whether another then needs no run."""
    monkeypatch.setattr(module, "_source", lambda _: rack.source)

    def run(call):
        receipts = module.Receipts()
        receipts.keep(rack.answers(call)[0].receipt)
        return lambda later: receipts.settles(parse_call(later))

    return run


def test_the_rest_of_a_transition_needs_no_run(rack, node, after):
    first, second = rack.ironic.ports_of(node)
    settles = after(rack.reset(first, 100))
    assert settles(rack.reset(second, 100))
    assert settles(rack.update(first, access(910)))
    assert settles(rack.update(second, access(910)))


@pytest.mark.parametrize(
    "change", [{"deploy_step": {"priority": 30}}, {"provision_updated_at": "later"}, {"reservation": None}]
)
def test_another_transition_needs_one_and_voids_the_receipt(rack, node, after, change):
    call = rack.reset(rack.ironic.ports_of(node)[0], 100)
    settles, before = after(call), dict(node)
    node.update(change)
    assert not settles(call)
    node.clear()
    node.update(before)
    assert not settles(call)


def test_an_old_or_failed_run_or_an_edit_proves_nothing(rack, node, after, monkeypatch):
    call = rack.update(rack.ironic.ports_of(node)[0], access(100))
    rack.variables["rackwire_denied_vlans"] = 10
    assert not after(call)(call)
    del rack.variables["rackwire_denied_vlans"]
    node["provision_state"] = "active"
    assert not after(call)(call)
    node["provision_state"] = "cleaning"
    monkeypatch.setattr(module, "_FRESH_SECONDS", 0)
    assert not after(call)(call)


def test_the_reset_on_the_way_to_a_rescue_needs_no_run(rack, node, after):
    port = rack.ironic.ports_of(node)[0]
    settles = after(rack.reset(port, 100))
    node["provision_state"] = "rescuing"
    assert settles(rack.reset(port, 100))
    assert not settles(rack.update(port, access(914)))
