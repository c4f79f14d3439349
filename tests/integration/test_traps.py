"""The traps that are in what a switch says, through Ansible's own connections."""

import json

import pytest

from tests.harness.fleet import Records
from tests.harness.traps import Case, all_cases
from tests.lab.models import one_of_each_family
from tests.lab.ssh import serving
from tests.lab.traps import BOND, ODD_TEXTS, Spelling

IN_THE_CONFIGURATION = ("very large reply", "banner that looks like configuration")


def one_for_each_prompt(model):
    """A switch for each shape of prompt. The first has the other traps too, each in one spelling."""
    others = {case.name: case.spelling.config for case in all_cases(*IN_THE_CONFIGURATION, models=[model]).values()}
    others["description"] = model.described(model.port(1), " ".join(ODD_TEXTS))
    prompts = all_cases("prompt of another shape", one_kind=True, models=[model]).values()
    first, *rest = [case.spelling for case in prompts] or [Spelling()]
    first = first._replace(config="".join(others.values()) + first.config)
    return [Case(model, "", spelling, BOND) for spelling in (first, *rest)]


@pytest.mark.parametrize("model", one_of_each_family(), ids=repr)
def test_a_run_serves_a_bond_whatever_its_switch_says(project, model):
    records, served = Records(), []
    for number, case in enumerate(one_for_each_prompt(model), start=1):
        switch_id, config = f"00:1b:54:aa:{number:02x}:01", case.plain_config + case.spelling.config
        switch = model.switch(config=config, chassis_id=switch_id, **case.spelling.options)
        port = project.enter_context(serving(switch))
        project.switches[f"tor-{number}"] = {**model.host_variables(port), "rackwire_switch_id": switch_id}
        for each in records.ports_of(case.add_server(records, name=f"web-{number}")):
            each["local_link_connection"]["switch_id"] = switch_id
        served.append((case, switch))

    run = project.run("apply_switches", rackwire_ironic_files=str(project.write("fleet.json", json.dumps(records))))

    assert run.code == 0, run.output
    assert [case.passing(switch) for case, switch in served] == [case.everywhere(case.asked) for case, _ in served]
