"""`make demo`: the main job from start to end, against a real Ironic and two simulated switches."""

import re
import shlex
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.lab.ironic import running_ironic
from tests.lab.models import MODELS
from tests.lab.project import Project, Run
from tests.lab.switch import Neighbour

IOS_ID, JUNOS_ID = "00:1b:54:aa:00:01", "2c:6b:f5:bb:00:02"
DATABASE_PORTS = ("xe-0/0/1", "xe-0/0/2")
REPORT = Path("rackwire-output/report.html").absolute()
IOS_CONFIG = """
lldp run
interface TenGigabitEthernet1/1/1
 description to the spine
 switchport trunk allowed vlan 9
 switchport mode trunk
"""
JUNOS_CONFIG = "set protocols rstp interface all\nset protocols lldp interface all"
SETTINGS = {
    "rackwire_fabric": "demo",
    "rackwire_idle_network": "access/native_vlan=9",
    "rackwire_provisioning_network": "access/native_vlan=10",
    "rackwire_allowed_vlans": "9-14,100-399",
}
COLOUR = re.compile(r"\x1b\[[\d;]*m")
# Ansible's banners, results and recap, and its remarks on the demo's missing group `nodes` and on the planned failure.
ANSIBLES_OWN = re.compile(
    r"$|PLAY |TASK \[|(ok|changed|skipping|included|fatal): |\S+ +: ok=\d|@@ "
    r"|\[WARNING\]: Could not match supplied host pattern|\[ERROR\]: .*The summary above lists"
)


def main():
    with TemporaryDirectory(prefix="rackwire-demo-") as scratch:
        _heading("Starting a real Ironic, and two simulated switches. Ansible's own banners are left out below")
        with running_ironic(Path(scratch, "ironic")) as ironic, Project(Path(scratch, "site"), **SETTINGS) as project:
            project.variables["rackwire_ironic_url"] = ironic.url
            project.environment["ANSIBLE_FORCE_COLOR"] = str(sys.stdout.isatty())
            project.add_switch("tor-1", MODELS["ios-xe"], IOS_ID, IOS_CONFIG, rackwire_uplinks="Te1/1/*")
            junos = project.add_switch("tor-2", MODELS["junos-els"], JUNOS_ID, JUNOS_CONFIG)
            _enrol(ironic)

            _apply(project, "What would change", "--check", "--diff", changes=True)
            _apply(project, "Apply it", "-e", "rackwire_ticket=CHG-7", changes=True)
            _apply(project, "A second run changes nothing", changes=False)
            ironic.provision("db-01", "deleted")
            _apply(project, "db-01 is undeployed, so its bond goes, and its ports go idle", changes=True)
            if _vlans_of_database(junos) != {9}:
                sys.exit("db-01's ports did not go idle")
            _heading("Who changed db-01's ports, when, from what, and why")
            run = _show(project, "history", "-e", "rackwire_nodes=db-01")
            if run.code or "CHG-7" not in run.output or "(idle)" not in run.output:
                sys.exit("history did not show both changes")

            _rent_to_another_tenant(ironic, project, junos)

            mac = ironic.call("GET", "ports?node=web-01")["ports"][0]["address"]
            junos.neighbours["xe-0/0/7"] = Neighbour(mac, mac)
            _heading("Someone plugs web-01 into the wrong switch, and verify fails, saying where")
            run = _show(project, "verify", "-e", f"rackwire_report_file={shlex.quote(str(REPORT))}")
            if "is on tor-2 xe-0/0/7" not in run.output or "lists 1 error(s)" not in run.output:
                sys.exit("verify did not find just that cable")
    _heading(f"Done. Ironic and the switches are gone; the report is {REPORT}")


def _enrol(ironic):
    _heading("Deploying two servers for the tenant acme: web-01 (VLAN 100, on IOS-XE) and db-01 (a bond, on Junos)")
    web, database = (ironic.add_node(name, lessee="acme") for name in ("web-01", "db-01"))
    ironic.add_port(web, IOS_ID, "Gi1/0/1", {"mode": "access", "native_vlan": 100})
    bond = {"mode": "trunk", "native_vlan": 100, "allowed_vlans": [200], "aggregation_mode": "lacp"}
    ironic.add_bond(database, [(JUNOS_ID, name) for name in DATABASE_PORTS], bond)
    for name in ("web-01", "db-01"):
        ironic.provision(name, "manage", "provide", "active")


def _rent_to_another_tenant(ironic, project, junos):
    ironic.patch("nodes/db-01", {"/lessee": "globex"})
    ironic.provision("db-01", "active")
    _heading("db-01 is rented to globex, but Ironic still asks for acme's VLANs. The run keeps it off them, and fails")
    run = _show(project, "apply_switches")
    if not run.code or "[another-tenants-vlan]" not in run.output or _vlans_of_database(junos) != {9}:
        sys.exit("db-01 was not kept off acme's network")
    print("(The switch itself shows db-01's ports on the idle VLAN 9 alone, so globex cannot reach acme's web-01.)")

    own = {"mode": "access", "native_vlan": 310, "aggregation_mode": "lacp"}
    ironic.patch("portgroups/db-01-bond0", {"/extra/portchannel": own})
    _apply(project, "The server team gives db-01 a VLAN of globex's own, 310, and it goes ahead", changes=True)
    if _vlans_of_database(junos) != {310}:
        sys.exit("db-01 did not get its own VLAN")


def _vlans_of_database(junos):
    return {vlan for name in DATABASE_PORTS for vlan in junos.ports()[name].vlans}


def _apply(project, title, *options, changes):
    _heading(title)
    run = _show(project, "apply_switches", *options)
    if run.code or run.changed != changes:
        sys.exit(f"{run.output}\nThat is not what should have happened.")


def _show(project, playbook, *options):
    """Run a playbook, and print its diff and summary. Only known lines are dropped, so that a surprise still shows."""
    print(f"$ ansible-playbook rackwire.fabric.{playbook} -i inventory.yml", *options, flush=True)
    run = project.run(playbook, *options)
    for line in run.output.splitlines():
        if not ANSIBLES_OWN.match(COLOUR.sub("", line)):
            print(line)
    # On a terminal the output is coloured, which would hide the recap's counts from the checks.
    return Run(run.code, COLOUR.sub("", run.output))


def _heading(text):
    print(f"\n=== {text}", flush=True)
