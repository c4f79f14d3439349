---
rackwire_fabric: prod
rackwire_idle_network: access/native_vlan=9
rackwire_provisioning_network: access/native_vlan=10
rackwire_cleaning_network: access/native_vlan=11
rackwire_allowed_vlans: 9-14,100-399
