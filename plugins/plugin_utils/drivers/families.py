"""The list of switch families. Outside its folder, a family is named only here and in its variables' rows."""

from collections.abc import Mapping

from ..base.codes import Code
from ..base.problems import Refusal, quoted
from ..base.values import is_blank
from ..base.variables import PREFIX, Variables
from ..model.identity import UNKNOWN_TRAITS, Traits
from ..switch.driver import Family
from .eos.family import EOS
from .ios.family import IOS
from .junos.family import JUNOS
from .nxos.family import NXOS
from .openconfig.family import OPENCONFIG
from .ovs.family import OVS
from .sonic.family import SONIC

FAMILIES = (IOS, JUNOS, EOS, NXOS, OPENCONFIG, OVS, SONIC)
# The host variables that tell a switch's family, and its options.
FAMILY_VARIABLES = frozenset(
    {"ansible_network_os", "rackwire_driver", "rackwire_switch_id"}
    | {PREFIX + option for family in FAMILIES for option in family.options}
)


def family_for(values: Mapping[str, object]) -> Family:
    """The family of the switch with these host variables. Raises Refusal for none, and Invalid for a bad option."""
    family, variables = _chosen(values), Variables(values)
    family = family.with_options(family, variables)
    variables.check()
    return family


def traits_for(values: Mapping[str, object]) -> Traits:
    """The traits of the switch with these host variables. Work that contacts no switch needs no family."""
    try:
        return family_for(values).traits
    except Refusal:
        return UNKNOWN_TRAITS


def family_of(network_os: object) -> Family | None:
    """The family that this ansible_network_os names, whatever rackwire_driver may say."""
    return next((family for family in FAMILIES if network_os in family.network_os), None)


def collection_for(network_os: str) -> str:
    """The collection with the plugins of this ansible_network_os. Empty for a short name that no family has."""
    family = family_of(network_os)
    return (family.network_os[0] if family and "." not in network_os else network_os).rpartition(".")[0]


def _chosen(values: Mapping[str, object]) -> Family:
    driver, network_os = values.get("rackwire_driver"), values.get("ansible_network_os")
    for family in FAMILIES:
        if network_os in family.network_os if is_blank(driver) else str(driver).strip().lower() == family.driver_name:
            return family
    systems = " or ".join(family.network_os[0] for family in FAMILIES if family.network_os)
    drivers = " or ".join(family.driver_name for family in FAMILIES if family.driver_name)
    if is_blank(driver):
        message = f"ansible_network_os {f'{quoted(network_os)} is not supported' if network_os else 'is not set'}"
        raise Refusal(Code.UNSUPPORTED_FAMILY, message, f"Set it to {systems}, or set rackwire_driver to {drivers}.")
    hint = f"Set it to {drivers}. Other switches need only ansible_network_os."
    raise Refusal(Code.UNSUPPORTED_FAMILY, f"rackwire_driver {quoted(driver)} is not supported", hint)
