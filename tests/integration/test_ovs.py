"""Open vSwitch over Ansible's real `local` connection. The tests that take a `model` reach it over `ssh`."""

import json

from tests.harness.fleet import SWITCH_ID, Records, lacp, trunk
from tests.lab.models import MODELS

OVS = MODELS["ovs"]
REMARK = """it's "$(touch made)"; `touch made` \\ {{ 1 + 1 }} é"""


def test_text_stays_text_on_the_way_through_a_shell(project):
    switch = OVS.switch(config=OVS.described("tap1", REMARK), chassis_id=SWITCH_ID)
    project.environment |= switch.daemons.environment
    project.switches["br0"] = {"ansible_connection": "local", "rackwire_driver": "ovs", "rackwire_switch_id": SWITCH_ID}
    records = Records()
    records.bond(records.node("db-01"), ["tap1", "tap2"], lacp(trunk(100, 200)))
    run = project.run("apply_switches", rackwire_ironic_files=str(project.write("ironic.json", json.dumps(records))))
    assert run.code == 0, run.output
    port = switch.ports()["tap1"]
    assert (port.channel, port.vlans) == ("bond1", {100, 200}) and port.description.endswith(f"] {REMARK}")
    assert not list(project.directory.rglob("made"))
