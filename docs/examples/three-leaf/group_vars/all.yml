---
rackwire_fabric: example
rackwire_idle_network: access/native_vlan=9
rackwire_provisioning_network: access/native_vlan=10
rackwire_cleaning_network: access/native_vlan=10
rackwire_manage_gateways: true

rackwire_networks:
  - name: ctlplane
    dns_nameservers: [192.0.2.53]
    subnets:
      - {name: ctl_leaf1, segment: leaf1, vlan: 100, cidr: 172.18.1.0/24, gateway_ip: 172.18.1.1,
         allocation_pools: [{start: 172.18.1.10, end: 172.18.1.250}]}
      - {name: ctl_leaf2, segment: leaf2, vlan: 100, cidr: 172.18.2.0/24, gateway_ip: 172.18.2.1,
         allocation_pools: [{start: 172.18.2.10, end: 172.18.2.250}]}
      - {name: ctl_leaf3, segment: leaf3, vlan: 100, cidr: 172.18.3.0/24, gateway_ip: 172.18.3.1,
         allocation_pools: [{start: 172.18.3.10, end: 172.18.3.250}]}

  - name: internal_api
    supernets: [172.19.0.0/16, "fd00:19::/32"]  # so a fourth leaf adds no route
    subnets:
      - {name: api_leaf1, segment: leaf1, vlan: 120, cidr: 172.19.1.0/24, gateway_ip: 172.19.1.1,
         allocation_pools: [{start: 172.19.1.10, end: 172.19.1.250}]}
      - {name: api_leaf1_v6, segment: leaf1, vlan: 120, cidr: "fd00:19:1::/64", gateway_ip: "fd00:19:1::1"}
      - {name: api_leaf2, segment: leaf2, vlan: 120, cidr: 172.19.2.0/24, gateway_ip: 172.19.2.1,
         allocation_pools: [{start: 172.19.2.10, end: 172.19.2.250}]}
      - {name: api_leaf2_v6, segment: leaf2, vlan: 120, cidr: "fd00:19:2::/64", gateway_ip: "fd00:19:2::1"}
      - {name: api_leaf3, segment: leaf3, vlan: 120, cidr: 172.19.3.0/24, gateway_ip: 172.19.3.1,
         allocation_pools: [{start: 172.19.3.10, end: 172.19.3.250}]}
      - {name: api_leaf3_v6, segment: leaf3, vlan: 120, cidr: "fd00:19:3::/64", gateway_ip: "fd00:19:3::1"}

  - name: storage
    supernets: [172.20.0.0/16]
    isolated: true
    subnets:
      - {name: storage_leaf1, segment: leaf1, vlan: 130, cidr: 172.20.1.0/24, gateway_ip: 172.20.1.1,
         allocation_pools: [{start: 172.20.1.10, end: 172.20.1.250}]}
      - {name: storage_leaf2, segment: leaf2, vlan: 130, cidr: 172.20.2.0/24, gateway_ip: 172.20.2.1,
         allocation_pools: [{start: 172.20.2.10, end: 172.20.2.250}]}
      - {name: storage_leaf3, segment: leaf3, vlan: 130, cidr: 172.20.3.0/24, gateway_ip: 172.20.3.1,
         allocation_pools: [{start: 172.20.3.10, end: 172.20.3.250}]}

rackwire_profiles:
  - name: controller
    match: resource_class == 'control'
    segment: leaf1  # the controllers share api_vip by VRRP
    default_route: ctlplane
    links:
      - {link: bond, network: ctlplane, subports: [internal_api, storage], ovs_bridge: br-ctl}

  - name: compute
    match: resource_class == 'compute'
    default_route: ctlplane
    links:
      - {link: bond, network: ctlplane, subports: [internal_api, storage]}

rackwire_fixed_addresses:
  control-1: {internal_api: 172.19.1.6}
rackwire_reserved_addresses:
  api_vip: 172.19.1.5
