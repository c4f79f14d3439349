"""Fails a run if an OpenConfig switch held a configuration, or was sent a request, that `yanglint` refuses.

pytest reports that as an error in the teardown of the last test. The message names the tests that made them.
"""

import pytest

from .audit import UNAVAILABLE, audited, models_folder


def pytest_report_header():
    return None if models_folder() else UNAVAILABLE


@pytest.fixture(scope="session")
def yang_models():
    return models_folder() or pytest.skip(UNAVAILABLE)


@pytest.fixture(scope="session", autouse=True)
def openconfig_audit():
    with audited():
        yield
