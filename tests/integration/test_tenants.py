"""Tenants and quarantines, with a real Ironic's times and the real playbooks, on each kind of connection."""

from tests.harness.fleet import IDLE, OTHER_SWITCH_ID, SWITCH_ID, access
from tests.lab.models import DEFAULT_MODEL, one_of_each_family

port = DEFAULT_MODEL.port


def errors(run, *words):
    return [line for line in run.summary if line.startswith("error") and all(word in line for word in words)]


def rent(ironic, name, switch_id, port_id, vlan, lessee):
    record = ironic.add_port(ironic.add_node(name, lessee=lessee), switch_id, port_id, access(vlan))
    ironic.provision(name, "manage", "provide", "active")
    return record


def test_a_server_is_rented_again_between_two_runs(site, ironic):
    switch = site.add_switch("tor-1", DEFAULT_MODEL, SWITCH_ID)
    records = [rent(ironic, f"web-{n}", SWITCH_ID, port(n), 300, "acme") for n in (1, 2, 3)]
    assert site.run("apply_switches").code == 0
    for name in ("web-1", "web-2"):
        ironic.provision(name, "deleted")
        ironic.patch(f"nodes/{name}", {"/lessee": "zeta"})
        ironic.provision(name, "active")
    for record, vlan in zip(records[1:], (200, 210), strict=True):
        ironic.patch(f"ports/{record['uuid']}", {"/extra/switchport": access(vlan)})

    run = site.run("apply_switches", "--diff")
    assert [switch.ports()[port(n)].vlans for n in (1, 2, 3)] == [{IDLE}, {200}, {300}], run.output
    assert errors(run, "web-1", "VLAN 300", "acme") and errors(run, "web-3") and not errors(run, "web-2:")


def test_check_mode_shows_the_diff_of_what_is_held_back(site, ironic):
    site.add_switch("tor-1", DEFAULT_MODEL, SWITCH_ID)
    record = rent(ironic, "web-1", SWITCH_ID, port(1), 300, "acme")
    assert site.run("apply_switches").code == 0
    ironic.patch(f"ports/{record['uuid']}", {"/extra/switchport": access(301)})
    rent(ironic, "web-2", SWITCH_ID, port(2), 300, "acme")
    run = site.run("apply_switches", "--check", "--diff")
    assert f"{port(1)} (web-1: tenant): held back" in run.output and f"{port(2)} (web-2: tenant)\n" in run.output
    assert errors(run, "-e rackwire_allow_loss=web-1")


def test_a_limited_run_and_an_operation_read_the_other_switches_for_a_tenants_vlans(site, ironic):
    """Ironic no longer asks for these VLANs, so only each switch's own markers show whose they are."""
    own = site.add_switch("tor-0", DEFAULT_MODEL, SWITCH_ID)
    others, records = [], []
    for number, model in enumerate(one_of_each_family(), start=1):
        switch_id = f"00:1b:54:bb:00:{number:02x}"
        others.append(site.add_switch(f"tor-{number}", model, switch_id))
        records.append(rent(ironic, f"old-{number}", switch_id, model.port(1), 300 + number, "acme"))
    assert site.run("apply_switches").code == 0
    for number, record in enumerate(records, start=1):
        ironic.patch(f"ports/{record['uuid']}", {"/extra/switchport": access(100)})
        rent(ironic, f"new-{number}", SWITCH_ID, port(number), 300 + number, "zeta")
    before = [switch.running_config() for switch in (own, *others)]

    run = site.run("apply_switches", "--limit", "tor-0")
    for number in range(1, len(records) + 1):
        assert errors(run, f"new-{number}", f"old-{number} on tor-{number}"), run.output
    operation = {"operation": "update_port", "switch_id": "tor-0", "port_name": port(9), **access(301)}
    assert errors(site.run("change_ports", rackwire_operations=[operation]), "VLAN 301", "acme")
    assert [switch.running_config() for switch in (own, *others)] == before


def test_ironics_record_keeps_a_quarantine_for_a_switch_that_has_never_seen_the_node(site, ironic):
    first = site.add_switch("tor-1", DEFAULT_MODEL, SWITCH_ID)
    second = site.add_switch("tor-2", DEFAULT_MODEL, OTHER_SWITCH_ID)
    rent(ironic, "web-1", SWITCH_ID, port(1), 300, "acme")
    assert site.run("apply_switches").code == 0
    run = site.run("quarantine", "-e", "rackwire_nodes=web-1")
    assert run.code == 0 and not first.ports()[port(1)].enabled, run.output
    assert ironic.node("web-1")["extra"]["rackwire_quarantine"]["version"] == 1

    ironic.add_port(ironic.node("web-1"), OTHER_SWITCH_ID, port(2), access(300))
    assert site.run("apply_switches", "--limit", "tor-2").code == 0 and not second.ports()[port(2)].enabled
    assert site.run("lift_quarantine", "-e", "rackwire_nodes=web-1").code == 0
    assert first.ports()[port(1)].enabled and second.ports()[port(2)].enabled and not ironic.node("web-1")["extra"]


def test_operations_are_one_change_even_if_a_switch_waits_and_are_guarded_in_a_bare_task(site, ironic):
    first = site.add_switch("tor-1", DEFAULT_MODEL, SWITCH_ID)
    second = site.add_switch("tor-2", DEFAULT_MODEL, OTHER_SWITCH_ID)
    rent(ironic, "web-1", OTHER_SWITCH_ID, port(1), 300, "acme")
    assert site.run("apply_switches").code == 0
    waits = {"operation": "update_port", "switch_id": "tor-1", "port_name": port(9), **access(120)}
    shuts = {"operation": "disable_port", "switch_id": "tor-2", "port_name": port(1)}
    run = site.run("change_ports", rackwire_operations=[waits, shuts])
    ids = [line.rpartition(" ")[2] for line in run.summary if ": changed " in line]
    assert len(ids) == 2 and ids[0] == ids[1] and not second.ports()[port(1)].enabled, run.output

    task = {"rackwire.fabric.switch_ports": {"operations": [waits | {"port_name": port(8), **access(300)}]}}
    site.switches["tor-3"] = site.switches["tor-2"] | {"ansible_connection": "network-cli", "rackwire_switch_id": ""}
    run = site.run([{"hosts": "tor-1", "gather_facts": False, "tasks": [task]}])
    assert "tenant acme has for web-1" in run.output and first.ports()[port(8)].vlans == {1}, run.output
    assert errors(site.run("check_switches"), "tor-3: ", "network-cli")
