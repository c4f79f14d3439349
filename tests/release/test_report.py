"""The JSON report of the same run on the same site has every key that the release's had, with the same type."""

import pytest

from tests.release import runs
from tests.release.fixtures import each, load
from tests.release.surface import keys_of, missing_keys


@pytest.mark.parametrize(("playbook", "name"), runs.REPORTS.items())
@pytest.mark.parametrize("folder", each("report"))
def test_no_key_is_lost_or_changes_its_type(project, folder, playbook, name):
    runs.set_up_report_site(project, folder)
    released, today = load(folder / name), runs.report_of(project, playbook)
    assert missing_keys(keys_of(released), keys_of(today)) == []
    assert (today["version"], today["mode"]) == (released["version"], released["mode"])
