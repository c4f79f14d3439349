"""These tests download and build, so they run only when asked for by path: `python -m pytest tests/packaging`."""

from pathlib import Path

import pytest

from tests.packaging.workshop import Workshop

HERE = Path(__file__).parent


def pytest_ignore_collect(config):
    named = (Path(config.invocation_params.dir, argument.partition("::")[0]).resolve() for argument in config.args)
    return None if any(path.is_relative_to(HERE.resolve()) for path in named) else True


@pytest.fixture(scope="session")
def workshop(tmp_path_factory):
    return Workshop(tmp_path_factory.mktemp("packaging"))
