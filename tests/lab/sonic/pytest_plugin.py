"""Fails a run if a SONiC switch held a configuration that `yanglint` refuses, or one of its daemons crashed.

pytest reports that as an error in the teardown of the last test. The message names the tests that made them.
"""

import pytest

from tests.lab.sonic import audit


def pytest_report_header():
    return None if audit.models_folder() else audit.UNAVAILABLE


@pytest.fixture(scope="session", autouse=True)
def sonic_audit():
    with audit.audited():
        yield
