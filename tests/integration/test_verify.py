"""`verify`, and `update_ironic` filling links."""

import json
import re
import shutil
import subprocess
import sys

import pytest

from tests.harness.fleet import OTHER_SWITCH_ID, SWITCH_ID, access
from tests.harness.rack import only
from tests.lab.ironic import daemon, wait_until
from tests.lab.models import MODELS
from tests.lab.switch import Neighbour

IOS, JUNOS = MODELS["ios-xe"], MODELS["junos-els"]


@pytest.fixture
def switches(site):
    hosts = (("tor-1", IOS, SWITCH_ID), ("tor-2", JUNOS, OTHER_SWITCH_ID))
    return [site.add_switch(host, model, switch_id, model.lldp()) for host, model, switch_id in hosts]


def errors(run):
    return [line for line in run.summary if line.startswith("error")]


def test_a_healthy_lab_passes_and_cables_are_found_across_switches(site, ironic, switches):
    web, database = (
        ironic.add_port(ironic.add_node(name), SWITCH_ID, port_id, access(100))["address"]
        for name, port_id in (("web-01", "Gi1/0/1"), ("db-01", "Gi1/0/2"))
    )
    for name in ("web-01", "db-01"):
        ironic.force_state(name, "active")
    page = site.directory / "out/report.html"
    assert site.run("apply_switches", "--check", rackwire_report_file=str(page)).changed
    assert "+ switchport access vlan 100" in page.read_text() and 'data-use="tenant"' in page.read_text()
    site.run("apply_switches")
    healthy = site.run("verify")
    assert healthy.code == 0 and healthy.summary == ["tor-1, tor-2: nothing to change"], healthy.output
    assert "[WARNING]" not in healthy.output

    switches[1].neighbours["xe-0/0/7"] = Neighbour(web, web)
    ironic.record_inspection("db-01", {database: (OTHER_SWITCH_ID, str(switches[1].snmp_index("xe-0/0/8")))})
    ironic.add_port(ironic.add_node("new-01"), OTHER_SWITCH_ID, "xe-0/0/1")
    ironic.force_state("new-01", "available")
    before = [switch.running_config() for switch in switches]
    run = site.run("verify", rackwire_report_file=str(page))
    assert run.code == 2 and not run.changed and [switch.running_config() for switch in switches] == before
    assert [re.split(r"; | \[miscabled\]\. ", line)[0] for line in sorted(errors(run))] == [
        f"error: db-01: port {database} is on tor-2 xe-0/0/8 by its last inspection, but Ironic says tor-1 Gi1/0/2",
        "error: new-01: tor-2 xe-0/0/1 is not as intended (idle)",
        f"error: web-01: port {web} is on tor-2 xe-0/0/7 by LLDP, but Ironic says tor-1 Gi1/0/1",
    ]
    assert "3 errors" in page.read_text()


def test_a_run_for_one_node_logs_in_to_another_switch_only_to_search_it(site, ironic, switches):
    own, other = switches
    mac = ironic.add_port(ironic.add_node("web-01"), SWITCH_ID, IOS.port(1), access(100))["address"]
    ironic.force_state("web-01", "active")
    own.neighbours[IOS.port(1)] = Neighbour(mac, mac)
    site.variables["rackwire_nodes"] = "web-01"
    other.reachable = False
    run = site.run("apply_switches")
    assert run.code == 0 and run.summary[-1].startswith("warning: tor-2 could not be searched"), run.output

    other.reachable, other.logins, report = True, 0, site.directory / "report.json"
    run = site.run("verify", rackwire_report_file=str(report))
    assert run.code == 0 and run.summary[0].endswith("can talk"), run.output
    assert [each["name"] for each in json.loads(report.read_text())["switches"]] == ["tor-1"]
    for run in (site.run("import_switches"), site.run("site", rackwire_fill_links=True)):
        assert run.code == 0, run.output
    assert other.logins == 0

    other.neighbours[JUNOS.port(7)] = own.neighbours.pop(IOS.port(1))
    assert f"is on tor-2 {JUNOS.port(7)} by LLDP" in only(errors(site.run("verify")))


def test_a_stranger_where_ironic_has_a_node_fails_verify_and_is_not_imported(site, ironic, switches):
    stranger = "02:00:00:00:00:99"
    switches[0].configure(IOS.vlans(300) + IOS.access_port(IOS.port(1), 300) + IOS.access_port(IOS.port(2), 300))
    switches[0].neighbours[IOS.port(1)] = Neighbour(stranger, stranger)
    web, database = (
        ironic.add_port(ironic.add_node(name), SWITCH_ID, IOS.port(number))
        for number, name in enumerate(("web-01", "db-01"), start=1)
    )
    for name in ("web-01", "db-01"):
        ironic.force_state(name, "active")
    run = site.run("verify")
    assert run.code == 2 and f"shows only a stranger: {stranger} by LLDP" in only(errors(run)), run.output
    assert "If the NIC was replaced, correct the port's address" in only(errors(run))

    ironic.record_inspection("db-01", {database["address"]: (SWITCH_ID, IOS.port(9))})
    run = site.run("import_switches")
    assert run.code == 0 and not run.changed, run.output
    assert any("web-01: not imported" in line and stranger in line for line in run.summary)
    assert any("db-01: not imported" in line and "last inspection" in line for line in run.summary)
    assert ironic.call("GET", f"ports/{web['uuid']}")["extra"] == {}


def test_a_named_node_is_described_and_every_file_is_written_whatever_fails(site, ironic, switches):
    node = ironic.add_node("web-01")
    ironic.add_port(node, SWITCH_ID, "Gi1/0/1")
    ironic.add_port(node, OTHER_SWITCH_ID, "xe-0/0/1")
    ironic.force_state("web-01", "active")
    site.variables["rackwire_report_file"] = ["{{ inventory_dir }}/run.json", "inventory.yml/run.html", "run.prom"]

    def written():
        return json.loads((site.directory / "run.json").read_text()), (site.directory / "run.prom").read_text()

    run = site.run("verify", "--limit", "tor-1", rackwire_nodes="web-01")
    assert run.code == 2 and run.summary[0] == "web-01 (active, tenant phase): cannot be shown to talk", run.output
    assert run.summary[2].endswith("unmanaged") or run.summary[3].endswith("unmanaged")
    document, metrics = written()
    assert {each["code"] for each in document["problems"]} == {"cannot-write", "unmanaged", "node-left-alone"}
    assert document["partial"] and len(errors(run)) == 3 and 'rackwire_errors{fabric="prod"} 3' in metrics

    for switch in switches:
        switch.reachable = False
    run = site.run("verify", rackwire_report_file="run.json, run.prom")
    document, metrics = written()
    assert run.code == 2 and [each["drift"] for each in document["switches"]] == [None, None], run.output
    assert 'rackwire_switch_read{fabric="prod",switch="tor-2"} 0' in metrics


def test_files_are_written_when_ironic_cannot_be_read(project):
    project.add_switch("tor-1", IOS, SWITCH_ID)
    project.add_switch("tor-2", IOS, OTHER_SWITCH_ID)
    for report_file in ("", "run.json"):
        run = project.run("verify", rackwire_ironic_files="missing.json", rackwire_report_file=report_file)
        assert run.code == 2 and "Examine the switch]" not in run.output and "Summary]" not in run.output, run.output
    document = json.loads((project.directory / "run.json").read_text())
    assert document["errors"] and "missing.json" in document["problems"][0]["message"]
    assert [each["outcome"] for each in document["switches"]] == ["failed", "failed"]

    run = project.run("apply_switches", "--check", rackwire_ironic_files="missing.json", rackwire_report_file="a.json")
    assert run.code == 2 and "match Ironic]" not in run.output.partition("Read Ironic]")[2], run.output
    assert json.loads((project.directory / "a.json").read_text())["problems"] == document["problems"]


def test_update_ironic_fills_missing_links_on_request(site, ironic, switches):
    ports = {}
    for number, name in enumerate(("new-01", "live-01"), start=1):
        ports[name] = ironic.add_port(ironic.add_node(name), None, None, local_link_connection={})
        switches[0].neighbours[IOS.port(number)] = Neighbour(ports[name]["address"], ports[name]["address"])
    ironic.force_state("live-01", "active")

    def link(name):
        return ironic.call("GET", f"ports/{ports[name]['uuid']}")["local_link_connection"]

    preview = site.run("update_ironic", "--check", "--diff", rackwire_fill_links="true")
    assert f'+    "port_id": "{IOS.port(1)}"' in preview.output and link("new-01") == {}
    assert "Put the node in maintenance" in only(errors(preview)) and IOS.port(2) not in preview.output
    switches[1].reachable = False
    run = site.run("update_ironic", rackwire_fill_links="true")
    assert link("new-01") == {"switch_id": SWITCH_ID, "port_id": IOS.port(1), "switch_info": "tor-1"}
    unread, refused = errors(run)
    assert link("live-01") == {} and "Put the node in maintenance" in refused and "tor-2 was not changed" in unread


@pytest.fixture
def namespace(tmp_path):
    """Network namespaces of our own: a node, and one router that is the gateway of its leaf and of leaf 2."""
    if not all(map(shutil.which, ("ip", "ping", "nsenter"))) or subprocess.run(["unshare", "-rn", "true"]).returncode:
        pytest.skip("this needs iproute2, ping, and user namespaces")
    script = f"""
        unshare -n sleep 900 & router=$!
        until [ "$(readlink /proc/$router/ns/net)" != "$(readlink /proc/self/ns/net)" ]; do sleep 0.05; done
        ip link add nic mtu 9000 type veth peer name port mtu 9000 netns $router
        ip link set nic up; ip address add 172.19.1.10/24 dev nic; ip route add default via 172.19.1.1
        nsenter -t $router -n sh -ec 'ip link set lo up; ip link set port up
            ip address add 172.19.1.1/24 dev port; ip address add 172.19.2.1/32 dev lo'
        echo $router > {tmp_path}/pid; mv {tmp_path}/pid {tmp_path}/router; wait
    """
    with daemon(["unshare", "-rn", "sh", "-ec", script], tmp_path / "namespace.log") as node:
        wait_until((tmp_path / "router").exists, "the namespaces")
        enter = "nsenter --user --net --preserve-credentials --target"
        python = tmp_path / "python"
        python.write_text(f'#!/bin/sh\nexec {enter} {node.pid} {sys.executable} "$@"\n')
        python.chmod(0o755)
        router = (tmp_path / "router").read_text().strip()
        yield python, lambda command: subprocess.run([*enter.split(), router, *command.split()], check=True)


def test_gateways_and_other_leaves_are_tried_from_nodes_at_full_mtu(site, ironic, namespace):
    python, on_router = namespace
    site.add_switch("tor-1", JUNOS, SWITCH_ID, JUNOS.lldp(), rackwire_segment="leaf1")
    subnets = [
        {
            "name": f"leaf{n}",
            "segment": f"leaf{n}",
            "vlan": 20,
            "cidr": f"172.19.{n}.0/24",
            "gateway_ip": f"172.19.{n}.1",
        }
        for n in (1, 2)
    ]
    site.variables["rackwire_networks"] = [{"name": "api", "mtu": 9000, "subnets": subnets}]
    site.variables["rackwire_profiles"] = [{"name": "all", "links": [{"link": "pxe", "network": "api"}]}]
    for number, name in enumerate(("web-01", "web-02")):
        stored = {"version": 1, "segment": "leaf1", "addresses": {"api": [f"172.19.1.1{number}"]}}
        ironic.add_port(ironic.add_node(name, extra={"rackwire": stored}), SWITCH_ID, JUNOS.port(number))
        ironic.force_state(name, "active")
    site.groups["nodes"] = {
        "web-01": {"ansible_connection": "local", "ansible_python_interpreter": str(python)},
        "web-02": {"ansible_host": "127.0.0.1", "ansible_port": 1},
    }
    site.run("apply_switches")
    healthy = site.run("verify")
    assert healthy.code == 0 and "warning: web-02: nothing was tried from it" in healthy.summary[-1], healthy.output

    on_router("ip link set port mtu 1500")
    on_router("ip address del 172.19.2.1/32 dev lo")
    assert [line.partition(". ")[0] for line in errors(site.run("verify"))] == [
        "error: web-01: its gateway on api, 172.19.1.1, answers small packets, but not those of 9000 bytes"
        " [mtu-too-small]",
        "error: web-01: the gateway of subnet leaf2 on api, 172.19.2.1, does not answer 172.19.1.10"
        " [gateway-unreachable]",
    ]
