"""The traps that are in what a switch says, through Ansible's own connections."""

import json

import pytest

from tests.lab.models import one_of_each_family
from tests.lab.ssh import serving
from tests.support.fleet import Records
from tests.support.traps import all_cases

ROWS = (
    "prompt of another shape",
    "very large reply",
    "banner that looks like configuration",
    "description with a tab, or beyond ASCII",
)


@pytest.mark.parametrize("model", one_of_each_family(), ids=repr)
def test_one_run_serves_a_switch_with_each_of_them(project, model):
    found = list(all_cases(*ROWS, one_kind=True, models=[model]).values())
    records, switches = Records(), []
    for number, case in enumerate(found, start=1):
        switch_id = f"00:1b:54:aa:{number:02x}:01"
        switch = model.switch(
            config=case.plain_config + case.spelling.config, chassis_id=switch_id, **case.spelling.options
        )
        port = project.enter_context(serving(switch))
        project.switches[f"tor-{number}"] = {**model.host_variables(port), "rackwire_switch_id": switch_id}
        node = case.add_server(records, name=f"web-{number}")
        for each in records.ports_of(node):
            each["local_link_connection"]["switch_id"] = switch_id
        switches.append(switch)
    export = project.write("export.json", json.dumps(records))

    run = project.run("apply_switches", rackwire_ironic_files=str(export))

    assert run.code == 0, run.output
    for case, switch in zip(found, switches, strict=True):
        assert case.passing(switch) == case.everywhere(case.asked), case.name
