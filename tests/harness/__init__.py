import pytest

# So that their failed assertions show the values that differ.
pytest.register_assert_rewrite("tests.harness.others_work", "tests.harness.rack")
