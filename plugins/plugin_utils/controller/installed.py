"""Which collections Ansible can find. To ask its plugin loaders would print their warnings."""

from importlib import import_module
from pathlib import Path

from ..drivers.families import collection_for, family_of


def is_installed(collection: str) -> bool:
    return bool(_folders_of(collection))


def name_that_loads(network_os: str) -> str:
    """This name, or a former one whose collection still has a NETCONF plugin of its own, and not only a redirect.

    That collection's modules then work on the host as they always have.
    """
    family = family_of(network_os)
    former = (name for name in (family.network_os if family else ()) if "." in name and name != network_os)
    return next(filter(_has_netconf_plugin, former), network_os)


def _has_netconf_plugin(network_os: str) -> bool:
    plugin = f"plugins/netconf/{network_os.rpartition('.')[2]}.py"
    return any(Path(folder, plugin).exists() for folder in _folders_of(collection_for(network_os)))


def _folders_of(collection: str) -> list[str]:
    try:
        return list(import_module(f"ansible_collections.{collection}").__path__)
    except ImportError:
        return []
