"""Fragments through Ansible itself."""

from tests.harness.fleet import OTHER_SWITCH_ID, SWITCH_ID, access
from tests.lab.models import DEFAULT_MODEL as MODEL


def test_each_switch_gets_its_file_and_a_stale_one_is_mended(site, ironic):
    switch, _ = site.add_switch("tor-1", MODEL, SWITCH_ID), site.add_switch("tor-2", MODEL, OTHER_SWITCH_ID)
    ironic.add_port(ironic.add_node("web-01"), SWITCH_ID, MODEL.port(1), access(100))
    ironic.force_state("web-01", "active")
    folder = site.directory / "fragments"
    assert site.run("apply_switches").code == 0
    only_files = site.run("apply_switches", rackwire_fragment_dir=str(folder))
    assert only_files.code == 0 and only_files.changed
    assert sorted(each.name for each in folder.iterdir()) == ["tor-1.cfg", "tor-2.cfg"]
    stale = (folder / "tor-1.cfg").read_text()

    assert site.run("quarantine", rackwire_nodes="web-01", rackwire_fragment_dir=str(folder)).code == 0
    switch.configure(stale)
    assert switch.ports()[MODEL.port(1)].enabled
    mended = site.run("apply_switches", rackwire_fragment_dir=str(folder))
    assert mended.code == 0 and "stale fragment: its quarantine is gone" in " ".join(mended.summary)
    assert not switch.ports()[MODEL.port(1)].enabled
