import pytest

from ansible_collections.rackwire.fabric.plugins.plugin_utils.base.problems import Invalid, Refusal
from ansible_collections.rackwire.fabric.plugins.plugin_utils.drivers.families import family_of
from ansible_collections.rackwire.fabric.plugins.plugin_utils.ini import switches
from ansible_collections.rackwire.fabric.plugins.plugin_utils.ini.ironic_conf import (
    read_ironic_conf,
    with_conf_networks,
)

SECRET = "p%ss #1;{{x}}"
SPECIFICATION = f"""\
[DEFAULT]
enabled_devices = tor-1, tor-2
denied_vlans = 1,4000-4094
portchannels_allowed = false
username = admin

[tor-1]
driver = netmiko_cisco_ios
switch_id = 00:1B:54:AA:00:01
host = 192.0.2.1
password = {SECRET}
hostkey_verify = false
denied_vlans = 7

[tor-2]
driver = netconf-openconfig
device_params = name:junos
key_filename = keys/tor-2
allowed_vlans =

[retired]
driver = netmiko_arista_eos
"""
UPSTREAM = """\
[switch:tor-3]
driver_type = generic-switch
device_type = netmiko_cisco_ios
address = 192.0.2.3
port = 2222
username = admin
password = one
enable_secret = two
mac_address = 001b.54aa.0003
"""


def read_switches(paths, options, warn=pytest.fail):
    return switches.read_switches(paths, options, warn)


@pytest.fixture
def write(tmp_path):
    def write(text):
        path = tmp_path / "file.conf"
        path.write_bytes(text.encode())
        return path

    return write


def test_the_specifications_form(write, tmp_path):
    assert read_switches([write(SPECIFICATION)], {}) == {
        "tor-1": {
            "ansible_host": "192.0.2.1",
            "ansible_network_os": "cisco.ios.ios",
            "ansible_connection": "ansible.netcommon.network_cli",
            "ansible_user": "admin",
            "ansible_password": SECRET,
            "ansible_host_key_checking": False,
            "rackwire_switch_id": ["00:1b:54:aa:00:01"],
            "rackwire_denied_vlans": "7",
            "rackwire_portchannels_allowed": "false",
        },
        "tor-2": {
            "ansible_host": "tor-2",
            "ansible_network_os": "juniper.device.junos",
            "ansible_connection": "ansible.netcommon.netconf",
            "ansible_user": "admin",
            "ansible_private_key_file": str(tmp_path / "keys/tor-2"),
            "rackwire_allowed_vlans": "",
            "rackwire_denied_vlans": "1,4000-4094",
            "rackwire_portchannels_allowed": "false",
        },
    }


def test_upstreams_form_with_ironic_confs_policy(write):
    (switch,) = read_switches([write(UPSTREAM)], {"allowed_vlans": "9-20", "rpc_transport": "json-rpc"}).values()
    assert (
        switch.items()
        >= {
            "ansible_host": "192.0.2.3",
            "ansible_port": 2222,
            "ansible_become": True,
            "ansible_become_password": "two",
            "rackwire_allowed_vlans": "9-20",
        }.items()
    )
    assert switch["rackwire_switch_id"] == ["00:1b:54:aa:00:03"]


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("[DEFAULT]", "[default]").replace("host =", "HOST=").replace("netmiko", "Netmiko"),
        lambda text: text.replace(SECRET, f'"{SECRET}"').replace("= 7", "= '7'  # the office"),
        lambda text: text.replace("\nswitch_id", "\n\tswitch_id").replace("\npassword", "\n    password"),
        lambda text: text.replace("tor-1, tor-2", "tor-1,\n    tor-2"),
    ],
)
def test_files_as_people_save_them(write, saved):
    assert read_switches([write(saved(SPECIFICATION))], {}) == read_switches([write(SPECIFICATION)], {})


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("driver = netmiko_cisco_ios", "", "switch 'tor-1': driver is missing"),
        ("device_params = name:junos", "port_id_re_sub = pattern:(,repl:x", "'tor-2': port_id_re_sub: it is no sub"),
        ("device_params = name:junos", "manage_vlans = never", "'tor-2': manage_vlans: 'never' is not a boolean"),
        ("denied_vlans = 7", "denied_vlan = 7", "Did you mean denied_vlans?"),
        ("denied_vlans = 7", "denied_vlans = 7000", "denied_vlans: '7000' is not a VLAN ID"),
        ("tor-1, tor-2", "tor-1, tor-9", "enabled_devices lists 'tor-9', which has no section"),
        ("password = ", "password ", "line 11 is not valid INI"),
        ("[retired]", "[tor-1]", "line 21 repeats the section 'tor-1'"),
        ("[retired]", "[switch:TOR-1]\ndevice_type = juniper\n[retired]", "it is defined twice"),
        ("[DEFAULT]", f"password = {SECRET}", "line 1 comes before any [section]"),
    ],
)
def test_bad_files_get_one_message_and_no_password(write, old, new, message):
    with pytest.raises(Invalid) as raised:
        read_switches([write(SPECIFICATION.replace(old, new))], {})
    (problem,) = raised.value.problems
    assert message in str(problem)
    assert "p%ss" not in str(problem)


@pytest.mark.parametrize("section", ["networking", "ironic_networking"])
def test_ironic_conf_gives_the_networks_that_the_inventory_lacks(write, section):
    path = write(f"[x]\na = 1\na = 2\n[{section}]\nidle_network = access/vlan-id=9\ncleaning_network = disabled\n")
    given = {"rackwire_ironic_conf": str(path), "rackwire_cleaning_network": "access/native_vlan=11"}
    assert with_conf_networks(given) == given | {"rackwire_idle_network": "access/vlan-id=9"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[api]\n", "no .ironic_networking. or .networking. section"),
        ("[networking]\nidle_network = 9\n", "idle_network: '9' is not a network"),
        ("[networking]\nidle_network = disabled\n[ironic_networking]\nidle_network = access/vlan-id=9\n", "differ"),
    ],
)
def test_a_bad_ironic_conf(write, text, message):
    with pytest.raises(Refusal, match=message):
        read_ironic_conf(write(text))


def test_ironics_name_for_each_family_gives_its_connection(write, model):
    (variables,) = read_switches([write(f"[tor-1]\ndriver = {model.ini_driver}\n")], {}).values()
    assert variables["ansible_connection"] == model.connection
    assert family_of(variables.get("ansible_network_os")) is family_of(model.network_os)
    assert variables.get("rackwire_driver") == model.variables.get("rackwire_driver")


def test_a_switch_whose_driver_we_lack_is_left_out_with_a_warning(write):
    warnings = []
    found = read_switches([write(SPECIFICATION.replace("cisco_ios", "dell_os10"))], {}, warnings.append)
    (warning,) = warnings
    assert list(found) == ["tor-2"] and "'tor-1' is left out: the driver 'netmiko_dell_os10' is not" in warning


def test_networking_baremetals_options(write):
    options = (
        "network_instance = global\nlink_aggregate_prefix = po\nport_id_re_sub = pattern:Ethernet,repl:eth\n"
        "disabled_properties = port_mtu\nmanage_vlans = False\nmanage_lacp_aggregates = False\n"
    )
    text = f"[tor-1]\ndriver = netconf-openconfig\n{options}"
    assert read_switches([write(text + "device_params = name:nexus\n")], {})["tor-1"] == {
        "ansible_host": "tor-1",
        "ansible_connection": "ansible.netcommon.netconf",
        "rackwire_driver": "openconfig",
        "rackwire_network_instance": "global",
        "rackwire_link_aggregate_prefix": "po",
        "rackwire_link_aggregate_range": "1000..2000",
        "rackwire_port_id_re_sub": "pattern:Ethernet,repl:eth",
        "rackwire_disabled_properties": "port_mtu",
        "rackwire_manage_vlans": False,
        "rackwire_portchannels_allowed": False,
    }
    assert read_switches([write(text + "device_params = name:junos\n")], {})["tor-1"].keys() == {
        "ansible_host",
        "ansible_connection",
        "ansible_network_os",
    }
