"""A rail whose marker someone has erased can be shut. A routed port that we did not make cannot."""

import pytest

from tests.harness.fleet import IDLE
from tests.harness.rails import FIRST, needs_rails, one_rail
from tests.lab.switch import Neighbour

pytestmark = needs_rails
either_proof = pytest.mark.parametrize("has_journal", [True, False], ids=["by the journal", "by its address"])


def erased(model, directory, *, has_journal=True):
    pod, leaf, node = one_rail(model, directory)
    pod.settle()
    leaf.switch.configure(model.described(model.port(1), "rack 4"))
    if not has_journal:
        pod.variables["journal_dir"] = str(directory / "another")
    return pod, leaf, node


def is_up(pod, leaf):
    return pod.port(leaf, 1).enabled


@either_proof
def test_a_quarantine_shuts_it_and_its_lifting_brings_it_back(model, tmp_path, has_journal):
    pod, leaf, _ = erased(model, tmp_path, has_journal=has_journal)

    assert pod.run("quarantine", nodes="gpu-1").status == 0
    assert not is_up(pod, leaf)
    assert pod.apply(adopt=True, allow_loss=True).errors("gpu-1", "a routed port") and not is_up(pod, leaf)

    assert pod.run("lift_quarantine", nodes="gpu-1").status == 0
    assert is_up(pod, leaf) and pod.rail(leaf, 1) == (FIRST, "acme")
    assert pod.apply().errors(model.port(1), "has lost its marker")


def test_the_journal_is_enough_though_its_address_is_forgotten_and_its_server_poses_as_a_switch(model, tmp_path):
    pod, leaf, node = erased(model, tmp_path)
    del node["extra"]["rackwire"]
    leaf.switch.neighbours[model.port(1)] = Neighbour(
        "00:1b:54:ff:00:09", "1", "sw", capabilities=frozenset({"bridge"})
    )

    assert pod.run("quarantine", nodes="gpu-1").status == 0
    assert not is_up(pod, leaf)


def test_a_quarantine_that_only_ironic_records_reaches_it(model, tmp_path):
    pod, leaf, _ = erased(model, tmp_path, has_journal=False)
    pod.down.add(leaf)
    pod.run("quarantine", nodes="gpu-1")
    pod.down.clear()

    pod.apply()
    assert not is_up(pod, leaf)


@pytest.mark.parametrize(
    ("address", "vrf", "stored"),
    [
        ("192.0.2.0/31", None, None),
        ("192.0.2.0/31", "acme", "192.0.2.1"),
        ("10.8.1.8/31", "acme", None),
        ("10.8.1.0/31", None, None),
    ],
    ids=["an uplink", "its address is forged in Ironic", "another address", "another VRF"],
)
def test_a_routed_port_that_ironic_names_by_mistake_is_never_shut(model, tmp_path, address, vrf, stored):
    pod, leaf, node = one_rail(model, tmp_path)
    pod.gpu("gpu-2", [(leaf, 2)])
    pod.settle()
    leaf.switch.configure(model.routed_port(model.port(9), address, vrf))
    (port,) = pod.ironic.ports_of(node)
    port["local_link_connection"]["port_id"] = model.port(9)
    if stored:
        node["extra"]["rackwire"]["rails"]["acme-rails"][port["uuid"]] = [stored]
    before = leaf.switch.routed_ports()[model.port(9)]

    assert pod.run("quarantine", nodes="gpu-1", adopt=True).errors(model.port(9), "a routed port")
    pod.move(node, "available")
    assert pod.apply(adopt=True, allow_loss=True).status != 0
    assert leaf.switch.routed_ports()[model.port(9)] == before and pod.port(leaf, 9).enabled


@either_proof
def test_it_is_shut_when_its_deployment_ends(model, tmp_path, has_journal):
    pod, leaf, node = erased(model, tmp_path, has_journal=has_journal)
    assert pod.apply().status != 0 and is_up(pod, leaf)

    pod.move(node, "clean wait")
    assert pod.apply().errors("gpu-1", "is kept shut", "Make it a switched port")
    assert not is_up(pod, leaf)

    leaf.switch.configure(model.switched_again(model.port(1), FIRST[0], "acme"))
    pod.move(node, "available")
    pod.settle()
    assert is_up(pod, leaf) and pod.port(leaf, 1).vlans == {IDLE} and "acme" not in leaf.switch.overlay().vrfs


def test_a_journal_that_lacks_a_redeploy_shuts_no_running_server(model, tmp_path):
    pod, leaf, node = one_rail(model, tmp_path)
    pod.settle()
    pod.move(node, "available")
    pod.move(node, "active", lessee="p-2")
    assert pod.apply(journal_dir=str(tmp_path / "another")).status == 0
    leaf.switch.configure(model.described(model.port(1), "rack 4"))

    assert pod.apply().status != 0 and is_up(pod, leaf)


def test_it_is_shut_for_the_next_tenant_and_not_for_an_edit_of_the_lessee(model, tmp_path):
    pod, leaf, node = erased(model, tmp_path)
    node["lessee"] = "globex"
    assert pod.apply().status != 0 and is_up(pod, leaf)

    pod.rent(node, "globex")
    assert pod.apply().errors("gpu-1", "is kept shut") and not is_up(pod, leaf)


@pytest.mark.parametrize("runs_between", [False, True], ids=["at once", "after a run"])
def test_no_lifting_brings_it_up_for_the_next_tenant(model, tmp_path, runs_between):
    pod, leaf, node = erased(model, tmp_path)
    assert pod.run("quarantine", nodes="gpu-1").status == 0
    pod.rent(node, "globex")
    if runs_between:
        pod.apply()

    report = pod.run("lift_quarantine", nodes="gpu-1")

    assert not is_up(pod, leaf) and bool(report.errors("gpu-1", "Run apply_switches first")) != runs_between
