import pytest

from tests.support import configs
from tests.support.rack import Rack


@pytest.fixture
def rack(model):
    return Rack(model, configs.spanning_tree(model) + configs.lldp(model))
