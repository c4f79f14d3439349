"""What passes from one task to the next arrives as it left, or its type is refused."""

from dataclasses import dataclass, make_dataclass
from ipaddress import IPv4Address
from typing import Any

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ansible_collections.rackwire.fabric.plugins.plugin_utils.base.codec import decode, encode
from ansible_collections.rackwire.fabric.plugins.plugin_utils.calls.call import Answer
from ansible_collections.rackwire.fabric.plugins.plugin_utils.ironic.source import Source
from ansible_collections.rackwire.fabric.plugins.plugin_utils.model.claims import (
    NodesIntent,
    OperationsIntent,
    SwitchIntent,
    UndoIntent,
)
from ansible_collections.rackwire.fabric.plugins.plugin_utils.switch.result import SwitchResult
from ansible_collections.rackwire.fabric.plugins.plugin_utils.verify.probes import NodeProbes


@pytest.mark.slow
@pytest.mark.parametrize("kind", [NodesIntent, OperationsIntent, UndoIntent, SwitchResult, Source, NodeProbes, Answer])
@settings(max_examples=15)
@given(data=st.data())
def test_what_tasks_pass_on_arrives_whole(kind, data):
    value = data.draw(st.from_type(kind))
    assert decode(SwitchIntent if issubclass(kind, SwitchIntent) else kind, encode(value)) == value


@pytest.mark.parametrize(
    "hint", [bool | frozenset[str], int | str | None, tuple[int, str], list[str], dict[bool, str], IPv4Address, Any]
)
def test_a_type_that_cannot_be_carried_is_refused_even_while_no_value_uses_it(hint):
    holder = make_dataclass("Holder", [("adopt", tuple[hint, ...], ())])
    with pytest.raises(TypeError, match="cannot be passed between tasks"):
        decode(holder, "{}")


def test_a_value_that_cannot_be_carried_is_not_turned_into_text():
    @dataclass
    class Holder:
        address: IPv4Address

    with pytest.raises(TypeError, match="IPv4Address cannot be passed"):
        encode(Holder(IPv4Address("192.0.2.1")))
