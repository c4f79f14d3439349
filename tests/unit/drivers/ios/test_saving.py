"""The ways in which `write memory` can go."""

import pytest

from tests.harness.fleet import access
from tests.harness.outcomes import outcome_and_codes
from tests.harness.rack import Rack, errors

pytestmark = pytest.mark.family("ios")


@pytest.fixture
def rack(model):
    rack = Rack(model)
    rack.ironic.server("web-01", model.port(1), access(100))
    return rack


def is_saved(rack):
    return rack.port(1).untagged == 100 and rack.switch.saved_config() == rack.switch.running_config()


def test_the_question_after_an_upgrade_is_answered(rack):
    rack.switch.quirks.nvram_from_other_image = True
    assert rack.settle().outcome == "applied" and is_saved(rack)


def test_a_configuration_is_never_truncated_to_fit(rack):
    rack.switch.quirks.nvram_too_small = True
    before, start = rack.switch.saved_config(), len(rack.switch.log)
    assert outcome_and_codes(rack.apply()) == ("unconfirmed", "switch-failed")
    assert rack.switch.saved_config() == before
    # The line after the question must be its answer, and not the next command.
    sent = rack.switch.log[start:]
    answers = {sent[index + 1] if sent[index + 1 :] else None for index, line in enumerate(sent) if "write" in line}
    assert answers <= {"", "n", "no"}


def test_a_save_is_tried_again_while_nvram_is_busy(rack):
    rack.switch.quirks.nvram_busy = 1
    assert not errors(rack.apply()) and is_saved(rack)


def test_a_save_that_never_works_is_an_error(rack):
    rack.switch.quirks.nvram_busy = 100
    assert outcome_and_codes(rack.apply()) == ("unconfirmed", "switch-failed")
    rack.switch.quirks.nvram_busy = 0
    rack.settle()
    assert is_saved(rack)


def test_a_compressed_configuration(rack):
    rack.switch.configure("service compress-config")
    rack.settle()
    assert is_saved(rack)


def test_a_switch_that_was_never_saved(rack):
    rack.switch.erase_startup()
    rack.settle()
    assert is_saved(rack)
