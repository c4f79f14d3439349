"""What is packed, or found through an index, reads as it would by walking the whole."""

from dataclasses import replace
from ipaddress import ip_address, ip_network

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ansible_collections.rackwire.fabric.plugins.plugin_utils.base.packed import Derived, Packed, layered, pack
from ansible_collections.rackwire.fabric.plugins.plugin_utils.model.deployment import Usage
from ansible_collections.rackwire.fabric.plugins.plugin_utils.model.evidence import Evidence, NodeEvidence, PortEvidence
from ansible_collections.rackwire.fabric.plugins.plugin_utils.model.holdings import Holding
from ansible_collections.rackwire.fabric.plugins.plugin_utils.model.packed_evidence import PackedEvidence
from ansible_collections.rackwire.fabric.plugins.plugin_utils.model.surveys import (
    Hold,
    Rehearsal,
    Survey,
    Surveys,
)
from ansible_collections.rackwire.fabric.plugins.plugin_utils.model.vlans import format_vlans, parse_vlans

WORDS = st.text('ab\t\n"\\ \x85\u2028', max_size=3)
HOLDING = Holding("acme", "web-01", "tor-1", "100")


@settings(max_examples=100)
@given(st.dictionaries(WORDS, WORDS, max_size=12), WORDS)
def test_a_packed_mapping_has_the_same_keys_in_the_same_order(values, key):
    packed = Packed(str, pack(values))
    assert (len(packed), packed.get(key)) == (len(values), values.get(key))
    assert {each: packed[each] for each in values} == values
    assert list(Packed(str, pack(values)).items()) == list(values.items())


def test_layers_and_derived_values_are_read_only_when_asked_for():
    asked = []
    halves = Derived(
        {"a": 2, "b": 3, "c": 4}, lambda number: asked.append(number) or (None if number % 2 else number / 2)
    )
    both = layered(halves, {"a": 9, "d": 0})
    assert (both["a"], both["c"], asked) == (9, 2, [4])
    assert list(both.items()) == [("a", 9), ("c", 2), ("d", 0)]


def test_evidence_arrives_whole_and_finds_its_nodes():
    words = {"1": "one", "2": "twin", "3": "twin"}
    nodes = {uuid: NodeEvidence(f"web-{uuid}", uuid, Usage(word)) for uuid, word in words.items()}
    evidence = Evidence(nodes, {"p": PortEvidence("1")}, True, True, True, (HOLDING,), {"tor-1": None}, {"": "100"})
    found = PackedEvidence.of(evidence).unpacked()
    assert replace(found, requested=tuple(found.requested), index=None) == evidence
    assert found.nodes_by_name["web-2"] == nodes["2"] and found.index.by_deployment == {"one": "1"}


def test_the_index_of_the_surveys_leaves_out_only_what_says_nothing():
    hold, nodes = Hold("p", None, True), frozenset({"web-01"})
    objecting = {
        "refusing": Rehearsal(refused=nodes),
        "unconsented": Rehearsal(unconsented=nodes),
        "unapproved": Rehearsal(is_approved=False),
    }
    by_host = {host: Survey(rehearsal=each) for host, each in objecting.items()}
    by_host |= {"holding": Survey(holds=(hold,)), "quiet": Survey(rehearsal=Rehearsal(changing=nodes))}
    surveys = Surveys(by_host)
    assert dict(surveys.objections("own")) == objecting and "refusing" not in dict(surveys.objections("refusing"))
    assert (surveys.holds_elsewhere("own"), surveys.holds_elsewhere("holding")) == ([hold], [])


HOSTS = ["tor-1", "tor-2", "tor-3", "tor-4"]
VLANS = st.frozensets(st.sampled_from([15, 16, 17, 300]), min_size=1)
HELD = st.lists(
    st.tuples(st.sampled_from(["acme", "globex"]), st.sampled_from(["web-01", "web-02"]), VLANS), max_size=3
)
ROUND = st.dictionaries(st.sampled_from(HOSTS), HELD)


@settings(max_examples=200)
@given(st.dictionaries(st.sampled_from(HOSTS), st.sampled_from([None, "a", "b"])), ROUND, ROUND, VLANS, st.booleans())
def test_the_holdings_that_are_looked_up_show_all_that_the_neighbours_have(segments, first, second, vlans, as_gains):
    def survey(host, held):
        holdings = tuple(Holding(tenant, node, host, format_vlans(each)) for tenant, node, each in held)
        found = Survey(rehearsal=Rehearsal(gains=holdings)) if as_gains else Survey(holdings=holdings)
        return replace(found, segment=segments.get(host))

    evidence, surveys = Evidence(segments=segments), Surveys({host: survey(host, each) for host, each in first.items()})
    for host, held in second.items():
        surveys = surveys.with_survey(host, survey(host, held))
    nearby = surveys.nearby("tor-1", evidence, vlans, bool, gains=as_gains, but_node="web-01")
    walked = (each for host in evidence.neighbours_of("tor-1") for each in (first | second).get(host, ()))
    expected = {(tenant, vlan) for tenant, node, held in walked if node != "web-01" for vlan in held & vlans}
    assert {(each.tenant, vlan) for each in nearby for vlan in parse_vlans(each.vlans) & vlans} == expected


@pytest.mark.parametrize(
    "prefix", ["10.0.1.0/24", "10.0.1.128/25", "10.0.0.0/22", "10.0.0.0/8", "0.0.0.0/0", "fd00:1::/64", "fd00::/16"]
)
def test_addresses_are_found_by_a_prefix_of_any_length(prefix):
    held = ["10.0.1.5", "10.0.1.200", "10.0.3.1", "10.0.4.1", "10.9.0.1", "192.0.2.1", "fd00:1::5", "fd00:2::5"]
    nodes = {each: NodeEvidence(each, each, addresses=(each, "198.51.100.1")) for each in held}
    found = PackedEvidence.of(Evidence(nodes)).unpacked().addresses_in([ip_network(prefix)])
    walked = [(node, each) for node in nodes.values() for each in node.addresses]
    assert list(found) == [(node, each) for node, each in walked if ip_address(each) in ip_network(prefix)]
