import pytest

# So that a failed `settle` shows the values that differ.
pytest.register_assert_rewrite("tests.harness.rack")
