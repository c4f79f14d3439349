import pytest

from tests.harness.rack import Rack
from tests.harness.shutting import assert_shuts_and_comes_back
from tests.lab.models import MODELS

NXOS = MODELS["nxos"]
UP = "port-profile type ethernet up\n  switchport\n  no shutdown\n  state enabled\n"
NESTED = UP + "port-profile type ethernet hosts\n  inherit port-profile up\n  state enabled\n"


@pytest.mark.parametrize(("profiles", "name"), [(UP, "up"), (NESTED, "hosts")], ids=["direct", "nested"])
def test_a_port_that_only_its_profile_keeps_up_is_shut(profiles, name):
    config = profiles + NXOS.interface(NXOS.port(1), f"inherit port-profile {name}")
    assert_shuts_and_comes_back(Rack(NXOS, switch=NXOS.switch(config=config, factory_defaults=True)), NXOS.port(1))
