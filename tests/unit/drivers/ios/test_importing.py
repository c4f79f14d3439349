import pytest

from tests.harness.importing import import_switches
from tests.harness.rack import Rack, only, warnings


@pytest.mark.family("ios")
def test_a_port_with_a_voice_vlan_is_not_imported(model):
    voice = f"interface {model.port(1)}\n switchport voice vlan 200\n"
    rack = Rack(model, model.vlans(100, 200) + model.access_port(model.port(1), 100) + voice)
    rack.ironic.server("web-01", model.port(1))
    imported = import_switches(rack)
    assert not imported.edits and "`switchport voice vlan 200`" in only(warnings(imported))
