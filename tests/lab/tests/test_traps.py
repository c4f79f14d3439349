"""Each family answers every row of the table of traps, and its switch really does what the row says."""

import pytest

from tests.lab.models import MODELS
from tests.lab.traps import (
    ACCESS,
    BOND,
    HELD_BACK,
    NATIVE,
    ODD_TEXTS,
    STRANGERS,
    TAGGED,
    TRAPS,
    Absent,
    Spelling,
    asked_vlans,
    spellings,
    what_passes,
)


def test_each_row_has_a_spelling_or_a_source_that_shows_that_there_is_none(model):
    answers = model.traps
    assert answers.keys() == TRAPS.keys()
    for name, answer in answers.items():
        if isinstance(answer, Absent):
            assert answer.reason and answer.source, name
        else:
            assert all(isinstance(each, Spelling) for each in answer) and list(spellings(model, name)), name


@pytest.mark.parametrize("name", TRAPS)
def test_some_model_has_each_trap(name):
    assert any(list(spellings(model, name)) for model in MODELS.values())


def correct_port(model, kind, native, tagged):
    if kind == ACCESS:
        return model.access_port(model.port(1), native)
    if kind == BOND:
        return model.lacp_channel(1, [model.port(1), model.port(2)], native, *tagged)
    return model.trunk_port(model.port(1), native, *tagged)


def test_a_trap_that_holds_a_node_back_defeats_a_port_that_was_right(model):
    names = [name for name, trap in TRAPS.items() if trap.result == HELD_BACK]
    for name, spelling, kind in spellings(model, *names):
        if spelling.later:
            asked = asked_vlans(spelling, kind)
            base = model.vlans(NATIVE, TAGGED, STRANGERS) + model.spanning_tree()
            switch = model.switch(config=base + correct_port(model, kind, *asked), **spelling.options)
            assert what_passes(switch.ports()[model.port(1)]) == asked, (name, kind)
            switch.configure(spelling.config if spelling.later is True else spelling.later)
            assert what_passes(switch.ports()[model.port(1)]) != asked, (name, kind)
            switch.close()


def test_every_spelling_is_taken(model):
    for name, answer in model.traps.items():
        for spelling in () if isinstance(answer, Absent) else answer:
            base = model.vlans(NATIVE, TAGGED, STRANGERS)
            plain, switch = model.switch(config=base), model.switch(config=base + spelling.config, **spelling.options)
            # A VTP client or server, and an older switch's jumbo MTU, show only in other ways.
            is_changed = switch.running_config() != plain.running_config() or switch.ports() != plain.ports()
            assert is_changed or not spelling.config, name
            plain.close()
            switch.close()


@pytest.mark.parametrize("text", ODD_TEXTS)
def test_a_stored_description_keeps_any_text(model, text):
    assert model.switch(config=model.described(model.port(1), text)).ports()[model.port(1)].description == text
