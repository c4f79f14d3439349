"""A marker's record of tenants fits the shortest description, and reads back as it was written."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ansible_collections.rackwire.fabric.plugins.plugin_utils.model.deployment import (
    Deployment,
    FormerTenant,
    tenant_word,
)
from ansible_collections.rackwire.fabric.plugins.plugin_utils.model.marker import (
    Kind,
    Marker,
    UndoneChange,
    label_for,
    read_marker,
)
from ansible_collections.rackwire.fabric.plugins.plugin_utils.model.phase import Phase

SHORTEST_LIMIT = 200
UUID = "9f88308c-da0e-46ef-9f78-9f38794fe4e5"
vlan_sets = st.frozensets(st.integers(1, 4094), min_size=1, max_size=60)
tenants = st.text(min_size=1).map(tenant_word)
# An undo takes a staging away, and a staging an undo.
moments = st.sampled_from(
    [{"undone": UndoneChange("a" * 12, 1_900_000_000)}, {"staged_at": 1_900_000_000, "phase": Phase.PROVISIONING}, {}]
)


@pytest.mark.slow
@given(st.text(min_size=1), st.integers(1, 32), tenants, tenants, vlan_sets, moments, st.booleans())
def test_every_marker_fits_and_keeps_its_deployment(name, fabric_length, tenant, former, vlans, moment, is_held):
    marker = Marker(
        "f" * fabric_length,
        Kind.PORT,
        UUID,
        label_for(name),
        held=is_held,
        holds_node=is_held,
        former_mtu=9216,
        tenant=tenant,
        deployment=Deployment("0123abcd", 1_900_000_000_000, "abcdef", is_settling=True),
        former=FormerTenant.of(former, vlans),
        **moment,
    )
    description = marker.description(SHORTEST_LIMIT)
    read = read_marker(description)
    assert len(description) <= SHORTEST_LIMIT
    assert (read.tenant, read.deployment, read.held, read.uuid) == (tenant, marker.deployment, is_held, UUID)
    assert read.is_spelling_of(marker, SHORTEST_LIMIT)
    if fabric_length <= 8:
        assert read.is_labelled(name)
    if fabric_length <= 8 and not moment:
        assert read.former == marker.former


@given(vlan_sets)
def test_a_long_list_of_former_vlans_is_shortened_to_more_of_them_and_never_fewer(vlans):
    former = FormerTenant.of("acme", vlans)
    assert former.vlans >= vlans and len(str(former)) <= len("acme:") + 24
    assert FormerTenant.of("acme", former.vlans) == former == FormerTenant.parse(str(former))
