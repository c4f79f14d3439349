from tests.harness.fleet import OTHER_SWITCH_ID, SWITCH_ID
from tests.lab import ssh
from tests.lab.models import MODELS

IOS, JUNOS = MODELS["ios-15"], MODELS["junos-legacy"]
PASSWORD = "100%{{ 6 * 7 }}"


def test_switches_of_both_forms_are_reached_under_their_policy(project, monkeypatch):
    monkeypatch.setattr(ssh, "PASSWORD", PASSWORD)
    ios, junos = IOS.switch(chassis_id=SWITCH_ID), JUNOS.switch(chassis_id=OTHER_SWITCH_ID)
    ports = [project.enter_context(ssh.serving(switch)) for switch in (ios, junos)]
    login = f"username = lab\npassword = {PASSWORD}\n"
    project.write(
        "ini/specification.ini",
        f"[DEFAULT]\nenabled_devices = tor-1\ndenied_vlans = 666\n[tor-1]\ndriver = netmiko_cisco_ios\n"
        f"host = 127.0.0.1\nport = {ports[0]}\nswitch_id = {SWITCH_ID}\n{login}",
    )
    project.write(
        "ini/upstream.ini",
        f"[switch:tor-2]\ndevice_type = netmiko_juniper\naddress = 127.0.0.1\nport = {ports[1]}\n"
        f"mac_address = {OTHER_SWITCH_ID}\n{login}",
    )
    project.write("ini/ironic.conf", "[networking]\nidle_network = access/vlan-id=77\n")
    source = {"files": ["specification.ini", "upstream.ini"], "ironic_conf": "ironic.conf"}
    project.write("ini/switch_ini.yml", {"plugin": "rackwire.fabric.switch_ini", **source})
    operations = [
        {"operation": "reset_port", "switch_id": SWITCH_ID, "port_name": IOS.port(1)},
        {"operation": "reset_port", "switch_id": OTHER_SWITCH_ID, "port_name": JUNOS.port(1)},
        {"operation": "reset_port", "switch_id": "tor-1", "port_name": IOS.port(2), "default_vlan": 666},
    ]
    run = project.run("change_ports", "-i", "ini/switch_ini.yml", "-vvv", rackwire_operations=operations)
    assert (ios.ports()[IOS.port(1)].untagged, junos.ports()[JUNOS.port(1)].untagged) == (77, 77), run.output
    assert "VLAN 666 is in rackwire_denied_vlans" in run.output
    assert "100%" not in run.output


def test_another_vendor_is_a_clear_warning(project):
    project.write("switches.ini", "[switch:tor-1]\ndevice_type = netmiko_dell_os10\n")
    project.write("switch_ini.yml", {"plugin": "rackwire.fabric.switch_ini", "files": ["switches.ini"]})
    run = project.command("ansible-inventory", "-i", "switch_ini.yml", "--list")
    assert "is left out: the driver 'netmiko_dell_os10' is not supported" in " ".join(run.output.split())


def test_any_inventory_can_take_its_networks_from_an_ironic_conf(project):
    switch = project.add_switch("tor-1", IOS, SWITCH_ID)
    del project.variables["rackwire_idle_network"]
    conf = project.write("ironic.conf", "[ironic_networking]\nidle_network = access/native_vlan=78\n")
    operation = {"operation": "reset_port", "switch_id": "tor-1", "port_name": IOS.port(1)}
    run = project.run("change_ports", rackwire_operations=[operation], rackwire_ironic_conf=str(conf))
    assert switch.ports()[IOS.port(1)].untagged == 78, run.output


def test_a_file_whose_every_switch_is_left_out_fails_the_run(project):
    project.write("switches.conf", "[tor-1]\ndriver = netmiko_dell_os10\n")
    project.write("switch_ini.yml", {"plugin": "rackwire.fabric.switch_ini", "files": ["switches.conf"]})
    run = project.run("apply_switches", "-i", "switch_ini.yml")
    assert run.code != 0 and "is left out" in " ".join(run.output.split()) and "has no switches" in run.output, (
        run.output
    )
