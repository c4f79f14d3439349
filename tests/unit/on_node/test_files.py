"""A file that a change replaces on the node keeps its link, mode and owner."""

import os

from ansible_collections.rackwire.fabric.plugins.module_utils.node.snapshot import Snapshot
from ansible_collections.rackwire.fabric.plugins.module_utils.node.system import write

OWNER = (1234, 1235) if os.getuid() == 0 else (os.getuid(), os.getgid())


def private_file(path):
    path.write_text("old")
    path.chmod(0o640)
    os.chown(path, *OWNER)
    return path


def described(path):
    return path.read_text(), path.stat().st_mode & 0o777, (path.stat().st_uid, path.stat().st_gid)


def test_a_change_keeps_them(tmp_path):
    link, target = tmp_path / "config.yaml", private_file(tmp_path / "target")
    link.symlink_to("target")
    write(link, b"new")
    assert link.is_symlink() and described(target) == ("new", 0o640, OWNER)


def test_undoing_a_change_that_deleted_the_files_brings_them_back(tmp_path):
    link, plain = tmp_path / "ifcfg-vlan20", private_file(tmp_path / "route-vlan20")
    link.symlink_to(private_file(tmp_path / "target"))
    snapshot = Snapshot([link, plain])
    link.unlink(), plain.unlink()
    snapshot.restore()
    assert link.is_symlink() and described(link) == described(plain) == ("old", 0o640, OWNER)
