"""Nothing that a release's playbooks, roles and plugins offered has gone, as far as the files show it."""

import pytest

from tests.release import surface
from tests.release.fixtures import each, load

# The defaults that were changed on purpose, as `losses` words them. Each needs an upgrade step in the changelog.
DELIBERATE_CHANGES = {
    "/rackwire_max_resets was '4', and is '0'",  # a running server loses nothing without consent
}


@pytest.mark.parametrize("part", ["playbooks_and_roles", "accepted_options", "named_variables"])
@pytest.mark.parametrize("folder", each("surface"))
def test_nothing_is_lost(folder, part):
    assert list(surface.losses(load(folder / f"{part}.json"), getattr(surface, part)())) == []


@pytest.mark.parametrize("path", each("surface/documented_defaults.json"))
def test_no_default_changes_but_on_purpose(path):
    assert set(surface.losses(load(path), surface.documented_defaults())) - DELIBERATE_CHANGES == set()


def option(**changes):
    return {"required": False, "default": "a", "choices": ["a", "b"]} | changes


@pytest.mark.parametrize(
    ("today", "lost"),
    [
        ({"mode": option()}, []),
        ({"mode": option(choices=["a", "b", "c"]), "new": option()}, []),
        ({"mode": option(choices=[])}, []),
        ({}, ["/options/mode is gone"]),
        ({"mode": option(required=True)}, ["/options/mode has become required"]),
        ({"mode": option(), "new": option(required=True)}, ["/options/new is new, and required"]),
        ({"mode": option(default="b")}, ["/options/mode/default was 'a', and is 'b'"]),
        ({"mode": option(choices=["a"])}, ["/options/mode/choices were ['a', 'b'], and are ['a']"]),
    ],
)
def test_what_counts_as_a_loss(today, lost):
    assert list(surface.losses({"options": {"mode": option()}}, {"options": today})) == lost


def test_a_nested_key_may_be_added_or_filled_but_not_dropped_or_retyped():
    released = surface.keys_of({"problems": [{"node": None, "hint": "Mend it."}]})

    def missing(**problem):
        return surface.missing_keys(released, surface.keys_of({"problems": [problem]}))

    assert missing(node="web-01", hint="", code="new") == []
    assert missing(hint=[]) == ["problems[].hint: str", "problems[].node"]
