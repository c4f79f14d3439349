"""A bridge port with no VLAN set passes everything, so a server may be running on it."""

import pytest

from tests.harness.fleet import access


@pytest.mark.family("ovs")
def test_a_server_that_is_heard_on_a_flat_bridge_is_not_moved(site, model):
    tor = site.add_switch(uplinks=model.port(9))
    node, _ = (site.deployed(f"web-0{number}", tor, number, access(100)) for number in (1, 2))
    tor.switch.learned_macs = {site.ironic.ports_of(node)[0]["address"]: model.port(1)}
    assert site.apply().errors("web-01", "has heard a server") and site.port(tor, 1).vlans != {100}
    assert site.port(tor, 2).vlans == {100}
    assert site.apply(allow_loss="web-01").status == 0 and site.port(tor, 1).vlans == {100}
