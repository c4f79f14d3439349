"""The four simulated models, and what tests need to know to treat them alike."""

from dataclasses import dataclass

from tests.lab.ios import IosSwitch
from tests.lab.junos import JunosSwitch
from tests.lab.ssh import PASSWORD, USER


@dataclass(frozen=True)
class Model:
    name: str

    @property
    def is_ios(self):
        return self.name.startswith("ios")

    def switch(self, **options):
        return (IosSwitch if self.is_ios else JunosSwitch)(self.name, **options)

    def port(self, number):
        return f"GigabitEthernet1/0/{number}" if self.is_ios else f"xe-0/0/{number}"

    def channel(self, number):
        return f"Port-channel{number}" if self.is_ios else f"ae{number}"

    @property
    def uplink(self):
        return "TenGigabitEthernet1/1/1" if self.is_ios else "et-0/0/48"

    def host_variables(self, port, address="127.0.0.1"):
        return {
            "ansible_host": address,
            "ansible_port": port,
            "ansible_user": USER,
            "ansible_password": PASSWORD,
            "ansible_network_os": "cisco.ios.ios" if self.is_ios else "junipernetworks.junos.junos",
            "ansible_connection": f"ansible.netcommon.{'network_cli' if self.is_ios else 'netconf'}",
        }


MODELS = {name: Model(name) for name in ("ios-xe", "ios-15", "junos-els", "junos-legacy")}
