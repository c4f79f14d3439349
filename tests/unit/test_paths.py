"""A path that cannot be used is named with its variable and its cause."""

import pytest

from tests.harness.fleet import access
from tests.harness.site import Site
from tests.lab.models import DEFAULT_MODEL

VARIABLES = ["journal_dir", "lock_dir", "ironic_files", "ironic_ca_cert", "ironic_conf", "networks_file"]


@pytest.fixture
def site(tmp_path):
    site = Site(DEFAULT_MODEL, tmp_path)
    site.server("web-01", site.add_switch(), 1, access(100))
    return site


@pytest.mark.parametrize("check", [False, True])
@pytest.mark.parametrize(("path", "cause"), [("~nobody-here/x", "no user 'nobody-here'"), ("a\0b", "no file's name")])
@pytest.mark.parametrize("name", VARIABLES)
def test_a_path_that_means_nothing_changes_nothing(site, name, path, cause, check):
    before = site.snapshot()
    assert site.apply(check=check, **{name: path}).errors(f"rackwire_{name}", cause)
    assert site.snapshot() == before


@pytest.mark.parametrize("playbook", ["history", "undo"])
def test_nor_does_it_pass_for_an_empty_journal(site, playbook):
    assert site.run(playbook, undo="last", journal_dir="~nobody-here/x").errors("rackwire_journal_dir", "no user")


@pytest.mark.parametrize("name", ["ironic_ca_cert", "ironic_conf", "networks_file"])
def test_a_missing_file_is_named(site, tmp_path, name):
    assert site.apply(**{name: str(tmp_path / "gone")}).errors(f"rackwire_{name}", "gone", "No such file")


def test_a_file_in_the_place_of_the_lock_folder_is_named(site, tmp_path):
    (tmp_path / "file").touch()
    assert site.apply(lock_dir=str(tmp_path / "file/locks")).errors("rackwire_lock_dir", "file is not a folder")
