---
# What a port's or a portgroup's `extra` says, and the message that it gets.
- extra: {switchport: {mode: access, native_vlna: 100}}
  says: "extra.switchport: unknown key 'native_vlna'. Did you mean native_vlan?"
- extra: {switchport: {mode: general}}
  says: "unknown mode 'general'. Use one of: access, trunk, hybrid."
- extra: {switchport: {native_vlan: 100}}
  says: mode is missing. Set it to access or trunk.
- extra: {switchport: {mode: access, native_vlan: 4095}}
  says: "native_vlan: 4095 is not a VLAN ID. Use a whole number from 1 to 4094."
- extra: {switchport: {mode: access, native_vlan: true}}
  says: "native_vlan: True is not a VLAN ID"
- extra: {switchport: {mode: access, native_vlan: "100\nshutdown"}}
  says: "native_vlan: '100\\nshutdown' is not a VLAN ID"
- extra: {switchport: {mode: trunk, native_vlan: 100, allowed_vlans: []}}
  says: a trunk has no allowed_vlans. List the VLANs that it carries, or use mode access.
- extra: {switchport: {mode: access, allowed_vlans: [100]}}
  says: an access port has allowed_vlans. Remove them, or use mode trunk.
- extra: {switchport: {mode: access, native_vlan: none}}
  says: an access port with native_vlan none carries nothing. Give it a VLAN, or use mode trunk.
- extra: {switchport: {mode: trunk, native_vlan: 0, allowed_vlans: [100]}}
  says: "native_vlan: 0 is not a VLAN ID. Use a whole number from 1 to 4094. For no untagged VLAN, write none."
- extra: {switchport: {mode: trunk, native_vlan: none}}
  says: a trunk has no allowed_vlans
- extra: {switchport: {mode: access, mtu: jumbo}}
  says: "mtu: 'jumbo' is not an MTU"
- extra: {switchport: access}
  says: "'access' is not a mapping"
- extra: {switchport: {mode: access, aggregation_mode: lacp}}
  says: unknown key 'aggregation_mode'
- extra: {portchannel: {mode: access}}
  says: "extra.portchannel: aggregation_mode is missing. Set it to lacp or static."
- extra: {lag: {mode: access, aggregation_mode: pagp}}
  says: "extra.lag: unknown aggregation_mode 'pagp'"
- extra: {portchannel: {mode: access, aggregation_mode: lacp}, lag: {mode: access, aggregation_mode: static}}
  says: extra.portchannel and extra.lag differ
