---
# Copy this, fill it in, and encrypt it with ansible-vault.
fabric_image: registry.example.com/network/fabric-ee:1
fabric_repository: https://git.example.com/network/fabric.git
ironic_login: {url: "https://ironic.example.com:6385", username: netops, password: change-me}
# Only with rackwire_netbox_url. The templates verify, update Ironic and update NetBox get it.
netbox_login: {token: change-me}
# These are the inputs of a Machine credential, so ssh_key_data may take the password's place.
# become_password is the IOS enable secret.
switch_login: {username: netops, password: change-me, become_password: change-me}
node_login: {username: cloud-user, password: change-me}

# The rest is optional.

# An organization that exists.
# awx_organization: Default

# The name of a Source Control credential.
# fabric_repository_credential: Git

# The slices of the three templates that apply. Read docs/performance.md#slicing first.
# fabric_slices: 1

# With Keystone, in place of HTTP basic. Give ironic_login the keys host, username, password, project and domain. In the
# inventory, set rackwire_ironic_cloud to devstack, which is AWX's name for that cloud. The login is scoped to a
# project, so its user needs the role `service` to see every node.
# ironic_credential_type: OpenStack
