"""Ironic's driver passes the same gate: its calls are consent to a loss, but to no gain."""

import pytest

from ansible_collections.rackwire.fabric.plugins.plugin_utils.base.codes import Code
from ansible_collections.rackwire.fabric.plugins.plugin_utils.base.problems import Refusal
from tests.harness.fleet import IDLE, SWITCH_ID, access


@pytest.fixture
def rack(rack):
    del rack.variables["rackwire_max_resets"]
    return rack


def rented(rack, number, vlan, lessee):
    node = rack.ironic.server(f"web-{number}", rack.model.port(number), access(vlan), lessee=lessee)
    rack.settle()
    return node, rack.ironic.ports_of(node)[0]


def test_an_edit_is_its_own_consent_but_not_to_another_tenants_vlan(rack):
    _, port = rented(rack, 1, 300, "acme")
    rented(rack, 2, 200, "zeta")
    (refusal,) = rack.call(rack.update(port, access(200)))
    assert "which tenant zeta has for web-2" in refusal and rack.port(1).vlans == {300}
    assert rack.call(rack.update(port, access(301))) == [""] and rack.port(1).vlans == {301}


@pytest.mark.needs("empty_channels")
def test_a_call_that_is_judged_without_ironic_says_so(rack, monkeypatch):
    def unreachable(_kind):
        raise Refusal(Code.IRONIC_UNREACHABLE, "Ironic does not answer", "Try later.")

    monkeypatch.setattr(rack.source.api, "each", unreachable)
    channel = {"switch_ids": [SWITCH_ID], "lag_name": rack.model.channel(7), "aggregation_mode": "lacp"}
    (answer,) = rack.answers({"method": "update_lag", **channel, **access(100)})
    assert "by markers alone, since Ironic was not read: Ironic does not answer" in str(answer.problems)


def test_the_next_tenants_deploy_fails_on_the_former_ones_vlan(rack):
    node, port = rented(rack, 1, 300, "acme")
    node["provision_state"] = "deleting"
    assert rack.call(rack.reset(port, 300)) == [""]
    node.update(provision_state="deploying", deploy_step={"priority": 30}, lessee="zeta")
    (refusal,) = rack.call(rack.update(port, access(300)))
    assert "tenant acme was the last to have" in refusal and rack.port(1).vlans == {IDLE}


def test_the_run_after_the_drivers_deploy_has_nothing_to_change(rack):
    node = rack.ironic.server("web-1", rack.model.port(1), access(300), "deploying", lessee="acme")
    node.update(deploy_step={"priority": 30}, provision_updated_at="2026-03-31T09:30:00+00:00")
    assert rack.call(rack.update(rack.ironic.ports_of(node)[0], access(300))) == [""]
    node.update(provision_state="active", deploy_step={}, provision_updated_at="2026-03-31T09:32:00+00:00")
    assert rack.apply().outcome == "unchanged"
