import pytest

from tests.harness.scratch_node import ScratchNode


@pytest.fixture
def node(tmp_path, monkeypatch):
    return ScratchNode(tmp_path / "the node's root", monkeypatch)
