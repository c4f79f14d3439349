import pytest

from ansible_collections.rackwire.fabric.plugins.plugin_utils.ironic.fleet import build_fleet, fingerprint
from ansible_collections.rackwire.fabric.plugins.plugin_utils.ironic.records import records_from
from tests.harness.fleet import access, lacp, trunk
from tests.harness.routed import Routed, profile


@pytest.fixture
def fabric():
    fabric = Routed(profiles=[profile("api", match="name == 'web'")])
    fabric.server("web")
    fabric.bonded("db", portchannel=lacp(trunk(300, 301)))
    fabric.server("own", switchport=access(400)), fabric.server("bare")
    return fabric


def switchports(fabric):
    return [port["extra"].get("switchport") for port in fabric.ironic["ports"]]


def what_switches_see(fabric):
    return fabric.ports(), [fingerprint(node) for node in build_fleet(records_from(fabric.ironic))]


def test_only_ports_with_settings_from_elsewhere_get_one(fabric):
    fabric.update()
    assert switchports(fabric) == [None, None, None, access(400), None]
    assert fabric.update(placeholders=True) == []
    assert switchports(fabric) == [access(101), access(300), access(300), access(400), None]
    assert [list(map(list, write.steps)) for write in fabric.writes] == [[["extra/rackwire"], ["extra/switchport"]]] * 3
    fabric.update(placeholders=True)
    assert fabric.writes == []


def test_it_is_never_intent_even_when_half_written(fabric):
    before = what_switches_see(fabric)
    fabric.update(placeholders=True)
    assert what_switches_see(fabric) == before
    del fabric.ironic["ports"][0]["extra"]["switchport"]
    assert what_switches_see(fabric) == before
    fabric.update(placeholders=True)
    assert switchports(fabric)[0] == access(101)


def test_a_users_later_value_is_intent_again(fabric):
    fabric.update(placeholders=True)
    fabric.ironic["ports"][0]["extra"]["switchport"] = trunk(101, 201, 555)
    assert fabric.ports()["Gi1/0/1"]["allowed_vlans"] == [101, 201, 555]
    fabric.update(placeholders=True)
    assert fabric.ironic["ports"][0]["extra"] == {"switchport": trunk(101, 201, 555)}


def test_one_that_is_no_longer_needed_goes_before_its_mark(fabric):
    fabric.update(placeholders=True)
    fabric.ironic["portgroups"][0]["extra"] = {}
    fabric.update(placeholders=True)
    assert [write.steps for write in fabric.writes] == [[{"extra/switchport": None}, {"extra/rackwire": None}]] * 2
