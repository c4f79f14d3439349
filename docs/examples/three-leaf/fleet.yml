---
# What Ironic knows, as an export, to try `render` without one. No port has any VLAN of its own.
nodes:
  - {uuid: 00000000-0000-4000-8000-000000000101, name: control-1, resource_class: control,
     provision_state: active, maintenance: false, driver_info: {}}
  - {uuid: 00000000-0000-4000-8000-000000000102, name: compute-1, resource_class: compute,
     provision_state: active, maintenance: false, driver_info: {}}
  - {uuid: 00000000-0000-4000-8000-000000000103, name: compute-2, resource_class: compute,
     provision_state: active, maintenance: false, driver_info: {}}
  - {uuid: 00000000-0000-4000-8000-000000000104, name: compute-3, resource_class: compute,
     provision_state: active, maintenance: false, driver_info: {}}
portgroups:
  - {uuid: 00000000-0000-4000-8000-000000000201, node_uuid: 00000000-0000-4000-8000-000000000101,
     mode: 802.3ad, properties: {miimon: 100}, standalone_ports_supported: true, extra: {}}
  - {uuid: 00000000-0000-4000-8000-000000000202, node_uuid: 00000000-0000-4000-8000-000000000102,
     mode: 802.3ad, properties: {miimon: 100}, standalone_ports_supported: true, extra: {}}
  - {uuid: 00000000-0000-4000-8000-000000000203, node_uuid: 00000000-0000-4000-8000-000000000103,
     mode: 802.3ad, properties: {miimon: 100}, standalone_ports_supported: true, extra: {}}
  - {uuid: 00000000-0000-4000-8000-000000000204, node_uuid: 00000000-0000-4000-8000-000000000104,
     mode: 802.3ad, properties: {miimon: 100}, standalone_ports_supported: true, extra: {}}
ports:
  - {uuid: 00000000-0000-4000-8000-000000000311, node_uuid: 00000000-0000-4000-8000-000000000101,
     portgroup_uuid: 00000000-0000-4000-8000-000000000201, address: "52:54:00:ab:01:01", extra: {},
     local_link_connection: {switch_id: "00:1b:54:aa:00:01", port_id: Gi1/0/1}}
  - {uuid: 00000000-0000-4000-8000-000000000312, node_uuid: 00000000-0000-4000-8000-000000000101,
     portgroup_uuid: 00000000-0000-4000-8000-000000000201, address: "52:54:00:ab:01:02", extra: {},
     local_link_connection: {switch_id: "00:1b:54:aa:00:01", port_id: Gi1/0/2}}
  - {uuid: 00000000-0000-4000-8000-000000000321, node_uuid: 00000000-0000-4000-8000-000000000102,
     portgroup_uuid: 00000000-0000-4000-8000-000000000202, address: "52:54:00:ab:02:01", extra: {},
     local_link_connection: {switch_id: "00:1b:54:aa:00:01", port_id: Gi1/0/3}}
  - {uuid: 00000000-0000-4000-8000-000000000322, node_uuid: 00000000-0000-4000-8000-000000000102,
     portgroup_uuid: 00000000-0000-4000-8000-000000000202, address: "52:54:00:ab:02:02", extra: {},
     local_link_connection: {switch_id: "00:1b:54:aa:00:01", port_id: Gi1/0/4}}
  - {uuid: 00000000-0000-4000-8000-000000000331, node_uuid: 00000000-0000-4000-8000-000000000103,
     portgroup_uuid: 00000000-0000-4000-8000-000000000203, address: "52:54:00:ab:03:01", extra: {},
     local_link_connection: {switch_id: "00:1b:54:aa:00:02", port_id: Gi1/0/1}}
  - {uuid: 00000000-0000-4000-8000-000000000332, node_uuid: 00000000-0000-4000-8000-000000000103,
     portgroup_uuid: 00000000-0000-4000-8000-000000000203, address: "52:54:00:ab:03:02", extra: {},
     local_link_connection: {switch_id: "00:1b:54:aa:00:02", port_id: Gi1/0/2}}
  - {uuid: 00000000-0000-4000-8000-000000000341, node_uuid: 00000000-0000-4000-8000-000000000104,
     portgroup_uuid: 00000000-0000-4000-8000-000000000204, address: "52:54:00:ab:04:01", extra: {},
     local_link_connection: {switch_id: "00:1b:54:aa:00:03", port_id: xe-0/0/1}}
  - {uuid: 00000000-0000-4000-8000-000000000342, node_uuid: 00000000-0000-4000-8000-000000000104,
     portgroup_uuid: 00000000-0000-4000-8000-000000000204, address: "52:54:00:ab:04:02", extra: {},
     local_link_connection: {switch_id: "00:1b:54:aa:00:03", port_id: xe-0/0/2}}
