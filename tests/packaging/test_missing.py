"""What is missing is named."""

import json
from contextlib import contextmanager

import pytest

from tests.harness.fleet import OTHER_SWITCH_ID, SETTINGS, SWITCH_ID, Records, access
from tests.lab.models import MODELS
from tests.packaging.workshop import InstalledProject

IOS, JUNOS = MODELS["ios-xe"], MODELS["junos-els"]


@pytest.fixture
def project(workshop, tmp_path):
    records = Records()
    records.server("web-01", IOS.port(1), access(100))
    records.port(records.node("web-02"), JUNOS.port(1), access(100), OTHER_SWITCH_ID)
    with InstalledProject(tmp_path, workshop.by_the_readme, **SETTINGS) as project:
        project.variables["rackwire_ironic_files"] = [str(project.write("ironic.json", json.dumps(records)))]
        project.add_switch("tor-1", IOS, SWITCH_ID)
        project.add_switch("tor-2", JUNOS, OTHER_SWITCH_ID)
        yield project


@contextmanager
def without(installation, *names):
    """Top-level Python packages, or collections. They are moved aside, which is quicker than a new environment."""
    collections = installation.libraries / "ansible_collections"
    paths = [collections / name.replace(".", "/") if "." in name else installation.libraries / name for name in names]
    for path in paths:
        path.rename(installation.directory / f"aside-{path.name}")
    try:
        yield
    finally:
        for path in paths:
            (installation.directory / f"aside-{path.name}").rename(path)


def failure(project, **variables):
    run = project.run("apply_switches", **variables)
    assert run.code != 0 and "Traceback" not in run.output, run.output
    return run


def test_openstacksdk(project):
    with without(project.installation, "openstack", "keystoneauth1"):
        run = failure(project, rackwire_ironic_files="", rackwire_ironic_cloud="lab")
        project.write("ironic.yml", {"plugin": "rackwire.fabric.ironic", "cloud": "lab"})
        listed = project.command("ansible-inventory", "--inventory", "ironic.yml", "--list")
    assert "(openstacksdk)" in listed.output, listed.output
    assert "required Python library (openstacksdk)" in run.output, run.output


def test_jmespath(project):
    networks = [{"name": "ctlplane", "subnets": [{"name": "one", "vlan": 100, "cidr": "192.0.2.0/24"}]}]
    profiles = [{"name": "all", "match": "name", "links": [{"link": "pxe", "network": "ctlplane"}]}]
    with without(project.installation, "jmespath"):
        run = failure(project, rackwire_networks=networks, rackwire_profiles=profiles)
    assert "required Python library (jmespath)" in run.output, run.output


def test_only_routed_networks_need_netaddr(project):
    networks = [{"name": "ctlplane", "subnets": [{"name": "one", "vlan": 100, "cidr": "192.0.2.0/24"}]}]
    with without(project.installation, "netaddr"):
        routed = failure(project, rackwire_networks=networks)
        plain = project.run("apply_switches")
    assert "required Python library (netaddr)" in routed.output, routed.output
    assert plain.code == 0, plain.output


def test_only_those_who_ask_netbox_need_pynetbox(project):
    """The installation lacks it."""
    project.variables |= {"rackwire_netbox_url": "http://127.0.0.1:1", "rackwire_netbox_token": "unused"}
    assert project.run("apply_switches").code == 0
    for run in (project.run("verify"), project.run("update_netbox")):
        assert run.code != 0 and "required Python library (pynetbox)" in run.output, run.output


def test_the_connections_libraries(project):
    with without(project.installation, "ncclient", "pylibsshext", "paramiko"):
        run = failure(project)
    assert "required Python library (ncclient)" in run.output, run.output
    assert "ansible-pylibssh not installed" in run.output and "paramiko is not installed" in run.output


def how_to_install(collection):
    return f"Run `ansible-galaxy collection install {collection}`."


@pytest.mark.parametrize("collection", ["ansible.netcommon", "ansible.utils"])
def test_a_collection_for_the_connections(project, collection):
    with without(project.installation, collection):
        run = failure(project)
    assert how_to_install(collection) in "\n".join(run.summary), run.output


def test_a_vendors_collection_stops_only_its_own_switches(project):
    """The first host lacks its one, and that is where Ansible runs what is done once for all."""
    project.add_switch("tor-3", MODELS["eos"], "00:1b:54:aa:00:03", ansible_network_os="eos")
    openconfig = {"rackwire_driver": "openconfig", "ansible_network_os": "cisco.nxos.nxos", "ansible_user": "cisco"}
    project.add_switch("tor-4", JUNOS, "00:1b:54:aa:00:04", **openconfig)
    with without(project.installation, "cisco.ios", "arista.eos", "cisco.nxos"):
        run = failure(project)
        rendered = project.run("render")
    for host, collection in {"tor-1": "cisco.ios", "tor-3": "arista.eos", "tor-4": "cisco.nxos"}.items():
        assert [line for line in run.summary if host in line and how_to_install(collection) in line], run.output
    assert [line for line in run.summary if line.startswith("tor-2: changed 1 interface")], run.output
    assert rendered.code == 0, rendered.output
