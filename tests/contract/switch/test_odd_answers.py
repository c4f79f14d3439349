"""No line of a configuration, and no value in another answer, crashes a reader. A traceback fails these tests."""

from collections import Counter
from random import Random

import pytest

from tests.harness.garbling import GarbledRack


@pytest.mark.slow
def test_an_odd_answer_is_read_or_is_an_error_of_the_switch(model):
    rack = GarbledRack(model)
    clean, random = rack.read(), Random(model.name)

    readings = [rack.garbled(random, rack.read) for _ in range(150)]
    outcomes = Counter(result.outcome for _ in range(15) for result in rack.garbled(random, rack.plan))

    # The garbling reaches the readers, and does not merely stop them at the door.
    assert any(each != clean and not isinstance(each, Exception) for each in readings)
    assert outcomes.keys() <= {"planned", "unchanged", "refused", "failed"} and outcomes["planned"]
