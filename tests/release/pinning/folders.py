"""Where a release's fixtures go, and the forms that several of them share."""

import json

import yaml

from tests.release.fixtures import HERE
from tests.release.surface import ROOT

_VERSION = yaml.safe_load((ROOT / "galaxy.yml").read_text())["version"]
_FIELDS = {
    "nodes": "uuid name driver resource_class provision_state provision_updated_at created_at owner lessee "
    "instance_uuid maintenance driver_info extra",
    "portgroups": "uuid node_uuid name address mode properties standalone_ports_supported created_at extra",
    "ports": "uuid node_uuid portgroup_uuid address pxe_enabled physical_network local_link_connection created_at "
    "extra",
}

NEW = HERE / _VERSION
LAST = max(set(HERE.glob("[0-9]*")) - {NEW}, key=lambda folder: tuple(map(int, folder.name.split("."))))


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content, indent=2, ensure_ascii=False) + "\n")


def records_of(ironic):
    """A real Ironic's records, less the fields that no case needs."""
    return {
        kind: [{key: each[key] for key in fields.split()} for each in ironic.call("GET", f"{kind}/detail")[kind]]
        for kind, fields in _FIELDS.items()
    }


def write_configuration(path, model, switch, not_in_running_config):
    """Write `after.cfg`, having checked that a new switch which is given it has the same settings."""
    text = switch.running_config() if model.replays_its_config else switch.as_commands()
    again = model.switch(hostname=switch.hostname, config=not_in_running_config + text, chassis_id=switch.chassis_id)
    assert model.comparable(again.running_config()) == model.comparable(switch.running_config()), path
    assert again.vlans() == switch.vlans(), path
    again.close()
    write(path, text)
