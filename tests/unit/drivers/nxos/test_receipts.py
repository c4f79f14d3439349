"""A run that is cut off while it removes a VNI can leave the access list that showed the VNI to be ours."""

from tests.harness.evpn import Evpn
from tests.lab.models import MODELS

RECEIPT = "ip access-list rackwire-prod-vlan300-vni10300"


def test_a_run_on_one_switch_of_a_pair_removes_a_receipt_that_has_no_vni(tmp_path):
    site = Evpn(MODELS["nxos"], tmp_path)
    first, _ = site.add_leaf_pair()
    site.give_back(site.rented("a-1", first, 1, "acme"))
    site.settle()
    first.switch.configure(RECEIPT)

    assert site.apply(limit=[first.name]).status == 0

    assert RECEIPT not in first.switch.running_config()
