"""Ironic's switch driver interface. The only file that imports Ironic."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path

from oslo_config import cfg

from ironic.common import exception
from ironic.drivers.modules.switch import base

from ...plugins.plugin_utils.base.problems import Invalid, Refusal
from .dispatch import Dispatcher
from .options import OPTIONS
from .playbook import Playbook

cfg.CONF.register_opts(OPTIONS, group="rackwire")


class _NoTranslation(base.BaseTranslator):  # type: ignore[misc]
    def translate_config(self, switch_name: str, config: Mapping[str, str]) -> dict[str, object]:
        """Give the service nothing.

        Switches come from the inventory, so it has no credentials to copy into a file of its own.
        """
        return {}


@contextmanager
def _in_plain_words() -> Iterator[None]:
    """Turn our refusals into Ironic's own exceptions, since the conductor shows the text of no others."""
    try:
        yield
    except (Refusal, Invalid) as refusal:
        raise exception.NetworkError(" ".join(str(refusal).splitlines())) from None


def _configured_playbook() -> Playbook:
    options = cfg.CONF.rackwire
    if not options.inventory:
        raise exception.ConfigInvalid(error_msg="[rackwire] inventory is not set. Set it to the inventory's path.")
    directory = Path(options.project_dir or Path(options.inventory[0]).parent).absolute()
    inventory = tuple(Path(options.project_dir or "", path).absolute() for path in options.inventory)
    for path in (directory, *inventory):
        if not path.exists():
            raise exception.ConfigInvalid(error_msg=f"[rackwire] names {path}, which does not exist. Check the path.")
    return Playbook(inventory, directory)


class RackwireDriver(base.SwitchDriverBase):  # type: ignore[misc]
    DRIVER_NAME = "rackwire"
    DRIVER_VERSION = version("rackwire-fabric")

    def __init__(self) -> None:
        super().__init__()
        self._dispatcher = Dispatcher(_configured_playbook(), cfg.CONF.rackwire.call_timeout)

    @classmethod
    def get_translator(cls) -> _NoTranslation:
        return _NoTranslation()

    def is_switch_configured(self, switch_id: str) -> bool:
        try:
            return self._dispatcher.host_of(switch_id) is not None or self._answers_for_outside(switch_id)
        except Refusal:
            # The service would swallow the reason, and say that there is no such switch. The call itself gives it.
            return True

    def get_switch_ids(self) -> list[str]:
        with _in_plain_words():
            return [switch_id for ids in self._dispatcher.switches().values() for switch_id in ids]

    def get_switch_info(self, switch_id: str) -> dict[str, str]:
        """Describe the switch, without allowed_vlans.

        The service would judge the conductor's VLANs by that, and they are not the ones used.
        """
        with _in_plain_words():
            host = self._dispatcher.host_of(switch_id)
            if host is None and not self._answers_for_outside(switch_id):
                raise exception.SwitchNotFound(switch_id=switch_id)
        return {"switch_id": switch_id, "device_name": host or switch_id, "driver": self.DRIVER_NAME}

    def update_port(
        self,
        switch_id: str,
        port_name: str,
        description: str | None,
        mode: str,
        native_vlan: int | None,
        allowed_vlans: Sequence[int] | None = None,
        default_vlan: int | None = None,
        lag_name: str | None = None,
    ) -> None:
        self._call(
            method="update_port",
            switch_id=switch_id,
            port_name=port_name,
            description=description,
            mode=mode,
            native_vlan=native_vlan,
            allowed_vlans=allowed_vlans,
            default_vlan=default_vlan,
            lag_name=lag_name,
        )

    def reset_port(
        self,
        switch_id: str,
        port_name: str,
        native_vlan: int | None = None,
        allowed_vlans: Sequence[int] | None = None,
        default_vlan: int | None = None,
    ) -> None:
        self._call(
            method="reset_port",
            switch_id=switch_id,
            port_name=port_name,
            native_vlan=native_vlan,
            allowed_vlans=allowed_vlans,
            default_vlan=default_vlan,
        )

    def update_lag(
        self,
        switch_ids: Sequence[str],
        lag_name: str,
        description: str | None,
        mode: str,
        native_vlan: int | None,
        aggregation_mode: str,
        allowed_vlans: Sequence[int] | None = None,
        default_vlan: int | None = None,
    ) -> None:
        self._call(
            method="update_lag",
            switch_ids=switch_ids,
            lag_name=lag_name,
            description=description,
            mode=mode,
            native_vlan=native_vlan,
            aggregation_mode=aggregation_mode,
            allowed_vlans=allowed_vlans,
            default_vlan=default_vlan,
        )

    def delete_lag(self, switch_ids: Sequence[str], lag_name: str) -> None:
        self._call(method="delete_lag", switch_ids=switch_ids, lag_name=lag_name)

    def _answers_for_outside(self, switch_id: str) -> bool:
        """Whether to take the calls for a switch that the inventory lacks. Beside other drivers, it may be theirs."""
        drivers = cfg.CONF.ironic_networking.enabled_switch_drivers if "ironic_networking" in cfg.CONF else None
        return drivers == [self.DRIVER_NAME] and self._dispatcher.is_cabled_outside(switch_id)

    def _call(self, **arguments: object) -> None:
        with _in_plain_words():
            self._dispatcher.call(arguments)
