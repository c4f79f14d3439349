"""What is missing is named."""

import json
from contextlib import contextmanager

import pytest

from tests.harness.fleet import OTHER_SWITCH_ID, SETTINGS, SWITCH_ID, Records, access
from tests.lab.models import MODELS
from tests.packaging.workshop import CURRENT, InstalledProject

IOS, JUNOS = MODELS["ios-xe"], MODELS["junos-els"]


@pytest.fixture(scope="module")
def installation(workshop):
    return workshop.install("tarball", CURRENT, name="incomplete")


@pytest.fixture
def project(installation, tmp_path):
    records = Records()
    records.server("web-01", IOS.port(1), access(100))
    records.port(records.node("web-02"), JUNOS.port(1), access(100), OTHER_SWITCH_ID)
    with InstalledProject(tmp_path, installation, **SETTINGS) as project:
        project.variables["rackwire_ironic_files"] = [str(project.write("ironic.json", json.dumps(records)))]
        project.add_switch("tor-1", IOS, SWITCH_ID)
        project.add_switch("tor-2", JUNOS, OTHER_SWITCH_ID)
        yield project


@contextmanager
def without(installation, *names):
    """Top-level Python packages, or collections. They are moved aside, which is quicker than a new environment."""
    (libraries,) = installation.directory.glob("venv/lib/*/site-packages")
    paths = [installation.collections / name.replace(".", "/") if "." in name else libraries / name for name in names]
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


@pytest.mark.parametrize(
    ("collection", "message"),
    [
        ("ansible.netcommon", "the connection plugin 'ansible.netcommon.network_cli' was not found"),
        ("ansible.utils", "No module named 'ansible_collections.ansible.utils'"),
        ("cisco.ios", "No module named 'ansible_collections.cisco.ios'"),
        ("junipernetworks.junos", "the collection junipernetworks.junos is not installed"),
    ],
    ids=["netcommon", "utils", "ios", "junos"],
)
def test_a_collection(project, collection, message):
    with without(project.installation, collection):
        run = failure(project)
    assert message in run.output, run.output


def test_only_those_who_have_such_switches_need_their_collections(project):
    """The installation has neither, and the other tests run without them."""
    for number, name in enumerate(("eos", "nxos"), start=3):
        project.add_switch(name, MODELS[name], f"00:1b:54:aa:00:0{number}")
    run = failure(project)
    assert "No module named 'ansible_collections.arista" in run.output, run.output
    assert "No module named 'ansible_collections.cisco.nxos'" in run.output, run.output
    assert [line for line in run.summary if line.startswith("tor-1: ") and "changed" in line], run.output
