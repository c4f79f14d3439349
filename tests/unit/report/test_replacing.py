"""A file that we replace keeps its links, its mode and its owner."""

import os

import pytest

from ansible_collections.rackwire.fabric.plugins.plugin_utils.report.files import synchronise, write_atomically
from tests.harness.users import ALICE, BOB, TEAM, acting_as, common_ground, folder


@pytest.fixture(params=["report", "render"])
def write(request):
    if request.param == "report":
        return write_atomically
    return lambda path, text: synchronise(path.parent, {path.name: text}, (), write=True)


def described(path):
    return path.read_text(), path.stat().st_mode & 0o777, path.stat().st_uid, path.stat().st_gid


@pytest.mark.parametrize("mode", [0o600, 0o664, 0o444], ids=oct)
def test_through_a_link(write, tmp_path, mode):
    link, target = tmp_path / "link", tmp_path / "www/page"
    write(target, "old")
    target.chmod(mode), link.symlink_to("www/page")
    os.utime(target, (0, 0))
    write(link, "new")
    assert link.is_symlink() and described(target)[:2] == ("new", mode) and target.stat().st_mtime > 0
    assert not list(tmp_path.rglob(".*"))


def test_a_link_to_a_file_that_is_not_there_yet(write, tmp_path):
    (tmp_path / "link").symlink_to("page")
    write(tmp_path / "link", "new")
    assert (tmp_path / "link").is_symlink() and (tmp_path / "page").read_text() == "new"


def test_a_hard_link(write, tmp_path):
    write(tmp_path / "page", "old")
    (tmp_path / "other").hardlink_to(tmp_path / "page")
    write(tmp_path / "page", "new")
    assert (tmp_path / "other").read_text() == "new"


def test_a_pipe_is_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(OSError, match="no regular file"):
        write_atomically(tmp_path / "pipe", "new")
    assert (tmp_path / "pipe").is_fifo()


def test_root_keeps_the_owner_and_a_colleague_the_group(write):
    with common_ground() as ground:
        path = folder(ground / "shared", 0o775) / "page"
        path.write_text("old"), path.chmod(0o640), os.chown(path, ALICE, TEAM)
        write(path, "root's")
        assert described(path) == ("root's", 0o640, ALICE, TEAM)
        with acting_as(BOB):
            write(path, "Bob's")
        assert described(path) == ("Bob's", 0o640, BOB, TEAM)


def test_a_group_that_cannot_be_kept_passes_its_rights_to_no_other():
    with common_ground() as ground:
        path = folder(ground / "shared", 0o775) / "page"
        path.write_text("old"), path.chmod(0o640), os.chown(path, ALICE, ALICE)
        with acting_as(BOB):
            write_atomically(path, "new")
        assert described(path) == ("new", 0o600, BOB, BOB)
