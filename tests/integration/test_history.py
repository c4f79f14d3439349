"""The journal, `history` and `undo` through the real playbooks, and the summary as a terminal shows it."""

import json
import re

from tests.harness.fleet import SWITCH_ID, access
from tests.lab.models import DEFAULT_MODEL as MODEL


def test_a_mistake_is_found_and_taken_back(site, ironic):
    name = MODEL.port(1)
    switch = site.add_switch("tor-1", MODEL, SWITCH_ID, MODEL.described(name, "{{ 6 * 7 }}"))
    site.add_switch("tor-2", MODEL, "00:1b:54:aa:00:02", rackwire_idle_ports=MODEL.port(9))
    port = ironic.add_port(ironic.add_node("web-01"), SWITCH_ID, name, access(100))
    ironic.force_state("web-01", "active")
    (first,) = set(re.findall(r"changed 1 interface, as (\w+)", "\n".join(site.run("apply_switches").summary)))

    ironic.patch(f"ports/{port['uuid']}", {"/extra/switchport": access(120)})
    site.environment["ANSIBLE_SHOW_CUSTOM_STATS"] = "true"
    run = site.run(
        "apply_switches", rackwire_allow_loss="web-01", rackwire_ticket="CHG-7", awx_job_id=42, awx_user_name="netops"
    )
    assert f"\n  tor-1 {name} web-01: VLAN 100 → 120\n" in run.output
    (record,) = json.loads(run.output.partition("RUN: ")[2])["rackwire_changes"]
    assert record["id"] != first

    heading, line = site.run("history", rackwire_nodes="web-01").summary[-2:]
    assert heading.endswith(f"{record['id']}  tor-1, by netops (AWX job 42): applied, ticket 'CHG-7'")
    assert line == f"  {name} web-01: VLAN 100 → 120 (tenant)"

    # As in AWX, where the journal's files are gone.
    back = {"rackwire_undo": record["id"], "rackwire_changes": [record], "rackwire_journal_dir": "another"}
    run = site.run("undo", **back)
    assert run.code == 2 and "-e rackwire_allow_loss=web-01" in run.output and switch.ports()[name].vlans == {120}
    run = site.run("undo", rackwire_allow_loss="web-01", **back)
    assert run.code == 0, run.output
    assert switch.ports()[name].vlans == {100} and switch.ports()[name].description.endswith("] {{ 6 * 7 }}")

    # The port is again as the first change left it, so that is the next to go back, and needs consent too.
    run = site.run("undo", rackwire_undo=first)
    assert run.code == 2 and "[too-many-resets]" in run.summary[-1] and "Origin:" not in run.output, run.output
    assert switch.ports()[name].vlans == {100}
