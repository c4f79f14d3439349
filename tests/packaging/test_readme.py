"""The README's "Use it", from its own commands and its own inventory."""

import re
import shlex

import yaml

from tests.lab.models import MODELS
from tests.lab.ssh import serving
from tests.packaging.workshop import InstalledProject, readme_blocks

IOS = MODELS["ios-xe"]
LOGIN = ("ansible_host", "ansible_port", "ansible_user", "ansible_password")


def test_it_gives_baremetal_and_a_run_without_warnings(workshop, ironic, tmp_path):
    inventory = yaml.safe_load(readme_blocks("yaml")[0])
    (host,) = inventory["switches"]["hosts"].values()
    switch_id, cloud = host["rackwire_switch_id"], inventory["all"]["vars"]["rackwire_ironic_cloud"]
    switch = IOS.switch(
        chassis_id=switch_id, config=IOS.lldp() + IOS.spanning_tree() + IOS.trunk_port(IOS.uplink, None)
    )
    port = ironic.add_port(ironic.add_node("web-01"), switch_id, IOS.port(1))
    ironic.force_state("web-01", "active")

    with InstalledProject(tmp_path, workshop.by_the_readme) as project:

        def quietly(command):
            run = project.command(*shlex.split(command))
            assert run.code == 0 and not re.search("(?i)warning|deprecat", run.output), run.output
            return run

        lab = IOS.host_variables(project.enter_context(serving(switch)))
        host |= {name: lab[name] for name in LOGIN}
        project.write("inventory/hosts.yml", inventory)
        project.write("clouds.yaml", {"clouds": {cloud: {"auth_type": "none", "endpoint": ironic.url}}})

        settings = '\'{"mode": "access", "native_vlan": 100}\''
        quietly(f"baremetal --os-cloud {cloud} port set {port['uuid']} --extra switchport={settings}")
        (check,) = readme_blocks("sh")[1:]
        assert "ready" in "\n".join(quietly(check).summary)

        # Ansible warns as it loads a vendor's plugins, so each family that has some is in the last run.
        for number, name in enumerate(("eos", "nxos", "junos-els"), start=2):
            project.add_switch(name, MODELS[name], f"00:1b:54:aa:00:0{number}")
        project.write("inventory/others.yml", {"switches": {"hosts": project.switches}})
        quietly("ansible-playbook rackwire.fabric.apply_switches -i inventory --diff")
        assert switch.ports()[IOS.port(1)].vlans == {100}
