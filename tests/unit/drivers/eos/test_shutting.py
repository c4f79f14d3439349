from tests.harness.rack import Rack
from tests.harness.shutting import assert_shuts_and_comes_back
from tests.lab.models import MODELS

EOS = MODELS["eos"]


def test_a_port_with_a_profile_is_shut():
    config = "interface profile hosts\n command switchport mode trunk\n" + EOS.interface("Ethernet1", "profile hosts")
    assert_shuts_and_comes_back(Rack(EOS, config), "Ethernet1")
