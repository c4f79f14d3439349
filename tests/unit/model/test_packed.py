"""What is packed, or found through an index, reads as it would by walking the whole."""

from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st

from ansible_collections.rackwire.fabric.plugins.plugin_utils.base.packed import Derived, Packed, layered, pack
from ansible_collections.rackwire.fabric.plugins.plugin_utils.model.deployment import Usage
from ansible_collections.rackwire.fabric.plugins.plugin_utils.model.evidence import Evidence, NodeEvidence, PortEvidence
from ansible_collections.rackwire.fabric.plugins.plugin_utils.model.packed_evidence import PackedEvidence
from ansible_collections.rackwire.fabric.plugins.plugin_utils.model.surveys import (
    Hold,
    Holding,
    Rehearsal,
    Survey,
    Surveys,
)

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
    evidence = Evidence(nodes, {"p": PortEvidence("1")}, True, True, (HOLDING,), {"tor-1": None}, {"": "100"})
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
    of_tenants = {"having": Survey(holdings=(HOLDING,)), "gaining": Survey(rehearsal=Rehearsal(gains=(HOLDING,)))}
    by_host = {host: Survey(rehearsal=each) for host, each in objecting.items()} | of_tenants
    by_host |= {"holding": Survey(holds=(hold,)), "quiet": Survey(rehearsal=Rehearsal(changing=nodes))}
    surveys = Surveys(by_host)
    assert dict(surveys.objections("own")) == objecting and "refusing" not in dict(surveys.objections("refusing"))
    assert (surveys.holds_elsewhere("own"), surveys.holds_elsewhere("holding")) == ([hold], [])
    assert list(surveys.with_tenants([*by_host, "unread"])) == list(of_tenants.values())
    assert list(surveys.with_survey("own", of_tenants["having"]).with_tenants(["own"])) == [of_tenants["having"]]
