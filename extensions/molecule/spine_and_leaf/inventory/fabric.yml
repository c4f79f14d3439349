---
# rackwire_networks grows by a leaf during the checks, so lab.py writes it.
all:
  vars:
    rackwire_fabric: lab
    rackwire_ironic_url: "{{ lookup('env', 'RACKWIRE_LAB_IRONIC') }}"
    rackwire_idle_network: access/native_vlan=9
    rackwire_provisioning_network: access/native_vlan=10
    rackwire_manage_gateways: true
    rackwire_profiles:
      - name: compute
        default_route: ctlplane
        links:
          - {link: pxe, network: ctlplane}
          - {link: "[?!pxe_enabled]", network: internal_api}
