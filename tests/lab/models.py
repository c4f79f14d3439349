"""The simulated models. Each family's folder has a `profile.py`, whose PROFILES are its models."""

from importlib import import_module

from tests.lab.openconfig import audit as openconfig_audit
from tests.lab.sonic import audit as sonic_audit

FAMILIES = (
    "ios",
    "junos",
    "eos",
    "nxos",
    "openconfig",
    "ovs",
    "sonic",
)
MODELS = {model.name: model for family in FAMILIES for model in import_module(f"tests.lab.{family}.profile").PROFILES}
# For what needs some switch, whichever it is. Expected port names and the benchmark's figures depend on it.
DEFAULT_MODEL = MODELS["ios-xe"]
# What families add to every run of the tests, and of the soak. They are named here because those may name no vendor.
AUDITS = [openconfig_audit.audited, sonic_audit.audited]
PYTEST_PLUGINS = ["tests.lab.openconfig.pytest_plugin", "tests.lab.sonic.pytest_plugin"]


def models_that_can(*capabilities):
    return [model for model in MODELS.values() if model.can(*capabilities)]


def one_for_each(mechanism):
    """The first model with each value of `mechanism(model)`, for a scenario that is too slow to run on them all."""
    first = {}
    for model in MODELS.values():
        first.setdefault(mechanism(model), model)
    return list(first.values())


def one_of_each_family():
    return one_for_each(lambda model: model.family)
