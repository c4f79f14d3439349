"""The figures and words of docs/formats.md, against the code that writes and reads those formats."""

import re

import pytest

from ansible_collections.rackwire.fabric.plugins.plugin_utils.base import files, values
from ansible_collections.rackwire.fabric.plugins.plugin_utils.drivers.families import FAMILIES
from ansible_collections.rackwire.fabric.plugins.plugin_utils.model import marker, pairs, vlans
from tests.generate import ROOT

PAGE = " ".join((ROOT / "docs/formats.md").read_text().split())


def test_each_family_has_its_limit_for_a_description():
    sentence = re.search(r"A description may have (.*?)\. ", PAGE)[1]
    limits = re.findall(r"(\d[\d,]*) (\D*)", sentence)
    documented = {each.name: figure for figure, words in limits for each in FAMILIES if each.name in words}
    assert documented == {each.name: f"{each.longest_description:,}" for each in FAMILIES}


@pytest.mark.parametrize(
    "words",
    [
        f"or more than {marker.LONGEST_LABEL}, is simplified",
        f"from 1 to {pairs.HIGHEST_ID},",
        f"count down from {pairs.SPARE_IDS[0]} to {pairs.SPARE_IDS[-1]}.",
        f"{files.LARGEST_FILE // 2**20} MiB, {files.DEEPEST_NESTING} levels",
        f"{files.MOST_ALIASED_VALUES:,} values",
        f"{values.LONGEST_LITERAL:,} characters",
        f"VLANs {vlans.MOST_PARTS:,} entries",
    ],
)
def test_a_figure_is_the_codes(words):
    assert words in PAGE
