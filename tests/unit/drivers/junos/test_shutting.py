import pytest

from tests.harness.rack import Rack
from tests.harness.shutting import assert_shuts_and_comes_back
from tests.lab.junos.profile import SWITCHING
from tests.lab.models import MODELS

ELS, PORT = MODELS["junos-els"], "xe-0/0/1"
ON_50 = f"{SWITCHING} vlan members v50\n"
EDITS = {
    "range": f"set interfaces interface-range all member {PORT}\nset interfaces interface-range all {ON_50}",
    "group": f"set groups edge interfaces <xe-*> {ON_50}set apply-groups edge\nset interfaces {PORT} no-traps\n",
    "instance": ELS.trunk_port(PORT, None, 100)
    + "".join(
        f"set routing-instances tenants {line}\n"
        for line in ("instance-type virtual-switch", "vlans blue vlan-id 100", f"interface {PORT}.0")
    ),
    "deactivated-unit": f"set interfaces {PORT} no-traps\nset interfaces {PORT} {ON_50}"
    f"deactivate interfaces {PORT} unit 0\n",
}


@pytest.mark.parametrize("edit", EDITS)
def test_a_port_is_shut_wherever_its_settings_come_from(edit):
    assert_shuts_and_comes_back(Rack(ELS, ELS.vlans(50) + EDITS[edit]), PORT)


def test_a_port_that_someone_brought_up_by_deactivating_its_disable_is_shut():
    config = ELS.vlans(50) + ELS.access_port(PORT, 50) + ELS.shut(PORT) + f"deactivate interfaces {PORT} disable\n"
    rack = Rack(ELS, config)
    assert_shuts_and_comes_back(rack, PORT)
    assert "disable" not in rack.switch.running_config()


def test_a_deactivated_interface_comes_back_unchanged_rather_than_fail_the_switch():
    state = Rack(ELS, ELS.vlans(50) + ELS.access_port(PORT, 50) + f"deactivate interfaces {PORT}\n").driver().read()
    assert state.dialect.shut(PORT, "shut", state.config) == state.config.interfaces[PORT]
